"""A Markov decision process whose states and actions have names."""

import copy
from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, NoReturn, Self

import numpy as np

from rlteach.arrays import Bools, Ints
from rlteach.showing import Pictured
from rlteach.validation import number, whole
from rlteach.worlds.model import Model, draw, freeze
from rlteach.worlds.transitions import (
    Rows,
    Table,
    distribution,
    implied_exits,
    read_table,
    table_of_arrays,
    transitions,
)

LARGEST_REWARD = 10**9
SHARED = {"states", "actions", "exits", "cells", "model", "original", "_index"}  # by its copies

State = Hashable


class Outcome(NamedTuple):
    probability: float
    next_state: State
    reward: float


class World(Pictured):
    """A world from a table of `{state: {action: [(probability, next state, reward), ...]}}`.

    Each state has its own actions. `start` is a state, a list of them or a dict of probabilities;
    by default an episode starts anywhere. `exits` lists the states that end an episode, or gives
    each a payoff. As in Gymnasium, an outcome may have a fourth part: whether it ends the episode.

    >>> coin = World({"A": {"toss": [(0.5, "won", 0), (0.5, "A", -0.1)]}}, "A", exits={"won": 1})
    >>> coin.outcomes("A", "toss")[0]
    Outcome(probability=0.5, next_state='won', reward=0.0)
    """

    name = ""  # of a well-known world, which has a picture of its own
    original: Any = None  # the Gymnasium environment that it was made from
    has_table = True
    needs_python = False
    truncated = False  # whether the world itself has just cut the episode off
    measures_regret = False
    regret = 0.0  # how much less the last episode's actions were worth than the best
    max_steps: int | None = None  # where episodes are cut off, unless `train` is told otherwise
    time_limit: int | None = None  # a Gymnasium environment's, which always holds

    def __init__(
        self,
        table: Table,
        start: Any = None,
        exits: Any = (),
        gamma: float = 1,
        *,
        max_steps: int | None = None,
    ) -> None:
        rows, starts = read_table(table), _starts(start)
        exits = _exits(rows, exits, implied_exits(rows, starts))
        states = list(rows | exits)
        rows = {state: row for state, row in rows.items() if state not in exits}
        if not rows:
            raise ValueError("The table needs at least one state with an action.")
        self._name(states, list(dict.fromkeys(a for row in rows.values() for a in row)), exits)
        self._fill(rows, discount(gamma), starts or dict.fromkeys(rows, 1))
        if max_steps is not None:
            self.max_steps = self.step_limit(max_steps)

    @classmethod
    def from_arrays(
        cls,
        P: Any,
        R: Any,
        gamma: float = 1,
        *,
        start: Any = None,
        exits: Any = (),
        max_steps: int | None = None,
    ) -> Self:
        """A world from P[a, s, s′] with R[s, a], R[s] or R[a, s, s′], as in pymdptoolbox."""
        table = table_of_arrays(P, R)
        for state in _listed(exits):
            if state not in table:
                raise ValueError(f"The exit {state!r} is not a state from 0 to {len(table) - 1}.")
            table[state] = {}
        return cls(table, start, exits, gamma, max_steps=max_steps)

    def _name(
        self, states: Sequence[State], actions: Sequence[Any], exits: Mapping[Any, float]
    ) -> None:
        self.states: tuple[Any, ...] = tuple(states)
        self.actions: tuple[Any, ...] = tuple(actions)
        self.n_states, self.n_actions = len(states), len(actions)
        self._index = {state: s for s, state in enumerate(states)}
        self.exits = {e: number(f"The payoff of {e!r}", pays) for e, pays in exits.items()}
        self.is_exit: Bools = np.zeros(self.n_states, dtype=np.bool_)
        self.payoff = np.zeros(self.n_states)
        for state, pays in self.exits.items():
            self.is_exit[self._index[state]], self.payoff[self._index[state]] = True, pays
        self._offer(np.ones((self.n_states, self.n_actions), dtype=np.bool_))
        self.cells: dict[State, tuple[int, int]] = {}  # where to draw each state, if anywhere

    def _offer(self, available: Bools) -> None:
        """`available[s, a]` says whether s offers a; `offered[s, :n_choices[s]]` lists those a."""
        self.available = available
        self.n_choices: Ints = available.sum(axis=1)
        self.offered: Ints = np.argsort(~available, axis=1, kind="stable")
        # How many of a row's columns it takes to reach the last action on offer.
        self.row_length: Ints = (available * np.arange(1, self.n_actions + 1)).max(axis=1)
        freeze(self.available, self.n_choices, self.offered, self.row_length)
        freeze(self.is_exit, self.payoff)

    def _fill(self, rows: Rows, gamma: float, starts: Mapping[Any, float]) -> None:
        width = max(len(row) for actions in rows.values() for row in actions.values())
        model = Model(self.n_states, self.n_actions, width, gamma)
        noise, numbers = np.zeros(model.reward.shape), {x: a for a, x in enumerate(self.actions)}
        for state, action, k, (p, after, r, sd, ended) in transitions(rows):
            if after not in self._index:
                raise ValueError(
                    f"Action {action!r} in state {state!r} leads to {after!r}, but "
                    f"{after!r} is not a state. Give it actions, or list it in exits."
                )
            s, a, _ = at = self._index[state], numbers[action], k
            model.n_outcomes[s, a] = k + 1
            model.probability[at], model.next_state[at] = p, self._index[after]
            model.reward[at], noise[at], model.ended[at] = r, sd, ended
        self._adopt(model, starts)
        self.noise, self.noisy = noise, bool(noise.any())
        freeze(noise)

    def _adopt(self, model: Model, starts: Mapping[Any, float]) -> None:
        self.noise, self.noisy = np.zeros((0, 0, 0)), False  # each reward's standard deviation
        model.ended |= self.is_exit[model.next_state] & (model.probability > 0)
        self.model, self.max_outcomes, self._step_rewards = model, model.max_outcomes, model.reward
        freeze(model.n_outcomes, model.probability, model.next_state, model.reward, model.ended)
        self._discount(model.gamma)
        self._offer((model.n_outcomes > 0) | self.is_exit[:, None])
        weights = np.array(list(starts.values()), dtype=float)
        self.start_chances = weights / weights.sum()
        self._start_odds = weights / weights.max(initial=0)
        self.starts: Ints = np.array([self.index(state) for state in starts], dtype=np.int64)
        if self.is_exit[self.starts].any():
            raise ValueError("The start is an exit, so there would be nothing to do.")
        freeze(self.start_chances, self._start_odds, self.starts, self.noise)

    def _discount(self, gamma: float) -> None:
        # Algorithms know one convention: a step pays r, and nothing follows a step that ends the
        # episode. So the step into an exit also carries the exit's discounted payoff.
        self.model = model = copy.copy(self.model)
        model.gamma = self._gamma = gamma
        model.reward = self._step_rewards + gamma * self.payoff[model.next_state] * model.ended
        freeze(model.reward)
        for s, a, k in np.argwhere(~(np.abs(model.reward) <= LARGEST_REWARD))[:1]:
            raise ValueError(
                f"A reward must be between ±{LARGEST_REWARD:,}, but action {self.actions[a]!r} "
                f"in state {self.states[s]!r} pays {model.reward[s, a, k]:g}."
            )

    def discounted(self, gamma: float) -> Self:
        """The same world with another γ."""
        if discount(gamma) == self.gamma:
            return self
        world = copy.copy(copy.deepcopy(self))
        world._discount(float(gamma))
        return world

    def step_limit(self, max_steps: int | None = None) -> int:
        """How many steps an episode may take. Nobody can ask for more than the `time_limit`."""
        if max_steps is None:
            max_steps = self.max_steps or self.time_limit or max(10_000, 100 * self.n_states)
        asked = whole("max_steps", max_steps, high=1e7)
        return min(asked, self.time_limit or asked)

    @property
    def gamma(self) -> float:
        return self._gamma

    def index(self, state: State) -> int:
        """The number by which agents know a state."""
        try:
            return self._index[state]
        except (KeyError, TypeError):
            message = f"{state!r} is not a state of this world. {self._describe_states()}"
            raise ValueError(message) from None

    def action_index(self, action: Any) -> int:
        """The number by which agents know an action. Letter case does not matter."""
        if action in self.actions:
            return self.actions.index(action)
        names = [str(name).casefold() for name in self.actions]
        if isinstance(action, str) and action.strip().casefold() in names:
            return names.index(action.strip().casefold())
        choices = ", ".join(map(repr, self.actions))
        raise ValueError(f"{action!r} is not an action here. The actions are {choices}.")

    def outcomes(self, state: State, action: Any, model: Model | None = None) -> list[Outcome]:
        """What may follow an action. An exit's own payoff is in `exits`."""
        model, s, a = model or self.model, self.index(state), self.action_index(action)
        chances: dict[tuple[State, float], float] = {}
        for k in np.flatnonzero(model.probability[s, a]):
            s_next = model.next_state[s, a, k]
            key = self.states[s_next], self.shown_reward(model.reward[s, a, k], s_next)
            chances[key] = chances.get(key, 0) + float(model.probability[s, a, k])
        return [Outcome(round(p, 14), *key) for key, p in chances.items()]

    def shown_reward(self, r: float, s_next: int) -> float:
        """The reward of a step by itself, without the payoff of an exit that it reaches."""
        return round(float(r - self.gamma * self.payoff[s_next]), 12)

    def begin(self, rng: np.random.Generator) -> int:
        """Draw the first state of an episode."""
        while True:  # pick evenly, then accept in proportion: quick however many starts there are
            i = int(rng.random() * len(self.starts))
            if self._start_odds[i] == 1 or rng.random() < self._start_odds[i]:
                return _unsigned(self.starts[i])

    def step(self, s: int, a: int, rng: np.random.Generator) -> tuple[float, int, bool]:
        """Draw what follows action `a` in state `s`: (r, s_next, ended)."""
        self.require_action(s, a)
        model = self.model
        k = draw(model.probability[s, a], rng) if model.n_outcomes[s, a] > 1 else 0
        r = model.reward[s, a, k]
        if self.noisy:
            r += self.noise[s, a, k] * rng.normal()
        return r, _unsigned(model.next_state[s, a, k]), model.ended[s, a, k]

    def require_action(self, s: int, a: int) -> None:
        if a not in range(self.n_actions) or not self.available[s, a]:
            raise ValueError(
                f"act() must return the number of an action on offer. In {self.states[s]!r} "
                f"those are {self.offered[s, : self.n_choices[s]].tolist()}, and it returned {a!r}."
            )

    def payoff_of(self, s: int) -> float:
        return float(self.payoff[s])

    def resumed(self, old: "World") -> "World":
        """The world in which to carry on a run that has lived in `old`."""
        return self

    def require_numbered_states(self) -> None:
        """A world whose states are vectors refuses."""

    def require_start(self) -> None:
        if not len(self.starts):
            raise ValueError("This map has no start. Put an S where episodes should begin.")

    def _describe_states(self) -> str:
        more = ", ..." if self.n_states > 12 else ""
        return f"The states are {', '.join(map(repr, self.states[:12]))}{more}."

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        if (type(self).begin, type(self).step) == (World.begin, World.step):
            return self  # these two change nothing, so every run can share the world
        memo[id(self)] = twin = copy.copy(self)
        for name, value in vars(self).items():
            read_only = isinstance(value, np.ndarray) and not value.flags.writeable
            if not read_only and name not in SHARED:
                setattr(twin, name, copy.deepcopy(value, memo))
        return twin

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.n_states} states, γ = {self.gamma:g}>"


