"""Student copies of the notebooks."""

from pathlib import Path
from typing import Any

import nbformat

from rlteach.course import files
from rlteach.course.editions import stamped
from rlteach.course.files import has_tag
from rlteach.course.reading import read

# The cells that test an explanation's claims would give it away, and so would their pictures.
ANSWERS = ("solution", "explanation", "claims")
PRACTICE = (
    "The checks in this notebook are for practice, not for marks. The package that holds them is "
    "public, and so are the solutions."
)


def write_handouts(source: Path, folder: Path) -> str:
    contents = {path.name: files.to_bytes(handout(path)) for path in files.lectures(source)}
    contents |= {path.name: path.read_bytes() for path in files.pages(source)}
    return f"{files.write_new(contents, folder)}\n{PRACTICE.replace('this notebook', 'them')}"


def handout(path: Path) -> Any:
    notebook = read(path)
    notebook.cells = [cell for cell in notebook.cells if not has_tag(cell, *ANSWERS)]
    for number, cell in enumerate([x for x in notebook.cells if has_tag(x, "exercise")], 1):
        said = "".join(x.get("data", {}).get("text/plain", "") for x in cell.get("outputs", []))
        if "Right." in said:
            raise ValueError(f"Exercise {number} in {path} is solved. Put its blank back first.")
        cell.update(outputs=[], execution_count=None)
    notebook.cells.insert(1, nbformat.v4.new_markdown_cell(f"*{PRACTICE}*", id="practice"))
    return stamped(notebook)
