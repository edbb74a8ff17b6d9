"""What the cells of a map mean."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

from rlteach.validation import number
from rlteach.worlds.map_text import NUMBER, Map, Texts, split_cells, text_of, where

FLOOR, WALL, START, CLIFF, CLOSED = ".", "#", "S", "C", "closed"
SYMBOLS = "Use . for floor, # for a wall, S for a start, C for cliff, and a number for an exit."


class Floor(NamedTuple):
    """Floor that pays its own reward in place of the step reward."""

    reward: float


Cell = str | float | Floor
Legend = Mapping[Any, Any]

USUAL = {x: x for x in (FLOOR, WALL, START, CLIFF)} | {"_": FLOOR, " ": FLOOR, "NONE": WALL}
FROZEN_LAKE: dict[str, Cell] = {"S": START, "F": FLOOR, "H": 0.0, "G": 1.0}
WORDS = {"FLOOR": FLOOR, "WALL": WALL, "START": START, "CLIFF": CLIFF, "CLOSED": CLOSED}
GUESSES = dict.fromkeys("X%W*@+|=", WALL) | dict.fromkeys("GET", "+1") | dict.fromkeys("AP", START)


def read_map(source: Map, legend: Legend | None = None) -> list[list[Cell]]:
    """The cells of a map, top row first. A float is an exit's payoff."""
    if not isinstance(legend, Mapping | None):
        raise ValueError('A legend is a dict from symbols to meanings, such as {"G": "+1"}.')
    given = {text_of(symbol): _meaning(symbol, x) for symbol, x in (legend or {}).items()}
    if "" in given or " " in given:
        given[""] = given[" "] = given.get("", given.get(" ", FLOOR))
    rows = split_cells(source, given, {x for x in given if _is_floor(given[x])})
    texts = {text for cells in rows for text in cells}
    lake = {text.upper() for text in texts - given.keys()} <= FROZEN_LAKE.keys()
    usual: Mapping[str, Cell] = FROZEN_LAKE if lake else USUAL
    alike = {_plain(symbol): meaning for symbol, meaning in given.items()}
    meanings = {x: given.get(x, alike.get(_plain(x), usual.get(x.upper()))) for x in texts}
    numbers = {x for x in texts if meanings[x] is None and NUMBER.fullmatch(x)}
    _refuse_unknown(rows, {x for x in texts - numbers if meanings[x] is None})
    _refuse_axis_labels(rows, numbers)
    cells = [
        [
            _payoff(x, row, column) if (meaning := meanings[x]) is None else meaning
            for column, x in enumerate(line, 1)
        ]
        for row, line in enumerate(rows, 1)
    ]
    if not any(meaning and _is_floor(meaning) for meaning in meanings.values()):
        _refuse_numbers_as_floor(cells, [x for line in rows for x in line if x in numbers])
    return cells


def _plain(text: str) -> str | float:
    """The same for all spellings of a symbol: g and G, or 1 and +1.0."""
    return float(text.replace(",", ".")) if NUMBER.fullmatch(text) else text.upper()


def _is_floor(cell: Cell) -> bool:
    return cell == FLOOR or isinstance(cell, Floor)


def _meaning(symbol: Any, meaning: Any) -> Cell:
    text = text_of(meaning).upper()
    if cell := (USUAL | WORDS).get(text):
        return cell
    if NUMBER.fullmatch(text):
        return float(_plain(text))
    if paying := re.fullmatch(rf"(?:\.|FLOOR) *({NUMBER.pattern})", text, re.IGNORECASE):
        return Floor(number(f"The reward of {symbol!r}", _plain(paying[1])))
    raise ValueError(
        f"The legend says that {symbol!r} means {meaning!r}. A meaning is '.', '#', 'S', 'C', "
        "'closed', a number for an exit, or floor with its own reward, as in 'floor -3'."
    )


def _payoff(text: str, row: int, column: int) -> float:
    if re.fullmatch(r"[+-]?[1-9]\d{0,2},\d{3}", text):
        raise ValueError(
            f"{where(row, column)}: {text!r} could be {text.replace(',', '')} or "
            f"{text.replace(',', '.')}. Write the one that you mean."
        )
    return float(_plain(text))


def _refuse_unknown(rows: Texts, unknown: set[str]) -> None:
    for row, cells in enumerate(rows, 1):
        for column, text in enumerate(cells, 1):
            if text in unknown:
                problem = f"{text[:20]!r} is not a kind of cell" if text else "the cell is empty"
                guess = {x[:20]: GUESSES.get(x.upper(), FLOOR) for x in sorted(unknown)[:8]}
                raise ValueError(
                    f"{where(row, column)}: {problem}. {SYMBOLS} Or say what your symbols mean, "
                    f"as in legend={guess}."
                )


def _refuse_axis_labels(rows: Texts, numbers: set[str]) -> None:
    """Numbered rows or columns that were pasted along with the map would pass for exits."""
    edges = {
        where(1, 1): rows[0],
        where(len(rows), 1): rows[-1],
        where(1, 1) + " and below": [cells[0] for cells in rows],
    }
    for place, texts in edges.items():
        counts = [[str(i + first) for i in range(len(texts))] for first in (0, 1)]
        if len(texts) > 2 and (texts in counts or texts[::-1] in counts) and set(texts) <= numbers:
            raise ValueError(
                f"{place}: {' '.join(texts[:3])} ... could be labels or exits. "
                "Remove them, or give each exit a sign, as in +1."
            )


def _refuse_numbers_as_floor(rows: list[list[Cell]], numbers: list[str]) -> None:
    """With no floor, and exits that lie behind other exits, some numbers must be meant as floor."""
    cells = {(x, y): cell for y, row in enumerate(rows) for x, cell in enumerate(row)}
    starts = {at for at, cell in cells.items() if cell == START}
    exits = {at for at, cell in cells.items() if isinstance(cell, float)}
    hidden = any(_around(*at) & exits and not _around(*at) & starts for at in exits)
    digits = numbers if starts else list("".join(numbers))  # 0110 was read as one number
    binary = len(digits) > 2 and set(digits) == {"0", "1"}
    if starts and not (numbers and (hidden or binary)):
        return
    if len(numbers) < 2 and not starts:
        raise ValueError("The map has nowhere to stand. Add an S, and some floor (.).")
    usual = Counter(numbers).most_common(1)[0][0]
    guess = {"0": FLOOR, "1": WALL} if binary else {usual: f"floor {usual}"}
    raise ValueError(
        "This map has no floor, because each number is an exit. Say what the numbers mean, as in "
        f"legend={guess}. One that is meant as an exit stands for itself: {{{usual!r}: {usual!r}}}."
    )


def _around(x: int, y: int) -> set[tuple[int, int]]:
    return {(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1) if dx or dy}
