"""What every agent can be asked to do."""

import numpy as np

from rlteach.arrays import Bools, Floats
from rlteach.validation import number
from rlteach.worlds.model import draw
from rlteach.worlds.policies import Policy, PolicyLike
from rlteach.worlds.trials import Steps
from rlteach.worlds.world import World


class Agent:
    """The base of every agent. States and actions reach it as numbers, counted from 0.

    Each run trains its own copy, which is given the four attributes below and then `start`ed.

    >>> import rlteach as rl
    >>> class Drunkard(Agent):
    ...     def act(self, s):
    ...         return self.rng.integers(0, self.n_actions)
    >>> rl.train(rl.four_by_three(), Drunkard(), episodes=3, runs=2).returns.shape
    (2, 3)
    """

    n_states: int
    n_actions: int
    gamma: float
    rng: np.random.Generator

    initial = 0.0  # the estimate of every state before any learning

    def prepare(self, world: World) -> None:
        """Check the settings against the world. Called once, before the agent is copied."""

    def start(self, world: World) -> None:
        """Make the empty tables of one run. This is never compiled, so any Python will do."""
        self.U: Floats = np.where(world.is_exit, 0.0, self.initial)

    def begin(self) -> None:
        """Get ready for a new episode."""

    def act(self, s: int) -> int:
        """Choose an action in state `s`."""
        raise NotImplementedError("An agent needs a method act(self, s) that returns an action.")

    def learn(self, s: int, a: int, r: float, s_next: int, ended: bool) -> None:
        """Learn from one step. If it `ended` the episode, `r` includes the exit's payoff."""

    def review(self, trial: Steps) -> None:
        """Learn from a whole episode, once it is over."""

    def utility(self, s: int) -> float:
        """The current estimate of U(s)."""
        estimate: float = self.U[s]
        return estimate

    def mark_best(self, s: int, marks: Bools) -> None:
        """Mark the actions that look best in `s`. Only an `ActiveAgent` has any to mark."""


class PassiveAgent(Agent):
    """An agent that follows a fixed policy, and learns utilities `U` with visit counts `N`.

    >>> import rlteach as rl
    >>> class LastReward(PassiveAgent):
    ...     def learn(self, s, a, r, s_next, ended):
    ...         self.U[s] = r
    >>> rl.train(rl.four_by_three(), LastReward("up"), episodes=1).utilities[1, 1]
    -0.04
    """

    def __init__(self, policy: PolicyLike = None, initial: float = 0.0) -> None:
        self.policy = policy
        self.initial = number("The initial estimate", initial)

    def prepare(self, world: World) -> None:
        self.policy = Policy(world, self.policy)
        self.pi = self.policy.table  # pi[s, a] is the probability of taking a in s

    def start(self, world: World) -> None:
        super().start(world)
        self.N = np.zeros(self.n_states, dtype=np.int64)

    def act(self, s: int) -> int:
        return draw(self.pi[s], self.rng)
