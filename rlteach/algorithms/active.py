"""What all the agents that choose their own actions have in common."""

import numpy as np

from rlteach.algorithms.base import Agent
from rlteach.algorithms.exploration import Greedy, RuleFunction, as_rule
from rlteach.arrays import Bools, Floats, Ints
from rlteach.validation import number
from rlteach.worlds.world import World

UNDECIDED = -1


class ActiveAgent(Agent):
    """An agent that chooses by an exploration rule, from action values `Q` and counts `N`.

    >>> import rlteach as rl
    >>> class Shortsighted(ActiveAgent):
    ...     def learn(self, s, a, r, s_next, ended):
    ...         self.Q[s, a] = r
    >>> rl.train(rl.GridWorld("S +1", slip=0), Shortsighted()).policy[1, 1]
    'right'
    """

    def __init__(self, explore: Greedy | RuleFunction | None = None, initial: float = 0.0) -> None:
        self.explore = Greedy() if explore is None else as_rule(explore)
        self.initial = number("The initial estimate", initial)

    def prepare(self, world: World) -> None:
        self.n_choices = world.n_choices
        self._blank_Q = np.where(world.available, self.initial * ~world.is_exit[:, None], -np.inf)
        self._blank_Q.flags.writeable = False  # so that all the runs can share it

    def start(self, world: World) -> None:
        self.Q = self._blank_Q.copy()  # an action that a state does not offer is worth −∞
        self.N: Ints = np.zeros(self.Q.shape, dtype=np.int64)
        self.next_action = UNDECIDED

    def begin(self) -> None:
        self.next_action = UNDECIDED

    def action_values(self, s: int) -> Floats:
        """The worth of each action that is on offer in `s`."""
        return self.Q[s, : self.n_choices[s]]

    def choose(self, s: int) -> int:
        values = self.action_values(s)
        return self.explore.choose(values, self.N[s, : len(values)], self.rng)

    def commit(self, s: int) -> int:
        """Choose the next action now, and be bound to take it."""
        self.next_action = self.choose(s)
        return self.next_action

    def act(self, s: int) -> int:
        a, self.next_action = self.next_action, UNDECIDED
        return self.choose(s) if a == UNDECIDED else a

    def utility(self, s: int) -> float:
        return float(max(self.action_values(s)))

    def mark_best(self, s: int, marks: Bools) -> None:
        values = self.action_values(s)
        highest = max(values)
        for a in range(len(values)):
            marks[a] = not values[a] < highest  # so that a NaN leaves some action marked
