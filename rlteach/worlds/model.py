"""The sparse table behind every world, and behind what an agent has learned about one."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from rlteach.arrays import Floats
from rlteach.validation import fits_in_memory


class Model:
    """For each state s and action a, a few outcomes k: (probability, next state, reward, ended).

    States and actions are numbers from 0. A state with no outcomes has no future: it is an exit, or
    nothing is known about it yet.
    """

    def __init__(self, n_states: int, n_actions: int, max_outcomes: int, gamma: float) -> None:
        shape = (n_states, n_actions, max_outcomes)
        fits_in_memory("This world's table", 25 * np.prod(shape, dtype=float), "Use fewer states.")
        self.n_states, self.n_actions, self.max_outcomes = shape
        self.gamma = gamma
        self.n_outcomes = np.zeros((n_states, n_actions), dtype=np.int64)
        self.probability = np.zeros(shape)
        self.next_state = np.zeros(shape, dtype=np.int64)
        self.reward = np.zeros(shape)
        self.ended = np.zeros(shape, dtype=np.bool_)


def freeze(*arrays: NDArray[Any]) -> None:
    """Make arrays read-only, so that runs and agents can share them."""
    for array in arrays:
        array.flags.writeable = False


def draw(probabilities: Floats, rng: np.random.Generator) -> int:
    """Pick an index at random, each with its given probability."""
    u = rng.random()
    last = 0
    for i in range(len(probabilities)):
        if probabilities[i] > 0:
            last = i
            u -= probabilities[i]
            if u < 0:
                break
    return last  # also right when rounding leaves the sum a hair under 1
