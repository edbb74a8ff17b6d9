"""Give each run its own agent, its own world and its own random numbers."""

import copy
import random
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any, NamedTuple

import numpy as np

from rlteach.algorithms.base import Agent
from rlteach.engine.cloning import Cloner
from rlteach.engine.hooks import (
    are_ours,
    require_agent,
    require_settings_kept,
    require_usable_tables,
)
from rlteach.worlds.world import World


class Experience(NamedTuple):
    """What the engine notes on an agent that has been started."""

    world: World
    episodes: int
    gamma_was_given: bool


def experience(agent: Agent) -> Experience | None:
    found: Experience | None = vars(agent).get("_experience")
    return found


class Copies:
    """Makes the agent of any run. The originals are never changed.

    There is one original for all the runs, or a trained one for each. With no `seed`, an agent that
    has a run to itself goes on with its own random numbers.
    """

    def __init__(
        self, world: World, originals: Sequence[Agent], runs: int, seed: int | None
    ) -> None:
        require_agent(originals[0])
        self.originals, self.seed = originals, seed or 0
        self.are_trained = experience(originals[0]) is not None
        self._keep_generators = self.are_trained and seed is None and len(originals) == runs
        self.world = world.discounted(_gamma_of(originals[0], world))
        self._first = self._prepared(originals[0])
        self.start_is_ours = self.are_trained or are_ours(originals[0], "start", "start_estimates")
        self._waiting = {0: self._make(0)}
        if (gamma := self._waiting[0][0].gamma) != self.world.gamma:  # its `start` has set one
            self.world = world.discounted(gamma)
            self._first = self._prepared(originals[0])
            self._waiting = {0: self._make(0)}
        self.sample = self._waiting[0][0]

    def take(self, run: int) -> tuple[Agent, World]:
        """The started agent of a run, and the world that it lives in."""
        return self._waiting.pop(run, None) or self._make(run)

    def _prepared(self, original: Agent) -> Cloner:
        past, world = experience(original), self.world
        if past:
            _require_same_problem(past.world, world, original)
        else:
            require_settings_kept(original)
        agent = Cloner(original, past and past.world).clone(world)
        given = not hasattr(agent, "gamma") or _takes_worlds_gamma(original)
        if given:
            agent.gamma = world.gamma
        agent.n_states, agent.n_actions = world.n_states, world.n_actions
        agent._experience = Experience(world, past.episodes if past else 0, given)
        try:
            agent.prepare(world)
        except AttributeError as error:
            if error.obj is agent and not are_ours(agent, "__init__"):
                error.add_note("Its __init__ or __post_init__ must call super().__init__(...).")
            raise
        return Cloner(agent, world)

    def _make(self, run: int) -> tuple[Agent, World]:
        one_each = run > 0 and len(self.originals) > 1
        past = experience(self.originals[run if one_each else 0])
        world = copy.deepcopy(self.world.resumed(past.world) if past else self.world)
        agent = (self._prepared(self.originals[run]) if one_each else self._first).clone(world)
        if not self._keep_generators:
            agent.rng = np.random.Generator(np.random.SFC64(self._seeds(agent, run)))
        if not self.start_is_ours:
            self.seed_global_generators(agent, run, 0)
        if not self.are_trained:
            before = dict(vars(agent))
            agent.start(world)
            if run == 0:
                require_usable_tables(agent, before)
        return agent, world

    def _seeds(self, agent: Any, run: int) -> np.random.SeedSequence:
        """An agent that carries on must not meet the same luck again."""
        return np.random.SeedSequence(self.seed, spawn_key=(run, agent._experience.episodes))

    def seed_global_generators(self, agent: Agent, run: int, phase: int) -> None:
        """A learner's `np.random.rand()` or `random.choice` follows the seed too."""
        seed = int(self._seeds(agent, run).generate_state(8 + phase)[-1])
        np.random.seed(seed)
        random.seed(seed)


def add_episodes(agent: Any, episodes: int) -> None:
    past = agent._experience
    agent._experience = past._replace(episodes=past.episodes + episodes)


def start(world: World, agent: Agent, seed: int = 0) -> Any:
    """A copy of an agent with its tables made, ready for you to call `act` and `learn` by hand.

    >>> import rlteach as rl
    >>> start(rl.four_by_three(), rl.QLearning()).Q.shape
    (11, 4)
    """
    with global_generators_kept():
        return Copies(world, [agent], runs=1, seed=seed).sample


@contextmanager
def global_generators_kept() -> Iterator[None]:
    numpy_state, python_state = np.random.get_state(), random.getstate()
    try:
        yield
    finally:
        np.random.set_state(numpy_state)
        random.setstate(python_state)


def _takes_worlds_gamma(agent: Agent) -> bool:
    past = experience(agent)
    return past is not None and past.gamma_was_given and agent.gamma == past.world.gamma


def _gamma_of(agent: Agent, world: World) -> float:
    return world.gamma if _takes_worlds_gamma(agent) else getattr(agent, "gamma", world.gamma)


def _outline(world: World) -> object:
    return world.states, world.actions, len(getattr(world, "centre", ()))


def _require_same_problem(old: World, new: World, agent: Agent) -> None:
    if _outline(old) != _outline(new):
        differ = "states or actions"
    elif not np.array_equal(old.available, new.available):
        differ = "actions on offer"
    elif hasattr(agent, "features") and old.exits.keys() != new.exits.keys():
        differ = "exits, and so other features"
    else:
        return
    raise ValueError(
        f"This {type(agent).__name__} was trained in a world with other {differ}, so what it "
        "learned does not carry over. Make a new agent."
    )
