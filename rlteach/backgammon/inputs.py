"""TD-Gammon's raw inputs: where the checkers are, and nothing about what that means."""

import numpy as np

from rlteach.backgammon.hand_made import N_HAND_MADE, hand_made_inputs
from rlteach.backgammon.rules import BAR, CHECKERS, OFF, Position
from rlteach.backgammon.vectors import Sparse

PER_SIDE = 24 * 4 + 2
N_RAW = 2 * PER_SIDE + 1
# A checker switches on at most one input. The 4 are the constant, and 3 spare for `encode`.
MOST_ACTIVE = 2 * (CHECKERS + 2 + N_HAND_MADE) + 4


def n_inputs(hand_made: bool) -> int:
    return N_RAW + 2 * N_HAND_MADE * hand_made


def encode(position: Position, hand_made: bool) -> Sparse:
    """Each side has four inputs for each point (Tesauro, 1992), and one each for bar and off."""
    which, values = np.empty(MOST_ACTIVE, np.int64), np.empty(MOST_ACTIVE, np.float32)
    which[0], values[0], k = N_RAW - 1, 1, 1  # a constant, whose weights are the biases
    for side in range(2):
        first = side * PER_SIDE
        for point in range(24):
            n = position[side, point + 1]
            if n > 0:
                for unit in range(4):  # at least 1, at least 2, at least 3, and the rest
                    which[k + unit] = first + 4 * point + unit
                    values[k + unit] = 1.0 if unit < 3 else (n - 3) / 2
                k += min(n, 4)  # only these are switched on
        which[k], values[k] = first + 96, position[side, BAR] / 2
        which[k + 1], values[k + 1] = first + 97, position[side, OFF] / CHECKERS
        k += 2
        if hand_made:
            for i, value in enumerate(hand_made_inputs(position, side)):
                which[k], values[k] = N_RAW + side * N_HAND_MADE + i, value
                k += 1
    return which[:k], values[:k]
