"""Cells, each of which is one number: its firing rate.

Times are in milliseconds. Rates have no unit, except dopamine's, which is in spikes a second.
"""

import numpy as np

BASELINE, BURST = 5.0, 20.0  # dopamine at rest, and what an unexpected reward adds to it


class Population:
    """Cells whose rates follow their input, lagging by about `tau`. A rate cannot be negative.

    >>> cells = Population(tau=10, dt=10)
    >>> cells(1.0), cells(1.0), cells(-1.0)
    (0.5, 0.75, 0.375)
    """

    def __init__(self, tau: float, dt: float, n: int = 1, rest: float = 0.0) -> None:
        self.speed = dt / (tau + dt)  # with this, the mean lag is `tau` at any time step
        self.rest, self.lowest, self.highest = float(rest), 0.0, np.inf
        self.rate = np.full(n, self.rest)

    def __call__(self, drive: float, i: int = 0) -> float:
        """Move cell `i` on by one time step, and return its rate."""
        target = float(min(max(drive, self.lowest), self.highest))
        self.rate[i] += self.speed * (target - self.rate[i])
        return float(self.rate[i])

    def settle(self) -> None:
        """Go back to rest, as in the long wait between trials."""
        self.rate[:] = self.rest

    def silence(self) -> None:
        self.rest = self.lowest = self.highest = 0.0


class Delayed(Population):
    """A population whose input takes `delay` to arrive."""

    def __init__(self, tau: float, delay: float, dt: float, n: int = 1) -> None:
        super().__init__(tau, dt, n)
        self.on_the_way = np.zeros((n, round(delay / dt) + 1))
        self.now = np.zeros(n, dtype=np.int64)

    def __call__(self, drive: float, i: int = 0) -> float:
        self.on_the_way[i, self.now[i]] = drive
        self.now[i] = self.now[i] + 1 if self.now[i] + 1 < self.on_the_way.shape[1] else 0
        return super().__call__(self.on_the_way[i, self.now[i]], i)

    def settle(self) -> None:
        super().settle()
        self.on_the_way[:] = 0
