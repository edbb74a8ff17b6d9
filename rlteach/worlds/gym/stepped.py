"""A Gymnasium environment that is stepped through its own API, and the spaces that allow it."""

import itertools
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from gymnasium import spaces

from rlteach.worlds.map_text import MAX_CELLS
from rlteach.worlds.world import SimulatedWorld


class SteppedWorld(SimulatedWorld):
    """Each copy of this world makes an environment of its own, when it first needs one."""

    needs_python = True

    def __init__(self, make: Callable[[], Any], sample: Any, gamma: float, why: str) -> None:
        super().__init__(*states_and_actions(sample), {}, gamma, why)
        self.make = make
        self._seeded_from: np.random.Generator | None = None

    @cached_property
    def env(self) -> Any:
        return self.make()

    def begin(self, rng: np.random.Generator) -> int:
        # Gymnasium asks to be seeded once, and then left to its own generator.
        seed = None if rng is self._seeded_from else int(rng.integers(2**63))
        self._seeded_from, self.truncated = rng, False
        return self._observed(self.env.reset(seed=seed)[0])

    def step(self, s: int, a: int, rng: np.random.Generator) -> tuple[float, int, bool]:
        self.require_action(s, a)
        action = self.actions[a]
        given = np.array(action) if self.env.action_space.shape else action  # MultiDiscrete
        observation, r, ended, self.truncated, _ = self.env.step(given)
        return float(r), self._observed(observation), bool(ended)

    def _observed(self, observation: Any) -> int:
        parts = np.asarray(observation).tolist()
        return self.index(tuple(parts) if isinstance(parts, list) else parts)


def states_and_actions(env: Any) -> tuple[list[Any], list[Any]]:
    return _members(env.observation_space, "state"), _members(env.action_space, "action")


def _members(space: Any, what: str) -> list[Any]:
    """Every value that a discrete space holds."""
    if isinstance(space, spaces.Discrete):
        firsts, sizes = [space.start], [space.n]
    elif isinstance(space, spaces.MultiDiscrete) and space.nvec.ndim == 1:
        firsts, sizes = list(space.start), list(space.nvec)
    elif isinstance(space, spaces.Tuple) and all(isinstance(x, spaces.Discrete) for x in space):
        firsts, sizes = [x.start for x in space], [x.n for x in space]
    else:
        raise ValueError(
            f"A table needs discrete {what}s, but this environment's are {type(space).__name__}. "
            + _how_to_bin(space, "Observation" if what == "state" else "Action")
        )
    if (count := np.prod(sizes, dtype=float)) > MAX_CELLS:
        raise ValueError(f"This environment has {count:,.0f} {what}s. The limit is {MAX_CELLS:,}.")
    ranges = [range(first, first + size) for first, size in zip(firsts, sizes, strict=True)]
    return list(ranges[0] if isinstance(space, spaces.Discrete) else itertools.product(*ranges))


def _how_to_bin(space: Any, kind: str) -> str:
    bins = int(min(10, MAX_CELLS ** (1 / space.low.size))) if isinstance(space, spaces.Box) else 0
    if bins < 2:
        return f"Use gymnasium.wrappers.Transform{kind} to give it a Discrete space."
    binning = f"\n    env = gymnasium.wrappers.Discretize{kind}(env, bins={bins})"
    if space.is_bounded():
        return f"Sort them into bins first:{binning}"
    low, high = (
        np.nan_to_num(x.astype(float), posinf=3, neginf=-3).round(3).tolist()
        for x in (space.low, space.high)
    )
    return (
        "Give them finite bounds (±3 is a guess), and then sort them into bins:\n"
        f"    box = gymnasium.spaces.Box(np.float32({low}), np.float32({high}))\n"
        f"    env = gymnasium.wrappers.Transform{kind}(env, lambda x: x, box){binning}"
    )
