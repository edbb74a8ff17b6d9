"""Give each run its own agent and its own random numbers."""

import copy
import random
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np
from numpy.random.bit_generator import ISeedSequence

from rlteach.algorithms.base import Agent, PassiveAgent
from rlteach.algorithms.exploration import EpsilonGreedy, Greedy, Optimistic, Softmax
from rlteach.algorithms.features import FeatureTable
from rlteach.algorithms.schedules import Schedule
from rlteach.worlds.policies import Policy
from rlteach.worlds.world import World


class _ReadySeed(ISeedSequence):
    """Seed words that were worked out for all runs at once, which is ten times quicker."""

    def __init__(self, words: Any) -> None:
        self.words = words

    def generate_state(self, n_words: int, dtype: Any = np.uint64) -> Any:
        return self.words[:n_words]


class Copies:
    """Makes the agent of any run, the same every time. The original is never changed."""

    def __init__(self, world: World, agent: Agent, runs: int, seed: int) -> None:
        _require_agent(agent)
        self.world = world
        copied: dict[int, Any] = {}
        self.original = original = copy.deepcopy(agent, copied)
        original.n_states, original.n_actions = world.n_states, world.n_actions
        original.gamma = world.gamma
        vars(original).pop("rng", None)
        original.prepare(world)
        parts = {id(x): x for x in (*copied.values(), *vars(original).values())}
        self.schedules = [x for x in parts.values() if isinstance(x, Schedule)]
        # Runs share what none of them changes.
        read_only = filter(_is_read_only, vars(original).values())
        self.shared = {id(x): x for x in (*self.schedules, *read_only)}
        self._own = {
            name: value for name, value in vars(original).items() if id(value) not in self.shared
        }
        self._seeds = (
            np.random.SeedSequence(seed).generate_state(4 * runs, np.uint64).reshape(-1, 4)
        )
        self.is_ours = type(agent).__module__.startswith("rlteach.")
        # With nothing of a learner's inside it either, a run can be repeated with no side effects.
        self.is_wholly_ours = self.is_ours and not self._own

    def fresh(self, run: int) -> Agent:
        agent = object.__new__(type(self.original))
        vars(agent).update(vars(self.original))
        if self._own:
            memo = {**self.shared, id(self.original): agent}
            vars(agent).update(copy.deepcopy(self._own, memo))
        seed: Any = _ReadySeed(self._seeds[run])
        agent.rng = np.random.Generator(np.random.SFC64(seed))
        if not self.is_ours:
            self.seed_global_generators(run, 0)
        agent.start(self.world)
        return agent

    def seed_global_generators(self, run: int, phase: int) -> None:
        """A learner's `np.random.rand()` or `random.choice` follows the seed too."""
        seed = (int(self._seeds[run, 3]) + phase) % 2**32
        np.random.seed(seed)
        random.seed(seed)


def start(world: World, agent: Agent, seed: int = 0) -> Any:
    """A copy of an agent with its tables made, ready for you to call `act` and `learn` by hand.

    >>> import rlteach as rl
    >>> start(rl.four_by_three(), rl.QLearning()).Q.shape
    (11, 4)
    """
    with global_generators_kept():
        return Copies(world, agent, runs=1, seed=seed).fresh(0)


@contextmanager
def global_generators_kept() -> Iterator[None]:
    numpy_state, python_state = np.random.get_state(), random.getstate()
    try:
        yield
    finally:
        np.random.set_state(numpy_state)
        random.setstate(python_state)


def _is_read_only(value: object) -> bool:
    if isinstance(value, np.ndarray):
        return not value.flags.writeable
    if isinstance(value, Greedy):  # a learner's rule may keep notes of its own
        return type(value) in (Greedy, EpsilonGreedy, Softmax, Optimistic)
    return isinstance(value, bool | int | float | str | Policy | World | FeatureTable)


def _require_agent(agent: object) -> None:
    if isinstance(agent, type):
        raise TypeError(
            f"That is the class {agent.__name__}. Make an agent: {agent.__name__}(...)."
        )
    if not isinstance(agent, Agent):
        raise TypeError(
            f"An agent's class must be built on rl.Agent or one of its subclasses, as in "
            f"`class Mine(rl.PassiveAgent):`, and {type(agent).__name__} is not."
        )
    cls = type(agent)
    learns = cls.learn is not Agent.learn or cls.review is not Agent.review
    if isinstance(agent, PassiveAgent) and cls is not PassiveAgent and not learns:
        raise TypeError(
            f"{cls.__name__} would never learn. Give it a method learn(self, s, a, r, s_next, "
            "ended) or review(self, trial), spelled just so."
        )
