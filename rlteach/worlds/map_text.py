"""Cut a map into cells, as people type it or paste it from a slide, a table or a spreadsheet."""

import re
import textwrap
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

MAX_CELLS = 100_000
NUMBER = re.compile(r"[+-]?(?:\d+(?:[.,]\d+)?|\.\d+)(?:[eE][+-]?\d+)?")
SPACES = "If the spaces are floor, say so with legend={' ': '.'}."

Map = str | Iterable[Any]
Texts = list[list[str]]

_LOOKALIKES = str.maketrans(
    dict.fromkeys("−–—‐", "-")
    | dict.fromkeys("·•", ".")
    | dict.fromkeys("█■", "#")
    | dict.fromkeys("\ufeff\u200b\ufe0f\"'“”‘’", "")
    | {"│": "|"}
)
_SPACED_SIGN = re.compile(r"(?<=[+-]) +(?=\d)")
_FENCE = re.compile(r"\s*```\w*\s*")
_RULE = re.compile(r"[|+:]*[=\-─-╿][|+:=\-─-╿]*")


def text_of(cell: Any) -> str:
    """A cell or a symbol in its plain spelling. A blank is " ", and a missing value is ""."""
    text = "" if str(cell) == "nan" else _plain(str(cell))
    return " " if text.isspace() else _SPACED_SIGN.sub("", text.strip())


def split_cells(source: Map, symbols: Collection[str] = (), floors: Collection[str] = ()) -> Texts:
    """A rectangle of the cells' texts. The legend's `symbols` are never taken for punctuation."""
    if not isinstance(source, Iterable) or isinstance(source, bytes):
        raise ValueError(f"A map is text, or a list of rows, not {type(source).__name__}.")
    floors = {".", "_", "F", "f", *floors}
    if isinstance(source, str):
        block = source.lstrip(" \t").startswith(("\n", "\r"))  # in triple quotes, and so indented
        rows = _split_text(
            textwrap.dedent(source).strip("\r\n") if block else source, symbols, floors
        )
    else:
        listed = list(np.asarray(source) if hasattr(source, "__array__") else source)
        if all(isinstance(row, str) for row in listed):
            rows = _split_text("\n".join(row.rstrip("\r\n") for row in listed), symbols, floors)
        else:
            _refuse_too_large(sum(np.size(np.array(row, object)) for row in listed))
            spelling = cache(text_of)
            rows = [
                _split_line(_plain(row), i, symbols)
                if isinstance(row, str)
                else [spelling(str(cell)) for cell in np.array(row, object).flat]
                for i, row in enumerate(listed, 1)
            ]
    # Where floor is written some other way, an empty row or side is only a margin.
    if "" not in symbols and _has(rows, floors):
        rows = _without_margins(rows)
    return _rectangle([cells for cells in rows if cells])


def _plain(text: str) -> str:
    return unicodedata.normalize("NFKC", text).translate(_LOOKALIKES)


def _has(rows: Texts, floors: Collection[str]) -> bool:
    return any(text in floors for cells in rows for text in cells)