class SimulatedWorld(World):
    """A world with no table: a subclass writes `begin` and `step`. It cannot be solved."""

    has_table = False
    max_outcomes = 4  # where a learned model starts; it grows as it needs to

    def __init__(
        self,
        states: Sequence[State],
        actions: Sequence[Any],
        exits: Mapping[Any, float],
        gamma: float,
        why: str,
    ) -> None:
        self._name(states, actions, exits)
        self.why, self._gamma = why, discount(gamma)

    def _discount(self, gamma: float) -> None:
        self._gamma = gamma

    def __getattr__(self, name: str) -> NoReturn:
        if name in ("model", "starts"):
            raise ValueError(
                f"This world has no exact answer to offer, because {self.why}. You can still "
                "train on it, and look at runs.returns."
            )
        raise AttributeError(name)

    def require_start(self) -> None:
        """It chooses its own starts."""


def discount(gamma: float) -> float:
    return number("The discount γ (gamma)", gamma, 0, 1)


def _listed(states: Any) -> list[Any]:
    if isinstance(states, Iterable) and not isinstance(states, str):
        return list(states)
    return [] if states is None else [states]


def _starts(start: Any) -> dict[State, float]:
    if isinstance(start, Mapping):
        chances = distribution(list(start.values()), "of the starts")
        return {state: p for state, p in zip(start, chances, strict=True) if p > 0}
    if start is None:
        return {}
    several = isinstance(start, range) or not isinstance(start, Hashable)  # a tuple is one state
    return dict.fromkeys(start if several else [start], 1)


def _exits(rows: Rows, given: Any, implied: list[State]) -> dict[State, Any]:
    if not isinstance(given, Mapping):
        named = {*rows, *(outcome.next_state for *_, outcome in transitions(rows))}
        one = isinstance(given, Hashable) and given in named  # (4, 3) may be one exit, or two
        given = dict.fromkeys([given] if one else _listed(given), 0)
        if strays := [state for state in given if state not in named]:
            raise ValueError(f"The exit {strays[0]!r} is nowhere in the table.")
    for state in given.keys() - implied:
        if any(outcome.reward for row in rows.get(state, {}).values() for outcome in row):
            raise ValueError(f"{state!r} is an exit, so nothing follows it: remove its actions.")
    return dict.fromkeys(implied, 0) | dict(given)


def _unsigned(s: int) -> int:
    """The same number. Seeing that it is not negative, LLVM drops the handling of such indices."""
    return int(s) & 0xFFFFFFFF
