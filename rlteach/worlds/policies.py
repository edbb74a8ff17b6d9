"""Policies, in each of the ways that people write them."""

from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from typing import Any, Self

import numpy as np

from rlteach.arrays import Floats, Ints
from rlteach.worlds.grid import ARROWS, MOVES, GridWorld
from rlteach.worlds.map_text import split_cells, where
from rlteach.worlds.tables import NoSuchState, StateTable
from rlteach.worlds.transitions import distribution
from rlteach.worlds.world import State, World

PolicyLike = Mapping[Any, Any] | Callable[[Any], Any] | Sequence[Any] | int | None

_DRAWN = ARROWS | dict(zip("^>V<", MOVES, strict=True)) | dict(zip("URDL", MOVES, strict=True))


class Policy(StateTable[Any]):
    """What to do in each state: an action, or a dict of probabilities for the actions.

    Give a dict or a function of the state, one action to take everywhere, or a map of arrows.

    >>> import rlteach as rl
    >>> world = rl.GridWorld("S . +1")
    >>> Policy(world, "> > +1") == Policy(world, "right") == {(1, 1): "right", (2, 1): "right"}
    True
    """

    def __init__(self, world: World, choices: PolicyLike | Floats) -> None:
        self.world = world
        # table[s, a] is the probability of action a in state s.
        self.table: Floats = _table(world, choices) * ~world.is_exit[:, None]
        if len(stray := np.argwhere((self.table > 0) & ~world.available)):
            s, a = stray[0]
            raise ValueError(f"{world.states[s]!r} does not offer the action {world.actions[a]!r}.")
        self.table.flags.writeable = False

    @classmethod
    def from_numbers(cls, world: World, actions: Ints) -> Self:
        return cls(world, np.eye(world.n_actions)[actions])

    def __getitem__(self, state: State) -> Any:
        row = zip(self.world.actions, self.table[self._index(state)].tolist(), strict=True)
        chances = {action: p for action, p in row if p > 0}
        if not chances:
            raise NoSuchState(f"{state!r} is an exit, so there is no action to take there.")
        return chances if len(chances) > 1 else next(iter(chances))

    def __iter__(self) -> Iterator[Any]:
        return (state for state in self.world.states if state not in self.world.exits)

    def __len__(self) -> int:
        return self.world.n_states - len(self.world.exits)

    def route(self, start: State = None) -> list[Any]:
        """The states on the likeliest way from `start`, up to the end or the first repeat.

        By default it begins at the likeliest start. It waits out steps that go nowhere.
        """
        world, model = self.world, self.world.model
        if start is None:
            world.require_start()
        s = world.starts[world.start_chances.argmax()] if start is None else world.index(start)
        visited, ended = {s: None}, world.is_exit[s]
        while not ended:
            a = self.table[s].argmax()
            chances = model.probability[s, a] * (model.next_state[s, a] != s)
            k = chances.argmax() if chances.any() else model.probability[s, a].argmax()
            s, ended = model.next_state[s, a, k], model.ended[s, a, k]
            if s in visited:
                break
            visited[s] = None
        return [self.world.states[s] for s in visited]

    def __or__(self, changes: Mapping[Any, Any]) -> "Policy":
        return Policy(self.world, {**self, **changes})

    def __deepcopy__(self, memo: object) -> Self:
        return self  # it never changes


def random_policy(world: World) -> Policy:
    """The policy that takes every action on offer with the same probability.

    >>> import rlteach as rl
    >>> random_policy(rl.four_by_three())[1, 1]
    {'up': 0.25, 'right': 0.25, 'down': 0.25, 'left': 0.25}
    """
    return Policy(world, world.available / world.n_choices[:, None])


def _table(world: World, choices: PolicyLike | Floats) -> Floats:
    if isinstance(choices, np.ndarray) and choices.ndim != 1:
        return _checked_array(world, choices)
    if isinstance(choices, Policy) and _same_names(choices.world, world):
        return choices.table
    table = np.zeros((world.n_states, world.n_actions))
    for state, choice in _as_dict(world, choices).items():
        if choice is not None and state not in world.exits:
            _fill(table[world.index(state)], world, state, choice)
    gaps = [world.states[s] for s in np.flatnonzero(~table.any(axis=1) & ~world.is_exit)]
    if gaps:
        others = f" and {len(gaps) - 1} more" if len(gaps) > 1 else ""
        raise ValueError(
            f"The policy has a gap: it gives no action for {gaps[0]!r}{others}. "
            "Every state but the exits needs one."
        )
    return table


def _same_names(a: World, b: World) -> bool:
    return (a.states, a.actions, a.exits.keys()) == (b.states, b.actions, b.exits.keys())


def _checked_array(world: World, table: Floats) -> Floats:
    shape = (world.n_states, world.n_actions)
    if table.shape == shape:
        rows = table[~world.is_exit]
        if (rows >= 0).all() and (abs(rows.sum(axis=1) - 1) < 1e-6).all():
            return table.astype(float)
    raise ValueError(f"As an array, a policy has shape {shape}, and each row adds up to 1.")


def _as_dict(world: World, choices: PolicyLike | Floats) -> Mapping[Any, Any]:
    states = [state for state in world.states if state not in world.exits]
    if isinstance(choices, Mapping):
        return choices
    if callable(choices):
        return {state: choices(state) for state in states}
    if choices is None and (world.n_choices[~world.is_exit] == 1).all():
        return {state: world.actions[world.offered[world.index(state), 0]] for state in states}
    if isinstance(choices, Hashable) and choices in world.actions:
        return dict.fromkeys(states, choices)
    if isinstance(choices, list | tuple | np.ndarray) and len(choices) == world.n_states:
        return dict(zip(world.states, choices, strict=True))
    if not isinstance(choices, str):
        raise ValueError(
            "A policy is needed here: a dict from states to actions, such as "
            f"rl.solve(world).policy. This is {type(choices).__name__}."
        )
    if isinstance(world, GridWorld) and not (choices.strip().isalpha() or choices in ARROWS):
        return _read_arrows(world, choices)
    return dict.fromkeys(states, choices)


def _read_arrows(world: GridWorld, text: str) -> dict[State, str]:
    rows = split_cells(text.upper(), floors=_DRAWN)
    if (len(rows[0]), len(rows)) != (world.width, world.height):
        raise ValueError(
            f"The policy's map is {len(rows[0])}x{len(rows)}, but the world is "
            f"{world.width}x{world.height}. Give walls and exits a cell too."
        )
    choices: dict[State, str] = {}
    for x, y in set(world.states) - world.exits.keys():
        cell = rows[-y][x - 1]
        if cell not in _DRAWN:
            raise ValueError(
                f"{where(world.height + 1 - y, x)}: the policy has a gap at ({x}, {y}), because "
                f"{cell!r} is not an arrow. Use ^ > v <."
            )
        choices[x, y] = _DRAWN[cell]
    return choices


def _fill(row: Floats, world: World, state: State, choice: Any) -> None:
    chances = choice if isinstance(choice, Mapping) else {choice: 1}
    actions = [world.action_index(action) for action in chances]
    np.add.at(row, actions, distribution(list(chances.values()), f"of the policy in {state!r}"))
