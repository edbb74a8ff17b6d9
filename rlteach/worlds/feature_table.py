"""The features of every state of a world, worked out before training.

So a learner's own function, in any Python, is as quick to train with as the ready-made ones.
"""

from collections.abc import Callable
from functools import lru_cache
from types import FunctionType
from typing import Any

import numpy as np

from rlteach.arrays import Floats, Ints
from rlteach.validation import fits_in_memory
from rlteach.worlds.model import freeze
from rlteach.worlds.world import World

Sparse = tuple[Ints, Floats]  # for each state, which features are on, and their values


class Features:
    """The ready-made kinds. `tabulate` describes the states that are not exits."""

    def tabulate(self, world: World) -> Sparse:
        raise NotImplementedError


FeaturesLike = Features | Callable[[Any], Any]


class FeatureTable:
    """Some features of every state of a world. `table[state]` is that state's f(s).

    Zeros are left out: feature `which[s, k]` has the value `amount[s, k]`, for k < `n_on[s]`.

    >>> import rlteach as rl
    >>> rl.FeatureTable(rl.four_by_three(), lambda state: [1, sum(state)])[3, 2].tolist()
    [1.0, 5.0]
    """

    def __init__(self, world: World, rule: "FeaturesLike | FeatureTable") -> None:
        self.world = world
        self.given: FeaturesLike = rule.given if isinstance(rule, FeatureTable) else rule
        if type(self.given).__module__.startswith("rlteach."):
            self.which, self.amount, self.n_on = _kept(world, self.given)
        else:  # a learner's function may read a global that has changed since last time
            self.which, self.amount, self.n_on = _packed(world, self.given)
        self.n_features = int(self.which.max()) + 1

    def of(self, s: int) -> tuple[Ints, Floats]:
        """The features i that are not zero in state number `s`, and their values fᵢ(s)."""
        return self.which[s, : self.n_on[s]], self.amount[s, : self.n_on[s]]

    def row(self, s: int) -> int:
        """Where an agent counts its choices in `s`. Vectors never recur, so they share one row."""
        return s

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
    if isinstance(features, type) or (
        getattr(features, "__module__", "") == "rlteach.algorithms.features"
        and isinstance(features, FunctionType)
    ):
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
    found = rule.tabulate(world) if isinstance(rule, Features) else dense(_called(world, rule))
    zeros_last = np.argsort(found[1] == 0, axis=1, kind="stable")
    which, amount = (np.zeros((world.n_states, x.shape[1]), x.dtype) for x in found)
    which[~world.is_exit], amount[~world.is_exit] = (
        np.take_along_axis(x, zeros_last, axis=1) for x in found
    )
    packed = which.astype(np.int64), amount.astype(float), np.count_nonzero(amount, axis=1)
    freeze(*packed)
    return packed


_kept = lru_cache(maxsize=8)(_packed)


def _called(world: World, function: Callable[[Any], Any]) -> Floats:
    rows: list[Floats] = []
    for state in inner_states(world):
        row = checked_features(function, state)
        if not rows:
            require_room(world, 2 * len(row))
        elif len(row) != len(rows[0]):
            raise ValueError(
                f"{state!r} has {len(row)} features, but the states before it have {len(rows[0])}."
            )
        rows.append(row)
    return np.array(rows, dtype=float)


def checked_features(function: Callable[[Any], Any], state: Any) -> Floats:
    given = function(state)
    row = np.atleast_1d(np.asarray(given if np.ndim(given) else _listed(given)))
    if row.ndim > 1 or row.dtype.kind not in "biuf" or not (row.size and np.isfinite(row).all()):
        raise ValueError(
            f"The features of {state!r} must be a list of finite numbers, not {given!r}."
        )
    return row


def _listed(given: Any) -> Any:
    """A generator gives its numbers, and anything else is left for the caller to judge."""
    return list(given) if hasattr(given, "__next__") else given


def dense(amount: Floats) -> Sparse:
    return np.broadcast_to(np.arange(amount.shape[1]), amount.shape), amount


def inner_states(world: World) -> list[Any]:
    return [state for state in world.states if state not in world.exits]


def require_room(world: World, width: int) -> None:
    fits_in_memory("These features", 32 * world.n_states * width, "Use fewer of them.")
