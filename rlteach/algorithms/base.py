"""What every agent can be asked to do."""

import numpy as np

from rlteach.arrays import Floats
from rlteach.validation import number
from rlteach.worlds.model import draw
from rlteach.worlds.policies import Policy, PolicyLike
from rlteach.worlds.trials import Steps
from rlteach.worlds.world import World


class Agent:
    """The base of every agent.

    Each run trains its own copy, which is first given the four attributes below. An agent that has
    a `gamma` of its own keeps it.
    """

    n_states: int
    n_actions: int
    gamma: float
    rng: np.random.Generator

    initial = 0.0  # the estimate of every state before any learning

    def prepare(self, world: World) -> None:
        """Fit the settings to a world. A trained agent that moves to another is prepared again."""

    def start(self, world: World) -> None:
        """Make the tables of an agent that knows nothing yet."""
        if world.n_states:  # states that are vectors cannot have a table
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
        return float(self.U[s])

    def fixed_policy(self) -> Policy | None:
        """The policy whose utilities are being estimated, or None if that is the best policy."""
        return None


class PassiveAgent(Agent):
    """An agent that follows a fixed policy, and learns utilities `U` with visit counts `N`."""

    def __init__(self, policy: PolicyLike = None, initial: float = 0.0) -> None:
        self.policy = policy
        self.initial = number("The initial estimate", initial)

    def prepare(self, world: World) -> None:
        world.require_numbered_states()
        self.policy = self._followed = Policy(world, self.policy)
        self.pi = self.policy.table  # pi[s, a] is the probability of taking a in s

    def start(self, world: World) -> None:
        super().start(world)
        self.N = np.zeros(self.n_states, dtype=np.int64)

    def act(self, s: int) -> int:
        return draw(self.pi[s], self.rng)

    def fixed_policy(self) -> Policy:
        return self._followed
