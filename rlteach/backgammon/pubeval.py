"""Gerald Tesauro's pubeval: a linear player that he put in the public domain as a benchmark."""

import csv
from functools import cache
from importlib.resources import files

import numpy as np

from rlteach.arrays import Floats
from rlteach.backgammon.board import Board, Dice
from rlteach.backgammon.players import Player
from rlteach.backgammon.rules import (
    BAR,
    CHECKERS,
    MOVER,
    OFF,
    OPPONENT,
    Position,
    Roll,
    has_contact,
    points_won,
)

N = np.arange(CHECKERS + 1)
# Each feature as the side whose checkers it counts, and its value for every count.
FEATURES = {
    "own_exactly_1": (MOVER, N == 1),
    "own_2_or_more": (MOVER, N >= 2),
    "own_exactly_3": (MOVER, N == 3),
    "own_extra": (MOVER, np.maximum(N - 3, 0) / 2),
    "own_off": (MOVER, N / CHECKERS),
    "opposing_blot": (OPPONENT, N == 1),
    "opposing_bar": (OPPONENT, N / 2),
}


@cache
def _worths() -> Floats:
    """`[contact, side, point, n]` is what n checkers there add to the score."""
    worths = np.zeros((2, 2, BAR + 1, CHECKERS + 1))
    text = (files("rlteach.backgammon") / "pubeval.csv").read_text(encoding="utf-8")
    for row in csv.DictReader(text.splitlines()):
        side, values = FEATURES[row["feature"]]
        point = int(row["point"] or OFF)
        weights = [float(row["race"]), float(row["contact"])]
        worths[:, side, point if side == MOVER else BAR - point] += np.outer(weights, values)
    worths.flags.writeable = False
    return worths


class Pubeval(Player):
    """A fair intermediate player. Its scores only rank moves: they are not points.

    >>> Pubeval().rank(Board(), (3, 1))[0][0]
    '8/5 6/5'
    """

    def __init__(self) -> None:
        self.worths = _worths()
        # The move that begins a race is compared with the others by the weights for contact.
        self.moving_in_contact = False

    def U(self, after: Position) -> float:
        worths, total = self.worths[int(self.moving_in_contact or has_contact(after))], 0.0
        for side in range(2):
            for point in range(BAR + 1):
                total += worths[side, point, after[side, point]]
        return total

    def score(self, after: Position) -> float:
        return np.inf if points_won(after) else self.U(after)

    def best_move(self, before: Position, dice: Roll) -> Position:
        self.moving_in_contact = has_contact(before)
        after = super().best_move(before, dice)
        self.moving_in_contact = False
        return after

    def rank(self, board: Board, dice: Dice) -> list[tuple[str, float]]:
        self.moving_in_contact = has_contact(board.position)
        try:
            return super().rank(board, dice)
        finally:
            self.moving_in_contact = False

    def __repr__(self) -> str:
        return "<Pubeval>"
