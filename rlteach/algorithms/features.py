"""Features: numbers that describe a state, so that what is learned in one carries over to others.

Each kind makes a table with a row for every state that is not an exit: which features are on there,
and their values.
"""

from dataclasses import dataclass
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from rlteach.arrays import Floats, Ints
from rlteach.validation import whole
from rlteach.worlds.feature_table import Features, Sparse, dense, inner_states, require_room
from rlteach.worlds.world import World


@dataclass(frozen=True)
class OneHot(Features):
    """One feature for each state. This is a table again.

    >>> import rlteach as rl
    >>> rl.FeatureTable(rl.random_walk(3), OneHot())["B"].tolist()
    [0.0, 1.0, 0.0]
    """

    def tabulate(self, world: World) -> Sparse:
        which = np.arange(np.count_nonzero(~world.is_exit))[:, None]
        return which, np.ones(which.shape)


@dataclass(frozen=True)
class Coordinates(Features):
    """1, x and y, which make a plane.

    >>> import rlteach as rl
    >>> rl.FeatureTable(rl.four_by_three(), Coordinates())[3, 2].tolist()
    [1.0, 3.0, 2.0]
    """

    def tabulate(self, world: World) -> Sparse:
        places = _places(world)
        return dense(np.column_stack([np.ones(len(places)), places]))


@dataclass(frozen=True)
class Polynomials(Features):
    """Every product of at most `degree` coordinates, each scaled to lie between −1 and 1.

    >>> import rlteach as rl
    >>> rl.FeatureTable(rl.random_walk(2), Polynomials(2))["A"].tolist()
    [1.0, -0.5, 0.25]
    """

    degree: int = 2

    def __post_init__(self) -> None:
        whole("The degree", self.degree, 0, 12)

    def tabulate(self, world: World) -> Sparse:
        scaled = 2 * _fractions(world) - 1
        factors = np.column_stack([np.ones(len(scaled)), scaled]).T
        require_room(world, (int(self.degree) + 1) ** (len(factors) - 1))
        terms = combinations_with_replacement(range(len(factors)), int(self.degree))
        return dense(np.transpose([factors[list(term)].prod(axis=0) for term in terms]))


@dataclass(frozen=True)
class Tiles(Features):
    """Tile coding: `tilings` grids, each `tiles` across and shifted by a part of a tile.

    >>> import rlteach as rl
    >>> float(rl.FeatureTable(rl.open_grid(), Tiles(tiles=2, tilings=4))[3, 3].sum())
    4.0
    """

    tiles: int = 8
    tilings: int = 8

    def __post_init__(self) -> None:
        whole("The number of tiles across", self.tiles, 1, 1000)
        whole("The number of tilings", self.tilings, 1, 1000)

    def tabulate(self, world: World) -> Sparse:
        fractions, tilings = _fractions(world), int(self.tilings)
        require_room(world, tilings * (fractions.shape[1] + 2))
        # For each state and tiling, the tile's number is built up like digits, one for each axis.
        tile = np.arange(tilings)
        for axis, along in enumerate(fractions.T):
            # Shifts in the ratio 1 : 3 : 5 keep the tiles' corners off the diagonals.
            shift = np.arange(tilings) * (2 * axis + 1) % tilings / tilings
            tile = _renumbered(
                tile * (self.tiles + 1) + np.floor(along[:, None] * self.tiles + shift)
            )
        return tile, np.ones(tile.shape)


def Aggregation(blocks: int = 3) -> Tiles:
    """State aggregation: one grid, `blocks` across, whose states share a single weight.

    >>> import rlteach as rl
    >>> rl.FeatureTable(rl.random_walk(4), Aggregation(2))["B"].tolist()
    [1.0, 0.0]
    """
    return Tiles(blocks, tilings=1)


def _renumbered(tile: Any) -> Ints:
    """Tiles that hold no state get no weight."""
    return np.unique(tile, return_inverse=True)[1].reshape(tile.shape)


def _places(world: World) -> Floats:
    """A tuple is its own coordinates. Any other state has the x at which it is drawn, or itself."""
    states = inner_states(world)
    try:
        places = [x if isinstance(x, tuple) else world.cells.get(x, (x,))[:1] for x in states]
        return np.array(places, dtype=float)
    except (TypeError, ValueError):
        raise ValueError(
            f"These features need coordinates, and states such as {states[0]!r} have none. Use "
            "rl.OneHot(), or a function of your own."
        ) from None


def _fractions(world: World) -> Floats:
    """Each coordinate from 0 to 1, with every state in the middle of its own cell."""
    places = _places(world)
    cell = np.array([min(np.diff(np.unique(axis)), default=1) for axis in places.T])
    return np.asarray((places - places.min(axis=0) + cell / 2) / (np.ptp(places, axis=0) + cell))
