"""A Gymnasium environment that is stepped through its own API, and the spaces that allow it."""

import itertools
from collections.abc import Callable
from functools import cached_property
from typing import Any

import numpy as np
from gymnasium import spaces

from rlteach.worlds.map_text import MAX_CELLS
from rlteach.worlds.vectors import VectorWorld
from rlteach.worlds.world import SimulatedWorld

UNBOUNDED = 1e6  # some environments write the largest float for "no bound"
GUESSED_BOUND = 3.0


class Stepping(SimulatedWorld):
    """Each copy of this world makes an environment of its own, when it first needs one."""

    needs_python = True
    make: Callable[[], Any]
    _seeded_from: np.random.Generator | None = None

    @cached_property
    def env(self) -> Any:
        return self.make()

    def begin(self, rng: np.random.Generator) -> Any:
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

    def _observed(self, observation: Any) -> Any:
        raise NotImplementedError


class SteppedWorld(Stepping):
    def __init__(self, make: Callable[[], Any], sample: Any, gamma: float, why: str) -> None:
        super().__init__(*states_and_actions(sample), {}, gamma, why)
        self.make = make

    def _observed(self, observation: Any) -> int:
        if isinstance(observation, np.ndarray | list):
            parts = np.asarray(observation).tolist()
            observation = tuple(parts) if isinstance(parts, list) else parts
        return self.index(observation)


class BoxWorld(Stepping, VectorWorld):
    """Its states are the observations themselves, as flat arrays."""

    def __init__(self, make: Callable[[], Any], sample: Any, gamma: float) -> None:
        box = sample.observation_space
        low, high = (x.astype(float).ravel() for x in (box.low, box.high))
        open_below, open_above = low < -UNBOUNDED, (high > UNBOUNDED) | (high == low)
        low = np.where(
            open_below, np.where(open_above, 0, high - GUESSED_BOUND) - GUESSED_BOUND, low
        )
        high = np.where(open_above, low + 2 * GUESSED_BOUND, high)
        super().__init__(low, high, _members(sample.action_space, "action"), gamma)
        self.make, self.advice = make, _how_to_bin(box, "Observation")

    def _observed(self, observation: Any) -> Any:
        return np.array(observation, dtype=float).ravel()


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
            f"An agent needs discrete {what}s, but this environment's are {type(space).__name__}. "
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
        return f"You can sort them into bins:{binning}"
    low, high = (
        np.nan_to_num(x.astype(float), posinf=3, neginf=-3).round(3).tolist()
        for x in (space.low, space.high)
    )
    return (
        "You can give them finite bounds (±3 is a guess), and then sort them into bins:\n"
        f"    box = gymnasium.spaces.Box(np.float32({low}), np.float32({high}))\n"
        f"    env = gymnasium.wrappers.Transform{kind}(env, lambda x: x, box){binning}"
    )
