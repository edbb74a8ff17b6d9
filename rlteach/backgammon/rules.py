"""The rules of backgammon without the doubling cube.

A position is two rows of checker counts, the mover's and the opponent's. Each side counts its own
points from 1 to 24 and moves down them, with the bar above and the checkers borne off below.
"""

import numpy as np
from numpy.typing import NDArray

Position = NDArray[np.int64]
Steps = NDArray[np.int64]  # [play, k] is the point and the die of its kth step
Roll = tuple[int, int]

MOVER, OPPONENT = 0, 1
OFF, HOME, BAR = 0, 6, 25  # my point p is the opponent's point BAR − p
CHECKERS = 15
POINT, DIE = 0, 1

START: Position = np.zeros((2, BAR + 1), dtype=np.int64)
START[:, [24, 13, 8, 6]] = 2, 5, 3, 5
START.flags.writeable = False


def roll(rng: np.random.Generator) -> Roll:
    both = int(36 * rng.random())
    return both // 6 + 1, both % 6 + 1


def opening_roll(rng: np.random.Generator) -> Roll:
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


def copy(source: Position, into: Position) -> None:
    """`into[:] = source`, which as a plain loop is far quicker to compile and to run."""
    if source.shape != into.shape:
        raise ValueError(f"A position has the shape {into.shape}, not {source.shape}.")
    for i in range(source.shape[0]):
        for j in range(source.shape[1]):
            into[i, j] = source[i, j]


def turned(position: Position) -> Position:
    """The same checkers from the other side's view."""
    other = np.empty((2, BAR + 1), np.int64)
    for point in range(BAR + 1):
        other[MOVER, point] = position[OPPONENT, point]
        other[OPPONENT, point] = position[MOVER, point]
    return other


def afterstates(position: Position, dice: Roll) -> Position:
    """The positions that a roll can lead to. With no legal move, there is the position itself."""
    return legal_plays(position, dice)[0]


def legal_plays(position: Position, dice: Roll) -> tuple[Position, Steps]:
    """The afterstates, with the steps to each. A die that was not played has the point OFF."""
    high, low = max(dice[0], dice[1]), min(dice[0], dice[1])
    orders = 1 if high == low else 2
    positions = np.empty((orders, 2, BAR + 1), np.int64)
    steps = np.empty((orders, 4, 2), np.int64)
    for order in range(orders):
        copy(position, positions[order])
        for k in range(4):
            steps[order, k, POINT], steps[order, k, DIE] = OFF, high if k == order else low
    for k in range(4 if high == low else 2):
        further, further_steps = play_a_die(positions, steps, k)
        if len(further) == 0:
            break
        positions, steps = further, further_steps
    # If only one die can be played it must be the higher, and those results were found first.
    n = len(positions)
    while steps[0, 1, POINT] == OFF and steps[n - 1, 0, DIE] != steps[0, 0, DIE]:
        n -= 1
    return positions[:n], steps[:n]


def play_a_die(positions: Position, steps: Steps, k: int) -> tuple[Position, Steps]:
    """Every way to add a kth step to each of these plays."""
    further = np.empty((CHECKERS * len(positions), 2, BAR + 1), np.int64)
    further_steps, n = np.empty((len(further), 4, 2), np.int64), 0
    for i in range(len(positions)):
        position, die = positions[i], steps[i, k, DIE]
        last = rearmost(position, MOVER)
        # Any turn can be played from the back to the front, so no other order need be tried.
        for point in range(min(last, steps[i, k - 1, POINT] if k else BAR), OFF, -1):
            # Most points are empty, and are quickest ruled out here.
            if position[MOVER, point] and can_move(position, point, die, last):
                after = further[n]
                copy(position, after)
                move(after, point, die)
                for earlier in range(4):
                    further_steps[n, earlier, POINT] = steps[i, earlier, POINT]
                    further_steps[n, earlier, DIE] = steps[i, earlier, DIE]
                further_steps[n, k, POINT] = point
                n += 1
    return further[:n], further_steps[:n]
