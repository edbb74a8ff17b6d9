"""A position that people can hold, name and look at."""

import re
from collections.abc import Mapping
from typing import Any, NoReturn

import numpy as np

from rlteach.backgammon import rules
from rlteach.backgammon.position_id import read_id, write_id
from rlteach.backgammon.rules import BAR, CHECKERS, MOVER, OFF, OPPONENT, Position, Steps
from rlteach.compiler import run_compiled
from rlteach.showing import Pictured
from rlteach.validation import whole

Dice = tuple[int, int] | str
Step = tuple[int, int]  # a point, and the die that a checker plays from it
Checkers = Mapping[int | str, int]

SIDES = ("The mover", "The opponent")
MOST_PLAYS = 3060  # 15 checkers can share out four moves in this many ways


class Board(Pictured):
    """Where the checkers are, from the mover's view. With no arguments, it is the start.

    Each side is `{point: checkers}` in its own numbering, with "bar". The rest are borne off.

    >>> Board().id
    '4HPwATDgc/ABMA'
    >>> Board({6: 1, 2: 1}, {"bar": 1}).pips
    (8, 25)
    """

    def __init__(self, mover: Checkers | None = None, opponent: Checkers | None = None) -> None:
        if (mover is None) != (opponent is None):
            raise ValueError("Give the checkers of both sides, or of neither for the start.")
        self.position = rules.START
        if mover is not None and opponent is not None:
            self.position = _possible(np.array([_row(mover), _row(opponent)]))

    @classmethod
    def from_id(cls, position_id: str) -> "Board":
        """Read a GNU Position ID or an XGID. The side on roll is the mover."""
        return cls.of(_possible(read_id(position_id)))

    @classmethod
    def of(cls, position: Position) -> "Board":
        """Wrap a position that the rules produced."""
        board = object.__new__(cls)
        board.position = position.copy()
        board.position.flags.writeable = False
        return board

    @property
    def id(self) -> str:
        return write_id(self.position)

    @property
    def mover(self) -> dict[int | str, int]:
        return {_name(p): int(n) for p, n in enumerate(self.position[MOVER]) if n and p != OFF}

    @property
    def opponent(self) -> dict[int | str, int]:
        return self.turned().mover

    @property
    def pips(self) -> tuple[int, int]:
        """How far the mover's checkers, and the opponent's, have still to go in all."""
        mine, theirs = (self.position @ np.arange(BAR + 1)).tolist()
        return mine, theirs

    @property
    def points_won(self) -> int:
        """1, 2 or 3 if the mover has won, minus that if the opponent has, and otherwise 0."""
        return rules.points_won(self.position) - rules.points_won(self.position[::-1])

    def turned(self) -> "Board":
        """The same checkers from the other side's view."""
        return Board.of(self.position[::-1])

    def legal_moves(self, dice: Dice) -> list["Board"]:
        """The distinct results of a roll, still from the mover's view; [] if none."""
        return list(self._results(dice))

    def plays(self, dice: Dice) -> dict["Board", list[Step]]:
        """Each legal result, with one way to reach it: a (point, die) for each checker moved."""
        return {
            after: [(point, die) for point, die in steps.tolist() if point != OFF]
            for after, steps in self._results(dice).items()
        }

    def _results(self, dice: Dice) -> dict["Board", Steps]:
        roll = read_dice(dice)
        afters = np.empty((MOST_PLAYS, 2, BAR + 1), np.int64)
        steps = np.empty((MOST_PLAYS, 4, 2), np.int64)
        n = run_compiled(_list_plays, self.position, *roll, afters, steps, scratch=[afters, steps])
        if self.points_won or steps[0, 0, rules.POINT] == OFF:
            return {}
        return {Board.of(afters[i]): steps[i] for i in reversed(range(n))}

    def moved(self, point: int, die: int) -> "Board":
        """The board after one checker has played one die. The bar is point 25."""
        position, last = self.position.copy(), rules.rearmost(self.position, MOVER)
        point, die = whole("The point", point, 1, BAR), whole("A die", die, 1, 6)
        if not rules.can_move(position, point, die, last):
            raise ValueError(f"No checker can play a {die} from point {point}.")
        rules.move(position, point, die)
        return Board.of(position)

    def __getitem__(self, index: object) -> NoReturn:
        raise TypeError(
            "This needs the array board.position. For a value, use player.value(board)."
        )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Board) and self.position.tobytes() == other.position.tobytes()

    def __hash__(self) -> int:
        return hash(self.position.tobytes())

    def __repr__(self) -> str:
        return f"Board.from_id({self.id!r})"


def _list_plays(before: Position, die_1: int, die_2: int, afters: Position, steps: Steps) -> int:
    found, found_steps = rules.legal_plays(before.copy(), (die_1, die_2))
    for i in range(len(found)):
        rules.copy(found[i], afters[i])
        rules.copy(found_steps[i], steps[i])
    return len(found)


def read_dice(dice: Any) -> tuple[int, int]:
    """Two dice, from (3, 1) or from the ways that players write them: "3-1", "3 1" or 31."""
    if isinstance(dice, str | int):
        written = re.fullmatch(r"[(\[\s]*(\d)[-–—,;:/\s]*(\d)[)\]\s]*", str(dice)[:50])
        dice = tuple(map(int, written.groups())) if written else dice
    if isinstance(dice, str) or not hasattr(dice, "__len__") or len(dice) != 2:
        raise ValueError(f"A roll is two dice, such as (3, 1), and not {dice!r}.")
    first, second = (whole("A die", die, 1, 6) for die in dice)
    return first, second


def _name(point: int) -> int | str:
    return "bar" if point == BAR else "off" if point <= OFF else point


def _row(checkers: Checkers) -> list[int]:
    if not isinstance(checkers, Mapping):
        raise ValueError("A side is {point: checkers}. For a Position ID, use Board.from_id(...).")
    row = [0] * (BAR + 1)
    for place, n in checkers.items():
        point = BAR if str(place).strip().casefold() == "bar" else whole("A point", place, 1, 24)
        row[point] += whole("A number of checkers", n, 0, CHECKERS)
    row[OFF] = CHECKERS - sum(row)
    return row


def _possible(counts: Any) -> Position:
    for side, row in zip(SIDES, counts, strict=True):
        if row[OFF] < 0:
            raise ValueError(f"{side} has {CHECKERS - row[OFF]} checkers, and a side has only 15.")
    for point in range(1, BAR):
        if counts[MOVER, point] and counts[OPPONENT, BAR - point]:
            raise ValueError(f"Both sides have checkers on the mover's point {point}.")
    if (counts[:, OFF] == CHECKERS).all():
        raise ValueError("Both sides have borne off every checker, and only one can.")
    if counts[:, BAR].all() and (counts[:, 1 : rules.HOME + 1] > 1).all():
        raise ValueError("Both sides are on the bar against a closed board, which cannot happen.")
    position: Position = counts.astype(np.int64)
    position.flags.writeable = False
    return position


def written(board: Board, steps: list[Step], turned: bool = False) -> str:
    """A move as players write it, such as "8/5* 6/5". `turned` uses the opponent's numbers."""
    parts = []
    for point, die in steps:
        ends = [BAR - p if turned and OFF < p < BAR else _name(p) for p in (point, point - die)]
        after = board.moved(point, die)
        hit = after.position[OPPONENT, BAR] > board.position[OPPONENT, BAR]
        parts.append(f"{ends[0]}/{ends[1]}{'*' if hit else ''}")
        board = after
    return " ".join(parts)
