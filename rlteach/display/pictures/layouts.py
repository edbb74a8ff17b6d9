"""Where each state goes on a grid, and which way each action points, for worlds that have a map."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from numbers import Integral
from typing import Any

import numpy as np

from rlteach.arrays import Floats, Ints
from rlteach.display.pictures import theme
from rlteach.display.pictures.overlay import Overlay
from rlteach.worlds.grid import MOVES, GridWorld
from rlteach.worlds.map_text import MAX_CELLS
from rlteach.worlds.world import World

Cell = tuple[int, int]
Move = Cell | str  # a direction, or a word to write instead
LONGEST_ROW = 30
UP, RIGHT, DOWN, LEFT = MOVES.values()


@dataclass
class Layout:
    """Cells count from (1, 1) at the bottom left. A state that is not drawn is at (0, 0)."""

    xy: Ints
    moves: Sequence[Move]
    blocks: Mapping[str, tuple[int, int, int]]  # side by side: title -> first column, width, height
    ticks: tuple[Mapping[int, Any], Mapping[int, Any]] = ({}, {})
    axes: tuple[str, str] = ("", "")
    tints: Mapping[Cell, str] = field(default_factory=dict)
    letters: Mapping[Cell, str] = field(default_factory=dict)  # in place of an exit's payoff
    notes: Mapping[Cell, str] = field(default_factory=dict)  # small, in a corner
    fences: Sequence[Cell] = ()  # the cells with a wall on their right

    @property
    def shape(self) -> Cell:
        blocks = self.blocks.values()
        return max(x + width - 1 for x, width, _ in blocks), max(height for *_, height in blocks)


def layout_of(overlay: Overlay) -> Layout | None:
    world = overlay.world
    if isinstance(world, GridWorld):
        return _map(world)
    famous = {"FrozenLake": _lake, "CliffWalking": _cliff, "Taxi": _taxi, "Blackjack": _blackjack}
    if world.name in famous:
        return famous[world.name](overlay)
    if world.cells and world.n_states <= LONGEST_ROW:
        names = {x: state for state, (x, _) in world.cells.items()}
        moves = list(map(str, world.actions))
        return Layout(_xy(world, world.cells), moves, {"": (1, len(names), 1)}, (names, {}))
    return _coordinates(world)


def _xy(world: World, cells: Mapping[Any, Cell]) -> Ints:
    return np.array([cells.get(state, (0, 0)) for state in world.states])


def _numbered(first: int, count: int) -> dict[int, int]:
    return dict(enumerate(range(first, first + count), 1))


def _map(world: GridWorld) -> Layout:
    xy = np.array(world.states)
    xy[[world.index(at) for at in world.closed]] = 0
    return Layout(
        xy,
        list(MOVES.values()),
        {"": (1, world.width, world.height)},
        (_numbered(1, world.width), _numbered(1, world.height)),
        tints=dict.fromkeys(world.cliffs, theme.CLIFF),
        notes={at: theme.signed(reward) for at, reward in world.rewards.items()},
    )


def _coordinates(world: World) -> Layout | None:
    pairs = [
        x
        for x in world.states
        if isinstance(x, tuple) and len(x) == 2 and all(isinstance(z, Integral) for z in x)
    ]
    if {*world.states} - {*pairs, *world.exits}:
        return None
    low, (width, height) = np.min(pairs, axis=0), np.ptp(np.array(pairs, float), axis=0) + 1
    if width * height > min(MAX_CELLS, 10 * len(pairs)):
        return None
    xy = _xy(world, {at: (at[0] - low[0] + 1, at[1] - low[1] + 1) for at in pairs})
    ticks = _numbered(low[0], int(width)), _numbered(low[1], int(height))
    return Layout(xy, _moves(world, xy), {"": (1, int(width), int(height))}, ticks)


def _moves(world: World, xy: Ints) -> list[Move]:
    """Which way each action really leads, whatever it is called. Failing that, their names."""
    names: list[Move] = list(map(str, world.actions))
    if not world.has_table:
        return names
    after, taken = xy[world.model.next_state], world.model.n_outcomes > 0
    chances = world.model.probability * after.any(axis=3)
    steps = np.einsum("sak,sakd->sad", chances, after - xy[:, None, None])
    # A wind pushes every action alike, so what is left without it is the action's own.
    drift = steps.sum(axis=1) / np.maximum(taken.sum(axis=1), 1)[:, None]
    moves = names.copy()
    for a in range(world.n_actions):
        own = steps[taken[:, a], a]
        ways = Counter(filter(any, map(_way, own))).most_common()
        if ways and ways[0][1] > 0.7 * sum(count for _, count in ways):
            moves[a] = ways[0][0]
        elif ways and np.hypot(*(pull := (own - drift[taken[:, a]]).mean(axis=0))) > 0.3:
            moves[a] = _way(pull)
    return moves if len(set(moves)) == len(moves) else names


def _way(step: Floats) -> Cell:
    """The nearest of the eight directions, or (0, 0)."""
    x, y = (np.sign(step) * (np.abs(step) > 0.41 * np.abs(step).max() + 1e-9)).astype(int).tolist()
    return x, y


def _lake(overlay: Overlay) -> Layout:
    world = overlay.world
    kinds = dict(zip(world.cells.values(), world.original.desc.astype(str).flat, strict=True))
    return Layout(
        _xy(world, world.cells),
        [LEFT, DOWN, RIGHT, UP],
        {"": (1, world.original.ncol, world.original.nrow)},
        tints={at: theme.RULE for at, kind in kinds.items() if kind == "H"},
        letters={at: {"H": "hole", "G": "goal"}[x] for at, x in kinds.items() if x in "HG"},
    )


def _cliff(overlay: Overlay) -> Layout:
    edge = [(x, 1) for x in range(2, 12)]
    cells = {state: at for state, at in overlay.world.cells.items() if at not in edge}
    look: Any = {"tints": dict.fromkeys(edge, theme.CLIFF), "letters": {(12, 1): "goal"}}
    return Layout(_xy(overlay.world, cells), [UP, RIGHT, DOWN, LEFT], {"": (1, 12, 4)}, **look)


def _taxi(overlay: Overlay) -> Layout:
    """One errand: that of the first marked state, or else from R to G."""
    taxi, stops, aboard = overlay.world.original, "RGYB", 4
    *_, waiting, goal = taxi.decode(overlay.marked[0]) if overlay.marked else (0, 1)
    waiting = (goal + 1) % 4 if waiting in (aboard, goal) else waiting
    cells = {
        taxi.encode(row, column, passenger, goal): (left + column, 5 - row)
        for left, passenger in ((1, waiting), (7, aboard))
        for row, column in np.ndindex(5, 5)
    }
    fences = np.argwhere(taxi.desc[1:-1, 2:-1:2] == b"|").tolist()
    return Layout(
        _xy(overlay.world, cells),
        [DOWN, UP, RIGHT, LEFT, "pick", "drop"],
        {f"fetching from {stops[waiting]}": (1, 5, 5), f"carrying to {stops[goal]}": (7, 5, 5)},
        notes={
            (left + column, 5 - row): stop
            for left in (1, 7)
            for (row, column), stop in zip(taxi.locs, stops, strict=True)
        },
        fences=[(left + column, 5 - row) for left in (1, 7) for row, column in fences],
    )


def _blackjack(overlay: Overlay) -> Layout:
    """Sutton and Barto's charts, which leave out totals under 12: no card can bust those."""
    cells = {
        (total, shown, ace): (shown + (0 if ace else 11), total - 11)
        for total in range(12, 22)
        for shown in range(1, 11)
        for ace in (True, False)
    }
    cards = {left + card: "A" if card == 1 else card for left in (0, 11) for card in range(1, 11)}
    return Layout(
        _xy(overlay.world, cells),
        ["stick", "hit"],
        {"usable ace": (1, 10, 10), "no usable ace": (12, 10, 10)},
        (cards, _numbered(12, 10)),
        ("the dealer's card", "your total"),
    )
