"""What all the agents that choose their own actions have in common."""

import numpy as np

from rlteach.algorithms.base import Agent
from rlteach.algorithms.exploration import Greedy, Rule, as_rule
from rlteach.arrays import Floats, Ints
from rlteach.validation import number
from rlteach.worlds.world import World

UNDECIDED = -1


class ActiveAgent(Agent):
    """An agent that chooses by an exploration rule, from action values `Q`.

    A state need not offer every action. One that it lacks is worth −∞, so that `max` ignores it.
    State s offers the `n_choices[s]` actions listed in `offered[s]`, all below `row_length[s]`.
    """

    def __init__(self, explore: Rule | None = None, initial: float = 0.0) -> None:
        self.explore = Greedy() if explore is None else as_rule(explore)
        self.initial = number("The initial estimate", initial)

    def prepare(self, world: World) -> None:
        self.explore = as_rule(self.explore)  # it may have been replaced since
        self.offered, self.n_choices, self.row_length = (
            world.offered,
            world.n_choices,
            world.row_length,
        )

    def start(self, world: World) -> None:
        self.N: Ints = np.zeros(world.available.shape, dtype=np.int64)  # for the step size
        self.times_chosen = np.zeros_like(self.N)  # for the exploration rule
        self.next_action = UNDECIDED
        self.start_estimates(world)

    def start_estimates(self, world: World) -> None:
        self.Q = np.where(world.available, self.initial, -np.inf)
        self.Q[world.is_exit] = 0.0

    def begin(self) -> None:
        self.next_action = UNDECIDED

    def actions_in(self, s: int) -> Ints:
        return self.offered[s, : self.n_choices[s]]

    def action_values(self, s: int) -> Floats:
        """The worth of each action in `s`, as far as the last one on offer."""
        return self.Q[s, : self.row_length[s]]

    def utility(self, s: int) -> float:
        return float(max(self.action_values(s)))

    def choose(self, s: int) -> int:
        return self.ask_rule(s, self.action_values(s))

    def ask_rule(self, s: int, values: Floats) -> int:
        """The rule is shown only the actions that are on offer."""
        counts, actions = self.times_chosen[s], self.actions_in(s)
        if len(actions) == len(values):
            a = self.explore.choose(values, counts[: len(values)], self.rng)
        else:
            a = int(actions[self.explore.choose(values[actions], counts[actions], self.rng)])
        self.times_chosen[s, a] += 1
        return a

    def commit(self, s: int) -> int:
        """Choose the next action now, and be bound to take it. SARSA needs it for its target."""
        self.next_action = self.choose(s)
        return self.next_action

    def act(self, s: int) -> int:
        a, self.next_action = self.next_action, UNDECIDED
        return self.choose(s) if a == UNDECIDED else a
