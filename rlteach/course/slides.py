"""A notebook as reveal.js slides: a few paragraphs, or one picture, on each."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from nbconvert import SlidesExporter
from nbformat.v4 import new_code_cell, new_markdown_cell

from rlteach.course import files
from rlteach.course.files import has_tag
from rlteach.course.pages import render, write_pages
from rlteach.course.reading import read

LINES, LETTERS = 17, 80  # that fit on a slide, and on a line of it
PICTURE, EQUATION, HEADING = 12, 3, 3  # lines
# A fenced block is one piece, whatever blank lines it has.
PIECE = re.compile(r"(?:```.*?```|(?!\n\n).)+", re.DOTALL)
FOLD = re.compile(r"<details>\s*<summary>(?:<b>)?(.*?)(?:</b>)?</summary>|</details>")
NOTEBOOK_LINK = re.compile(r"(?:Previous|Next): \[[^\]]*\]\([^)]*\)\.")


def write_slides(lecture: str, source: Path, folder: Path) -> str:
    path = _find(lecture, source)
    notebook = read(path)
    notebook.cells = list(_in_slides(piece for x in notebook.cells for piece in _pieces(x)))
    exporter = SlidesExporter(
        extra_template_basedirs=[str(Path(__file__).parent / "templates")],
        template_name="slides",
        exclude_input_prompt=True,
        exclude_output_prompt=True,
        exclude_anchor_links=True,
        reveal_width="1280",
        reveal_height="720",
        reveal_transition="none",
        reveal_number="c/t",
    )
    name = f"{path.stem}.slides.html"
    write_pages({name: render(exporter, notebook)}, folder)
    return f"Wrote {folder / name}"


def _find(lecture: str, source: Path) -> Path:
    if Path(lecture).expanduser().is_file():
        return Path(lecture).expanduser()
    lectures, wanted = files.lectures(source), re.sub(r"[\s_]+", "-", lecture.strip().casefold())
    if wanted.isdecimal():
        found = [path for path in lectures if int(path.name[:2]) == int(wanted)]
    else:
        found = [path for path in lectures if wanted in path.name.casefold()]
    if len(found) != 1:
        names = "".join(f"\n  {path.stem}" for path in found or lectures)
        raise ValueError(f"{lecture!r} must name exactly one of these:{names}")
    return found[0]


def _pieces(cell: Any) -> Iterator[tuple[Any, int, bool]]:
    """Each as a cell, the lines that it takes, and whether it must start a slide."""
    if cell.cell_type == "markdown":
        yield from _paragraphs(NOTEBOOK_LINK.sub("", FOLD.sub(_heading, cell.source)))
    elif has_tag(cell, "exercise"):
        yield from _paragraphs(f"```python\n{cell.source}\n```")
    elif not has_tag(cell, "progress"):
        for output in cell.get("outputs", []):
            data = output.get("data", {})
            if "text/markdown" in data:  # shown source, which is cut between its definitions
                yield from _paragraphs(
                    data["text/markdown"].replace("\n\n\n", "\n```\n\n```python\n")
                )
            elif not data.get("text/plain", "").startswith("Controls:"):
                text = output.get("text") or data.get("text/plain", "")
                shown = new_code_cell(
                    outputs=[output], metadata={"transient": {"remove_source": True}}
                )
                # A lab's picture would answer the question that stands before it.
                yield (
                    shown,
                    PICTURE if "image/png" in data else text.count("\n") + 2,
                    has_tag(cell, "lab"),
                )


def _heading(fold: re.Match[str]) -> str:
    return f"#### {fold[1]}" if fold[1] else ""


def _paragraphs(markdown: str) -> Iterator[tuple[Any, int, bool]]:
    for text in filter(None, map(str.strip, PIECE.findall(markdown))):
        lines = 1 + sum(1 + len(line) // LETTERS for line in text.splitlines())
        is_heading = text.startswith("#")
        lines = HEADING if is_heading else EQUATION if text.startswith("$$") else lines
        yield new_markdown_cell(text), lines, is_heading


def _in_slides(pieces: Iterator[tuple[Any, int, bool]]) -> Iterator[Any]:
    used, only_headings = LINES, False
    for cell, lines, starts in pieces:
        starts = (starts or used + lines > LINES) and not only_headings
        cell.metadata.slideshow = {"slide_type": "slide" if starts else "-"}
        used = lines if starts else used + lines
        only_headings = cell.source.startswith("#")
        yield cell
