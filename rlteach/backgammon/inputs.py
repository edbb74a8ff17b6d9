"""TD-Gammon's raw inputs: where the checkers are, and nothing about what that means."""

import numpy as np

from rlteach.backgammon.rules import BAR, CHECKERS, MOVER, OFF, OPPONENT, Position
from rlteach.backgammon.vectors import Singles

# The four inputs of a point that holds n of one side's checkers (Tesauro, 1992).
UNITS = np.array(
    [[n >= 1, n >= 2, n >= 3, max(n - 3, 0) / 2] for n in range(CHECKERS + 1)], dtype=np.float32
)
UNITS.flags.writeable = False
PER_SIDE = 24 * 4 + 2
N_RAW = 2 * PER_SIDE + 1


def raw_inputs(position: Position, x: Singles) -> None:
    for side in (MOVER, OPPONENT):
        first = side * PER_SIDE
        for point in range(24):
            for k in range(4):
                x[first + 4 * point + k] = UNITS[position[side, point + 1], k]
        x[first + 96] = position[side, BAR] / 2
        x[first + 97] = position[side, OFF] / CHECKERS
    x[N_RAW - 1] = 1  # the weights of this input are the hidden units' biases
