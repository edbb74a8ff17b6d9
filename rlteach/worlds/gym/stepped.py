"""A Gymnasium environment that has no table to be trusted, so it is stepped through its own API."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from rlteach.worlds.world import SimulatedWorld


class SteppedWorld(SimulatedWorld):
    needs_python = True

    def __init__(
        self, env: Any, states: Sequence[Any], actions: Sequence[Any], gamma: float, why: str
    ) -> None:
        super().__init__(states, actions, {}, gamma, why)
        self.env = env

    def begin(self, rng: np.random.Generator) -> int:
        self.truncated = False
        return self.observed(self.env.reset(seed=int(rng.integers(2**63)))[0])

    def step(self, s: int, a: int, rng: np.random.Generator) -> tuple[float, int, bool]:
        self.require_action(s, a)
        action = self.actions[a]
        given = np.array(action) if self.env.action_space.shape else action  # MultiDiscrete
        observation, r, ended, self.truncated, _ = self.env.step(given)
        return float(r), self.observed(observation), bool(ended)

    def observed(self, observation: Any) -> int:
        parts = np.asarray(observation).tolist()
        return self.index(tuple(parts) if isinstance(parts, list) else parts)
