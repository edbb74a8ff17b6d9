"""A row of slot machines: a world with one state, in which every episode is one pull."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from rlteach.validation import number, whole
from rlteach.worlds.world import SimulatedWorld, World

MAX_ARMS = 10_000


class Bandit(SimulatedWorld):
    """Arm a pays `means[a]`, plus noise from N(0, 1)."""

    max_steps = 1
    measures_regret = True

    def __init__(self, arms: int, means: list[float], drift: float) -> None:
        super().__init__(["choose"], range(arms), {}, 1, "each run has arms of its own")
        self.settings, self.drift = (arms, means, drift), drift
        self.means = np.array(means) if means else np.zeros(arms)
        self.has_means = bool(means)
        self.regret = 0.0

    def begin(self, rng: np.random.Generator) -> int:
        if not self.has_means:
            self.move_means(1.0, rng)
            self.has_means = True
        elif self.drift > 0:
            self.move_means(self.drift, rng)
        return 0

    def step(self, s: int, a: int, rng: np.random.Generator) -> tuple[float, int, bool]:
        self.require_action(s, a)
        self.regret = max(self.means) - self.means[a]
        return self.means[a] + rng.normal(), 0, True

    def move_means(self, spread: float, rng: np.random.Generator) -> None:
        for a in range(len(self.means)):
            self.means[a] += spread * rng.normal()

    def resumed(self, old: World) -> World:
        return old if isinstance(old, Bandit) and old.settings == self.settings else self

    def __repr__(self) -> str:
        return f"<Bandit: {self.n_actions} arms>"


def bandit(arms: Any = 10, drift: float = 0.0) -> Bandit:
    """Sutton and Barto's testbed. Each run draws its own arms, with means from N(0, 1).

    `arms` is how many there are, or a list of their means. Between pulls, each mean takes a random
    step with the standard deviation `drift`.

    >>> import rlteach as rl
    >>> runs = rl.train(bandit([0, 5]), rl.QLearning(explore=rl.UCB()), episodes=20)
    >>> float(runs.regret.sum())
    5.0
    """
    listed = isinstance(arms, Iterable) and not isinstance(arms, str)
    means = [number("An arm's mean", x, -1e9, 1e9) for x in arms] if listed else []
    count = whole("The number of arms", len(means) if listed else arms, 2, MAX_ARMS)
    return Bandit(count, means, number("The drift", drift, 0, 1e6))
