"""The course as linked HTML pages."""

import re
from pathlib import Path
from typing import Any
from urllib.parse import quote

from nbconvert import HTMLExporter
from nbformat.v4 import new_markdown_cell, new_notebook

from rlteach.course import files
from rlteach.course.files import has_tag
from rlteach.course.pages import render, title_of, write_pages
from rlteach.course.reading import read

LOCAL_LINK = re.compile(r"(\]\([^):]+)\.(?:ipynb|md)(?=[)#])")
INTRODUCTION = """# Reinforcement learning

These pages show each lab at its starting settings. To move the sliders and check your answers, open
the notebooks in JupyterLab.
"""


def write_site(source: Path, folder: Path) -> str:
    notebooks = {path.stem: read(path) for path in files.lectures(source)}
    notebooks |= {
        path.stem: _page(path.read_text(encoding="utf-8")) for path in files.pages(source)
    }
    contents = [
        f"| [{title_of(x)}]({quote(name)}.html) | {_question(x)} |" for name, x in notebooks.items()
    ]
    for notebook in notebooks.values():
        _for_reading(notebook)
    notebooks["index"] = _page("\n".join([INTRODUCTION, "| | |", "|:--|:--|", *contents]))
    exporter = HTMLExporter(exclude_input_prompt=True, exclude_output_prompt=True)
    write_pages({f"{name}.html": render(exporter, x) for name, x in notebooks.items()}, folder)
    return f"Wrote {len(notebooks)} pages. Open {folder / 'index.html'}"


def _page(markdown: str) -> Any:
    return new_notebook(cells=[new_markdown_cell(markdown)])


def _question(notebook: Any) -> str:
    """The line in bold with which a notebook opens."""
    found = re.search(
        r"^\*\*(.+\?)\*\*$", "".join(x.source for x in notebook.cells[:1]), re.MULTILINE
    )
    return found[1] if found else ""


def _for_reading(notebook: Any) -> None:
    for cell in notebook.cells:
        if cell.cell_type == "markdown":
            cell.source = LOCAL_LINK.sub(r"\1.html", cell.source)
        elif has_tag(cell, "claims") or cell.metadata.get("jupyter", {}).get("source_hidden"):
            cell.metadata.transient = {"remove_source": True}
    notebook.cells.insert(0, new_markdown_cell("[Contents](index.html)"))
