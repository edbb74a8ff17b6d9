"""A notebook as one file of slides: a few paragraphs, or one picture, on each."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from rlteach.course import files, filming, pages

LINES, LETTERS = 17, 80  # that fit on a slide, and on a line of it
PICTURE, EQUATION, HEADING = 12, 3, 3  # lines
# A fenced block or a formula is one piece, whatever blank lines it has.
PIECE = re.compile(r"(?:```.*?```|\$\$.*?\$\$|(?!\n\n).)+", re.DOTALL)
FOLD = re.compile(r"<details>\s*<summary>(?:<b>)?(.*?)(?:</b>)?</summary>|</details>")
NOTEBOOK_LINK = re.compile(r"(?:Previous|Next): \[[^\]]*\]\([^)]*\)\.")
LOCAL_LINK = re.compile(r"(?<!!)\[([^\]]*)\]\([^):]*\)")


class Piece(NamedTuple):
    html: str
    lines: int
    starts_a_slide: bool = False


def write_slides(lecture: str, source: Path, folder: Path, run: bool) -> str:
    path = _find(lecture, source)
    notebook, deck = files.read(path), folder / f"{path.stem}.slides.html"
    pages.refuse_to_replace(deck)
    folder.mkdir(parents=True, exist_ok=True)
    notes = filming.run(notebook, path) if run else []
    # A lecture's pictures speak for its code. Any other notebook is about the code itself.
    with_code = not any(files.has_tag(cell, "explanation") for cell in notebook.cells)
    shown = [cell for cell in notebook.cells if not files.has_tag(cell, "progress", "marking")]
    slides = _slides(piece for cell in shown for piece in _pieces(cell, with_code))
    body, more = pages.with_images(
        "\n".join(f"<section><div>{x}</div></section>" for x in slides), path.parent
    )
    files.write(deck, pages.whole(pages.title_of(notebook, path.stem), body, "slides"))
    more += [] if with_code else ["left out the code that draws the pictures"]
    return "\n".join([*(f"{path.name}: {note}." for note in notes + more), f"Wrote {deck}"])


def _find(lecture: str, source: Path) -> Path:
    if Path(lecture).expanduser().is_file():
        return Path(lecture).expanduser()
    paths, wanted = files.notebooks(source), re.sub(r"[\s_]+", "-", lecture.strip().casefold())
    pattern = rf"^0*{int(wanted)}(?!\d)" if wanted.isdecimal() else re.escape(wanted)
    found = [x for x in paths if re.search(pattern, re.sub(r"[\s_]+", "-", x.name.casefold()))]
    if len(found) != 1:
        names = "".join(f"\n  {path.stem}" for path in found or paths)
        raise ValueError(f"{lecture!r} must name exactly one of these:{names}")
    return found[0]


def _pieces(cell: Any, with_code: bool) -> Iterator[Piece]:
    if cell.cell_type == "markdown":
        text = FOLD.sub(lambda fold: f"#### {fold[1]}" if fold[1] else "", cell.source)
        text = LOCAL_LINK.sub(r"\1", NOTEBOOK_LINK.sub("", text))
        yield from _paragraphs(text, cell.get("attachments"))
    elif cell.cell_type == "code" and (with_code or files.has_tag(cell, "exercise")):
        yield from _paragraphs(_between_definitions(f"```python\n{cell.source}\n```"))
    if files.has_tag(cell, "exercise"):
        return
    for output in (x.data for x in cell.get("outputs", []) if "text/markdown" in x.get("data", {})):
        yield from _paragraphs(_between_definitions(output["text/markdown"]))
        output.clear()
    for shown in pages.outputs(cell):
        # A lab's picture would answer the question that stands before it.
        lines = PICTURE if "<img" in shown else shown.count("\n") + 2
        yield Piece(shown, lines, files.has_tag(cell, "lab") and "<img" in shown)


def _between_definitions(fenced: str) -> str:
    return fenced.replace("\n\n\n", "\n```\n\n```python\n")


def _paragraphs(markdown: str, attachments: Any = None) -> Iterator[Piece]:
    for text in filter(None, map(str.strip, PIECE.findall(markdown))):
        lines = 1 + sum(1 + len(line) // LETTERS for line in text.splitlines())
        is_heading = text.startswith("#")
        lines = HEADING if is_heading else EQUATION if text.startswith("$$") else lines
        shown = pages.markdown(text, attachments)
        yield Piece(shown, PICTURE if "<img" in shown else lines, is_heading)


def _slides(pieces: Iterable[Piece]) -> list[str]:
    slides, used, after_heading = list[str](), 0, False
    for piece in pieces:
        # A formula stays with the sentence that leads up to it.
        is_full = used + piece.lines > LINES + EQUATION * ('class="wide"' in piece.html)
        if not slides or ((piece.starts_a_slide or is_full) and not after_heading):
            slides.append("")
            used = 0
        slides[-1] += piece.html
        used, after_heading = used + piece.lines, bool(re.match(r"<h\d", piece.html))
    return slides
