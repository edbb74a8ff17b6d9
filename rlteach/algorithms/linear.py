"""A weighted sum of features, to stand in for a table."""

from typing import Any

import numpy as np

from rlteach.algorithms.features import FeatureTable
from rlteach.algorithms.schedules import Schedule
from rlteach.arrays import Floats


class Linear:
    """Û(s) or Q̂(s, a), with a column of weights `theta` for each action.

    `N` counts the updates of each weight, and is the n in its own step size α(n).

    >>> import rlteach as rl
    >>> plane = rl.FeatureTable(rl.four_by_three(), rl.Coordinates())
    >>> round(Linear(plane, Schedule(0.1), theta=(0.5, 0.2, 0.1))(0), 3)
    0.8
    """

    def __init__(
        self, f: FeatureTable, alpha: Schedule, theta: Any = 0.0, columns: int = 1
    ) -> None:
        self.f, self.alpha = f, alpha
        self.theta = np.repeat(f.weights(theta)[:, None], columns, axis=1)
        self.N = np.zeros(self.theta.shape, dtype=np.int64)

    def __call__(self, s: int, a: int = 0) -> float:
        total = 0.0
        for k in range(self.f.n_on[s]):
            total += self.theta[self.f.which[s, k], a] * self.f.amount[s, k]
        return float(total)

    def correct(self, s: int, a: int, error: float) -> None:
        """The delta rule."""
        for k in range(self.f.n_on[s]):
            i, f_i = self.f.which[s, k], self.f.amount[s, k]
            self.N[i, a] += 1
            self.theta[i, a] += self.alpha(self.N[i, a]) * error * f_i

    def table(self) -> Floats:
        """Every estimate: states x columns."""
        return np.asarray(np.einsum("sk,ska->sa", self.f.amount, self.theta[self.f.which]))


def safe_step_size(f: FeatureTable, share: float) -> Schedule:
    """A step moves an estimate by α|f|² of its error. This α keeps that within `share`."""
    return Schedule(share / max(share, np.square(f.amount).sum(axis=1).max()))
