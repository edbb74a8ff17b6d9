"""Features: numbers that describe a state, so that what is learned in one carries over to others.

They are worked out once for every state. So a learner's own function, in any Python, is as quick
to train with as the ready-made ones.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from rlteach.arrays import Floats, Ints
from rlteach.validation import fits_in_memory, whole
from rlteach.worlds.world import World

Sparse = tuple[Ints, Floats]  # for each state, which features are on, and their values


class Features:
    """The ready-made kinds. `of` describes the states that are not exits."""

    def of(self, world: World) -> Sparse:
        raise NotImplementedError


@dataclass(frozen=True)
class OneHot(Features):
    """One feature for each state. This is a table again.

    >>> import rlteach as rl
    >>> FeatureTable(rl.random_walk(3), OneHot())["B"].tolist()
    [0.0, 1.0, 0.0]
    """

    def of(self, world: World) -> Sparse:
        which = np.arange(np.count_nonzero(~world.is_exit))[:, None]
        return which, np.ones(which.shape)


@dataclass(frozen=True)
class Coordinates(Features):
    """1, x and y, which make a plane.

    >>> import rlteach as rl
    >>> FeatureTable(rl.four_by_three(), Coordinates())[3, 2].tolist()
    [1.0, 3.0, 2.0]
    """

    def of(self, world: World) -> Sparse:
        places = _places(world)
        return _dense(np.column_stack([np.ones(len(places)), places]))


@dataclass(frozen=True)
class Polynomials(Features):
    """Every product of at most `degree` coordinates, each scaled to lie between −1 and 1.

    >>> import rlteach as rl
    >>> FeatureTable(rl.random_walk(2), Polynomials(2))["A"].tolist()
    [1.0, -0.5, 0.25]
    """

    degree: int = 2

    def __post_init__(self) -> None:
        whole("The degree", self.degree, 0, 12)

    def of(self, world: World) -> Sparse:
        scaled = 2 * _fractions(world) - 1
        factors = np.column_stack([np.ones(len(scaled)), scaled]).T
        _require_room(world, (int(self.degree) + 1) ** (len(factors) - 1))
        terms = combinations_with_replacement(range(len(factors)), int(self.degree))
        return _dense(np.transpose([factors[list(term)].prod(axis=0) for term in terms]))


@dataclass(frozen=True)
class Tiles(Features):
    """Tile coding: `tilings` grids, each `tiles` across and shifted by a part of a tile.

    >>> import rlteach as rl
    >>> float(FeatureTable(rl.open_grid(), Tiles(tiles=2, tilings=4))[3, 3].sum())
    4.0
    """

    tiles: int = 8
    tilings: int = 8

    def __post_init__(self) -> None:
        whole("The number of tiles across", self.tiles, 1, 1000)
        whole("The number of tilings", self.tilings, 1, 1000)

    def of(self, world: World) -> Sparse:
        fractions, tilings = _fractions(world), int(self.tilings)
        _require_room(world, tilings * (fractions.shape[1] + 2))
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
    >>> FeatureTable(rl.random_walk(4), Aggregation(2))["B"].tolist()
    [1.0, 0.0]
    """
    return Tiles(blocks, tilings=1)


FeaturesLike = Features | Callable[[Any], Any]


class FeatureTable:
    """Some features of every state of a world. `table[state]` is that state's f(s).

    Zeros are left out: feature `which[s, k]` has the value `amount[s, k]`, for k < `n_on[s]`.

    >>> import rlteach as rl
    >>> FeatureTable(rl.four_by_three(), lambda state: [1, sum(state)])[3, 2].tolist()
    [1.0, 5.0]
    """

    def __init__(self, world: World, rule: "FeaturesLike | FeatureTable") -> None:
        self.world = world
        self.rule: FeaturesLike = rule.rule if isinstance(rule, FeatureTable) else rule
        if type(self.rule).__module__ == __name__:
            self.which, self.amount, self.n_on = _kept(world, self.rule)
        else:  # a learner's function may read a global that has changed since last time
            self.which, self.amount, self.n_on = _packed(world, self.rule)
        self.n_features = int(self.which.max()) + 1

    def __getitem__(self, state: Any) -> Floats:
        s = self.world.index(state)
        return np.bincount(self.which[s], self.amount[s], self.n_features).astype(float)

    def weights(self, theta: Any) -> Floats:
        """A weight for each feature, from one number or from a list."""
        given = [theta] * self.n_features if np.ndim(theta) == 0 else theta
        weights = np.array(given)
        if weights.dtype.kind not in "iuf" or not np.isfinite(weights).all():
            raise ValueError(f"theta must be finite numbers, but it is {theta!r}.")
        if weights.shape != (self.n_features,):
            raise ValueError(f"theta has {weights.size} weights for {self.n_features} features.")
        return weights.astype(float)

    def __deepcopy__(self, memo: object) -> "FeatureTable":
        return self  # it never changes


def require_features(features: object) -> Any:
    if isinstance(features, type) or features is Aggregation:
        name = getattr(features, "__name__", "")
        raise TypeError(f"Add brackets to make the features: features={name}().")
    if not (isinstance(features, Features | FeatureTable) or callable(features)):
        raise TypeError(
            "features takes a kind, such as rl.Tiles(), or a function from a state to a list of "
            f"numbers. This is {features!r}."
        )
    return features


def _packed(world: World, rule: FeaturesLike) -> tuple[Ints, Floats, Ints]:
    rule = require_features(rule)
    found = rule.of(world) if isinstance(rule, Features) else _dense(_called(world, rule))
    zeros_last = np.argsort(found[1] == 0, axis=1, kind="stable")
    which, amount = (np.zeros((world.n_states, x.shape[1]), x.dtype) for x in found)
    which[~world.is_exit], amount[~world.is_exit] = (
        np.take_along_axis(x, zeros_last, axis=1) for x in found
    )
    return which.astype(np.int64), amount.astype(float), np.count_nonzero(amount, axis=1)


_kept = lru_cache(maxsize=8)(_packed)


def _called(world: World, function: Callable[[Any], Any]) -> Floats:
    rows: list[Floats] = []
    for state in _inner_states(world):
        given = function(state)
        row = np.atleast_1d(np.asarray(given if np.ndim(given) else _listed(given)))
        if (
            row.ndim > 1
            or row.dtype.kind not in "biuf"
            or not (row.size and np.isfinite(row).all())
        ):
            raise ValueError(
                f"The features of {state!r} must be a list of finite numbers, not {given!r}."
            )
        if not rows:
            _require_room(world, 2 * len(row))
        elif len(row) != len(rows[0]):
            raise ValueError(
                f"{state!r} has {len(row)} features, but the states before it have {len(rows[0])}."
            )
        rows.append(row)
    return np.array(rows, dtype=float)


def _listed(given: Any) -> Any:
    """A generator gives its numbers, and anything else is left for the caller to judge."""
    return list(given) if hasattr(given, "__next__") else given


def _dense(amount: Floats) -> Sparse:
    return np.broadcast_to(np.arange(amount.shape[1]), amount.shape), amount


def _renumbered(tile: Any) -> Ints:
    """Tiles that hold no state get no weight."""
    return np.unique(tile, return_inverse=True)[1].reshape(tile.shape)


def _inner_states(world: World) -> list[Any]:
    return [
        state for state, is_exit in zip(world.states, world.is_exit, strict=True) if not is_exit
    ]


def _places(world: World) -> Floats:
    states = _inner_states(world)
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


def _require_room(world: World, width: int) -> None:
    fits_in_memory("These features", 32 * world.n_states * width, "Use fewer of them.")
