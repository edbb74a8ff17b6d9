"""Run notebooks and save their outputs in place: `make notebooks`."""

import sys
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from rlteach.display.page import WIDGET_VIEW


def drop_widgets(notebook: nbformat.NotebookNode) -> None:
    """A saved widget reopens as "model not found". A lab's picture and caption do not need it."""
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [x for x in cell.outputs if WIDGET_VIEW not in x.get("data", {})]


def drop_progress_bars(notebook: nbformat.NotebookNode) -> None:
    """A finished bar leaves an empty output, and only on a machine that was slow enough."""
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = [x for x in cell.outputs if x.get("data") != {}]


def execute(path: Path) -> None:
    notebook = nbformat.read(path, as_version=4)
    where = {"metadata": {"path": path.parent}}
    NotebookClient(
        notebook, store_widget_state=False, record_timing=False, resources=where
    ).execute()
    drop_widgets(notebook)
    drop_progress_bars(notebook)
    nbformat.write(notebook, path)


if __name__ == "__main__":
    for name in sys.argv[1:]:
        execute(Path(name))
