"""The rules of backgammon without the doubling cube.

A position is two rows of checker counts, the mover's and the opponent's. Each side counts its own
points from 1 to 24 and moves down them, with the bar above and the checkers borne off below.
"""

import numpy as np
from numpy.typing import NDArray

Position = NDArray[np.int64]

MOVER, OPPONENT = 0, 1
OFF, HOME, BAR = 0, 6, 25  # my point p is the opponent's point BAR − p
CHECKERS = 15
ROOM = 4096  # 15 checkers can share out up to four moves in 3,876 ways

START: Position = np.zeros((2, BAR + 1), dtype=np.int64)
START[:, [24, 13, 8, 6]] = 2, 5, 3, 5
START.flags.writeable = False


def roll(rng: np.random.Generator) -> tuple[int, int]:
    both = int(36 * rng.random())
    return both // 6 + 1, both % 6 + 1


def opening_roll(rng: np.random.Generator) -> tuple[int, int]:
    """Each side throws one die until they differ. The higher goes first, and plays both."""
    while True:
        mine, theirs = roll(rng)
        if mine != theirs:
            return mine, theirs


def rearmost(position: Position, side: int) -> int:
    point = BAR
    while point > OFF and position[side, point] == 0:
        point -= 1
    return point


def points_won(after: Position) -> int:
    """0 if the game goes on. Otherwise 1, or 2 for a gammon, or 3 for a backgammon."""
    if after[MOVER, OFF] < CHECKERS:
        return 0
    if after[OPPONENT, OFF] > 0:
        return 1
    return 3 if rearmost(after, OPPONENT) >= BAR - HOME else 2


def has_contact(position: Position) -> bool:
    """False once the two sides have passed each other, and the game is a race."""
    return rearmost(position, MOVER) + rearmost(position, OPPONENT) > BAR


def can_move(position: Position, point: int, die: int, last: int) -> bool:
    """Whether a checker on `point` may play `die`, when the mover's rearmost is on `last`."""
    if position[MOVER, point] == 0 or (last == BAR and point != BAR):
        return False
    if point > die:
        return bool(position[OPPONENT, BAR - (point - die)] < 2)
    return last <= HOME and point in (die, last)


def move(position: Position, point: int, die: int) -> None:
    to = max(point - die, OFF)
    position[MOVER, point] -= 1
    position[MOVER, to] += 1
    if to != OFF and position[OPPONENT, BAR - to] == 1:  # a lone checker, or blot, is hit
        position[OPPONENT, BAR - to] = 0
        position[OPPONENT, BAR] += 1


def copy(position: Position, into: Position) -> None:
    for cell in range(2 * (BAR + 1)):
        into.ravel()[cell] = position.ravel()[cell]


def change_sides(position: Position, into: Position) -> None:
    for point in range(BAR + 1):
        into[MOVER, point], into[OPPONENT, point] = (
            position[OPPONENT, point],
            position[MOVER, point],
        )


class Moves:
    """Finds the positions that a roll can lead to, one die at a time."""

    def __init__(self) -> None:
        self.positions: Position = np.empty((ROOM, 2, BAR + 1), dtype=np.int64)
        self.parent = np.empty(ROOM, dtype=np.int64)  # the position that each was reached from,
        self.moved_from = np.empty(ROOM, dtype=np.int64)  # by moving a checker from this point
        self.next_die = np.empty(ROOM, dtype=np.int64)
        self.n = 0

    def find(self, position: Position, die_1: int, die_2: int) -> tuple[int, int]:
        """The legal results are `positions[first:end]`. With no move, it is the position itself."""
        high, low = max(die_1, die_2), min(die_1, die_2)
        self.n = 0
        self.add(position, -1, BAR, high)
        if high != low:
            self.add(position, -1, BAR, low)
        first, end, played = 0, self.n, 0
        while played < (4 if high == low else 2):
            for i in range(first, end):
                self.play_a_die(i, high + low)
            if self.n == end:
                break
            first, end, played = end, self.n, played + 1
        # If only one die can be played it must be the higher, and those results were found first.
        while played < 2 and self.next_die[end - 1] != self.next_die[first]:
            end -= 1
        return first, end

    def play_a_die(self, i: int, both_dice: int) -> None:
        position, die = self.positions[i], self.next_die[i]
        last = rearmost(position, MOVER)
        # Any turn can be played from the back to the front, so no other order need be tried.
        for point in range(min(last, self.moved_from[i]), OFF, -1):
            if can_move(position, point, die, last):
                move(self.add(position, i, point, both_dice - die), point, die)

    def add(self, position: Position, parent: int, moved_from: int, next_die: int) -> Position:
        n, self.n = self.n, self.n + 1
        self.parent[n], self.moved_from[n], self.next_die[n] = parent, moved_from, next_die
        added: Position = self.positions[n]
        copy(position, added)
        return added
