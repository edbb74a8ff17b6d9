"""A trial: one episode, from its first state to its last."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from rlteach.arrays import Floats, Ints
from rlteach.showing import Pictured
from rlteach.validation import number
from rlteach.worlds.world import State, World


class Steps:
    """The steps of one episode, by number: in `states[t]`, `actions[t]` paid `rewards[t]`.

    `states` is one longer than the others, since it ends with where the last step led.
    """

    def __init__(self, n_states: int, limit: int) -> None:
        self._states = np.empty(limit + 1, dtype=np.int64)
        self._actions = np.empty(limit, dtype=np.int64)
        self._rewards = np.empty(limit)
        self._first = np.zeros(n_states, dtype=np.int64)
        self.length = 0
        self.ended = False  # False if a step limit cut the episode off

    @property
    def states(self) -> Ints:
        return self._states[: self.length + 1]

    @property
    def actions(self) -> Ints:
        return self._actions[: self.length]

    @property
    def rewards(self) -> Floats:
        return self._rewards[: self.length]

    def begin(self, s: int) -> None:
        self.length, self.ended = 0, False
        self._states[0] = s

    def add(self, a: int, r: float, s_next: int, ended: bool) -> None:
        t = self.length
        self.note_visit(t)
        self._actions[t], self._rewards[t], self._states[t + 1] = a, r, s_next
        self.length, self.ended = t + 1, ended

    def note_visit(self, t: int) -> None:
        s = self._states[t]
        # An entry left over from an earlier episode fails this test, so none needs clearing.
        if self._first[s] >= t or self._states[self._first[s]] != s:
            self._first[s] = t

    def is_at_limit(self) -> bool:
        return self.length == len(self._actions)

    def is_first_visit(self, t: int) -> bool:
        return bool(self._first[self._states[t]] == t)


class Visit(NamedTuple):
    state: State
    reward: float


class Trial(Pictured):
    """The states of one episode, each with the reward that it paid.

    Rewards and actions, if given, are one for each step. By default the world supplies the rewards.
    A trial has `ended` if it reaches an exit, or if you say so.

    >>> import rlteach as rl
    >>> Trial(rl.four_by_three(), [(3, 3), (4, 3)])
    (3, 3) -0.04 → (4, 3) +1
    """

    def __init__(
        self,
        world: World,
        states: Iterable[State],
        rewards: Sequence[float] | None = None,
        actions: Sequence[Any] = (),
        ended: bool = False,
    ) -> None:
        self.world = world
        self.states = tuple(world.states[world.index(state)] for state in states)
        if len(self.states) < 2:
            raise ValueError("A trial needs at least two states: it has to take a step.")
        if early := [state for state in self.states[:-1] if state in world.exits]:
            raise ValueError(f"{early[0]!r} is an exit, so the trial cannot go on from there.")
        self.ended = bool(ended) or self.states[-1] in world.exits
        steps = len(self.states) - 1
        if rewards is None:
            rewards = [self._reward(*self.states[t : t + 2]) for t in range(steps)]
        if len(rewards) != steps:
            raise ValueError(
                f"The trial takes {steps} steps, so it needs {steps} rewards, not {len(rewards)}. "
                "An exit's payoff comes from the world."
            )
        if len(actions) not in (0, steps):
            raise ValueError(f"The trial takes {steps} steps, but has {len(actions)} actions.")
        self.actions = tuple(world.actions[world.action_index(action)] for action in actions)
        payoff = [world.exits.get(self.states[-1], 0.0)] if self.ended else []
        self.rewards = (*(number("A reward", r) for r in rewards), *payoff)

    def _reward(self, state: State, after: State) -> float:
        outcomes = [o for a in self.world.actions for o in self.world.outcomes(state, a)]
        rewards = {o.reward for o in outcomes if o.next_state == after}
        if not rewards:
            raise ValueError(f"No action leads from {state!r} to {after!r} in one step.")
        if len(rewards) > 1:
            raise ValueError(
                f"The step from {state!r} to {after!r} could pay any of {sorted(rewards)}. "
                "Say which, with Trial(world, states, rewards=[...])."
            )
        return rewards.pop()

    def rewards_to_go(self, gamma: float | None = None) -> list[float]:
        """For each visit, its reward plus the discounted rewards after it."""
        gamma = self.world.gamma if gamma is None else gamma
        G, to_go = 0.0, []
        for r in reversed(self.rewards):
            G = r + gamma * G
            to_go.append(G)
        return to_go[::-1]

    def lambda_returns(self, U: Mapping[Any, float], lam: float) -> list[float]:
        """For each step, the target that trusts the estimates `U` by 1 − λ and goes on by λ."""
        G = self.rewards[-1] if self.ended else U[self.states[-1]]
        targets: list[float] = []
        for t in reversed(range(len(self.states) - 1)):
            estimate = U[self.states[t + 1]] if targets else G
            G = self.rewards[t] + self.world.gamma * ((1 - lam) * estimate + lam * G)
            targets.append(G)
        return targets[::-1]

    def __iter__(self) -> Iterator[Visit]:
        return map(Visit, self.states, self.rewards)

    def __repr__(self) -> str:
        visits = [f"{state} {reward:+g}" for state, reward in self]
        return " → ".join(visits if self.ended else [*visits, f"{self.states[-1]} (cut off)"])
