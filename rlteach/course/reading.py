"""What every export does first: read a notebook, and drop what only a running kernel can show."""

from pathlib import Path
from typing import Any

import nbformat

from rlteach.display.labs.status import WIDGET_VIEW


def read(path: Path) -> Any:
    try:
        notebook = nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise ValueError(f"{path} is not a notebook: {error}") from error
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


def has_tag(cell: Any, *tags: str) -> bool:
    return not set(tags).isdisjoint(cell.metadata.get("tags", []))
