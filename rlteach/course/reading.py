"""What every export does first: read a notebook, and drop what only a running kernel can show."""

from pathlib import Path
from typing import Any

from rlteach.course import files
from rlteach.display.page import WIDGET_VIEW


def read(path: Path) -> Any:
    notebook = files.read(path)
    drop_widgets(notebook)
    return notebook


def drop_widgets(notebook: Any) -> None:
    """A saved widget reopens as "model not found". A lab's picture and caption do not need it."""
    notebook.metadata.pop("widgets", None)
    for cell in notebook.cells:
        if cell.cell_type == "code":
            for output in cell.outputs:
                output.get("data", {}).pop(WIDGET_VIEW, None)
            cell.outputs = [output for output in cell.outputs if output.get("data") != {}]