def _split_text(text: str, symbols: Collection[str], floors: Collection[str]) -> Texts:
    _refuse_too_large(len(text) // 100)  # before any work is spent on it
    lines = [line for line in _plain(text).splitlines() if not _FENCE.fullmatch(line)]
    written = [_SPACED_SIGN.sub("", line) for line in lines if line.strip(" ")]
    if separator := _separator(written, symbols):
        return [
            [text.strip() for text in line.split(separator)]
            if separator in line or separator == "|"
            else _split_line(line, row, symbols)
            for row, line in enumerate(
                _unruled(written, symbols) if separator == "|" else written, 1
            )
        ]
    drawn = textwrap.dedent("\n".join(line.rstrip() for line in lines if line.strip())).split("\n")
    rows = [_split_line(line, row, symbols) for row, line in enumerate(written, 1)]
    walled = len(set(map(len, drawn))) == 1 and any(set(line) == {"#"} for line in drawn)
    if " " in symbols or (walled and not _has(rows, floors) and " " in "".join(drawn)):
        return _characters(lines if " " in symbols else drawn)
    if _spaces_may_be_floor(drawn, rows, _has(rows, floors)):
        raise ValueError(
            f"The spaces in this map could be floor, or could just separate its cells. {SPACES} "
            "If not, put one space between each cell and the next."
        )
    return rows


def _separator(lines: list[str], symbols: Collection[str]) -> str | None:
    for mark, pattern in {"|": r"\|", ";": ";", ",": r"(?<!\d),|,(?!\d)|\d,\d+,\d"}.items():
        if mark not in symbols and any(re.search(pattern, line) for line in lines):
            return mark  # a comma between digits may be a decimal comma
    # A spreadsheet puts exactly one tab between cells. Tabs mixed with spaces are just spacing.
    inner = [line.strip() for line in lines]
    spaced = any(re.search(r"\S +\S", line) for line in inner)
    tabbed = any("\t" in line for line in inner) and all("\t" in line for line in lines)
    return "\t" if tabbed and not spaced else None


def _unruled(lines: list[str], symbols: Collection[str]) -> list[str]:
    """The rows of a Markdown or ASCII table, without its rules and its outer bars."""
    bare = [re.sub(r"\s*\|\s*", "|", line.strip()) for line in lines]
    if any(re.fullmatch(r"\+[-+ ]* [-+ ]*\+", line) for line in bare):  # a rule with a gap in it
        raise ValueError(
            "This looks like a maze drawn with lines. To read each character as a cell, use "
            "legend={'+': '#', '-': '#', '|': '#', ' ': '.'}."
        )
    rules = [bool(_RULE.fullmatch(line)) for line in bare]
    for i, line in enumerate(bare):
        if set(line.strip("|").split("|")) == {"-"}:  # cells, unless it is Markdown's one rule
            rules[i] = i == 1 and "-" not in symbols
    if rules[1:2] == [True] and set(bare[0]) == {"|"} and "" not in symbols:
        rules[0] = True  # Markdown demands a header, so people leave it empty
    rows = [line for line, rule in zip(bare, rules, strict=True) if not rule]
    return [line.removeprefix("|").removesuffix("|") for line in rows]


def _split_line(line: str, row: int, symbols: Collection[str]) -> list[str]:
    named = [re.escape(x) for x in sorted(symbols, key=len, reverse=True) if x.strip()]
    compact = len(line.split()) == 1
    pieces = "|".join([r"[+-]\d+(?:[.,]\d+)*", *named, r"\d+(?:[.,]\d+)*", "None", r"\S"])
    cells: list[str] = []
    for word in line.split():
        digits = compact and all(x in symbols for x in word)
        if len(word) == 1 or (NUMBER.fullmatch(word) and not digits):
            cells.append(word)
            continue
        for piece in re.findall(pieces, word):
            if len(piece) > 1 and piece[0].isdigit() and piece not in symbols:
                raise ValueError(
                    f"{where(row, len(cells) + 1)}: {piece[:20]!r} could be one exit or several "
                    f"cells. Put spaces between the cells, write +{piece[:20]}, or say what each "
                    "digit means, as in legend={'0': '.', '1': '#'}."
                )
            cells.append(piece)
    return cells


def _characters(lines: list[str]) -> Texts:
    for row, line in enumerate(lines, 1):
        if signed := re.search(r"[+-]\d+", line):
            raise ValueError(
                f"{where(row, signed.start() + 1)}: where spaces are floor, each character is a "
                f"cell. Write a letter for {signed[0]}, as in legend={{'G': '{signed[0]}'}}."
            )
    width = max(map(len, lines), default=0)
    _refuse_too_large(width * len(lines))
    return [list(line.ljust(width)) for line in lines]  # editors drop the spaces that end a line


def _spaces_may_be_floor(lines: list[str], rows: Texts, has_floor: bool) -> bool:
    """Spaces that separate cells come between all of them, or else line them up in columns."""
    if not any(" " in line.strip() for line in lines) or len(set(map(len, rows))) > 1:
        return False
    touching = any(len(line.split()) < len(cells) for line, cells in zip(lines, rows, strict=False))
    if has_floor and not touching:
        return False
    spans = [
        [x.span() for x in re.finditer(r"(?:[+-] ?)?\d+([.,]\d+)*|\S", line)] for line in lines
    ]
    lined_up = all(
        a[0] < b[1] and b[0] < a[1] for x, y in pairwise(spans) for a, b in zip(x, y, strict=False)
    )
    if has_floor:
        return not lined_up and len(set(map(len, lines))) == 1
    return touching or (not lined_up and any("  " in line.strip() for line in lines))


def _without_margins(rows: Texts) -> Texts:
    used = [i for cells in rows for i, text in enumerate(cells) if text]
    return [cells[min(used) : max(used) + 1] for cells in rows if any(cells)]


def _rectangle(rows: Texts) -> Texts:
    if not rows:
        raise ValueError("The map is empty.")
    _refuse_too_large(sum(map(len, rows)))
    width = Counter(map(len, rows)).most_common(1)[0][0]
    for row, cells in enumerate(rows, 1):
        if len(cells) != width:
            raise ValueError(
                f"The map is ragged: row {row} from the top has {len(cells)} cells "
                f"({' '.join(cells)[:60]}), but other rows have {width}. "
                f"Look at column {min(len(cells), width) + 1}. {SPACES}"
            )
    return rows


def _refuse_too_large(cells: int) -> None:
    if cells > MAX_CELLS:
        raise ValueError(f"This map is too large. The limit is {MAX_CELLS:,} cells.")


def where(row: int, column: int) -> str:
    return f"Row {row} from the top, column {column}"
