"""The same features for states that are vectors, worked out afresh at each step."""

import math
from itertools import combinations_with_replacement
from typing import Any

import numpy as np

from rlteach.algorithms.features import Coordinates, Polynomials, Tiles
from rlteach.arrays import Floats, Ints
from rlteach.validation import fits_in_memory
from rlteach.worlds.feature_table import Features, FeatureTable, checked_features
from rlteach.worlds.vectors import VectorWorld
from rlteach.worlds.world import World

BYTES_PER_WEIGHT = 41  # with its count and its trace


class VectorFeatures(FeatureTable):
    """Features from a function of the vector, which is called at every step."""

    given: Any

    def __init__(self, world: VectorWorld, given: Any) -> None:
        self.world, self.given = world, given
        self.centre, self.spread = world.centre, world.spread
        self.n_features = self.prepare()
        # A default step size is judged from these.
        self.amount = np.array([self.of(self.centre + k * self.spread)[1] for k in (-1, 0, 1)])

    def prepare(self) -> int:
        """Make what `of` needs, and say how many features there are."""
        return len(checked_features(self.given, self.centre.copy()))

    def of(self, s: Any) -> tuple[Ints, Floats]:
        amounts = np.array([float(x) for x in self.given(s)])
        if len(amounts) != self.n_features:
            raise ValueError(f"Every state needs {self.n_features} features, as the first had.")
        return np.arange(len(amounts)), amounts

    def row(self, s: Any) -> int:
        return 0

    def __getitem__(self, state: Any) -> Floats:
        return np.bincount(*self.of(np.array(state, dtype=float)), self.n_features).astype(float)

    def require_room(self, n_features: int) -> int:
        size = BYTES_PER_WEIGHT * self.world.n_actions * min(n_features, 10**30)
        fits_in_memory("These features", size, "Use fewer of them.")
        return n_features


class VectorCoordinates(VectorFeatures):
    def prepare(self) -> int:
        return 1 + len(self.centre)

    def of(self, s: Any) -> tuple[Ints, Floats]:
        amounts = np.ones(self.n_features)
        amounts[1:] = s
        return np.arange(self.n_features), amounts


class VectorPolynomials(VectorFeatures):
    def prepare(self) -> int:
        n, degree = len(self.centre), int(self.given.degree)
        self.require_room(math.comb(n + degree, degree) * (1 + degree))
        self.terms = np.array(list(combinations_with_replacement(range(n + 1), degree)), np.int64)
        return len(self.terms)

    def of(self, s: Any) -> tuple[Ints, Floats]:
        factors, amounts = np.ones(len(s) + 1), np.ones(self.n_features)
        factors[1:] = (s - self.centre) / self.spread
        for i in range(self.n_features):
            for k in self.terms[i]:
                amounts[i] *= factors[k]
        return np.arange(self.n_features), amounts


class VectorTiles(VectorFeatures):
    def prepare(self) -> int:
        self.tiles, self.tilings = int(self.given.tiles), int(self.given.tilings)
        return self.require_room(self.tilings * (self.tiles + 1) ** len(self.centre))

    def of(self, s: Any) -> tuple[Ints, Floats]:
        which = np.arange(self.tilings)
        for axis in range(len(s)):
            fraction = ((s[axis] - self.centre[axis]) / self.spread[axis] + 1) / 2
            along = min(max(fraction, 0.0), 1.0) * self.tiles  # beyond the edge is the edge
            for k in range(self.tilings):
                shift = k * (2 * axis + 1) % self.tilings / self.tilings
                which[k] = which[k] * (self.tiles + 1) + int(along + shift)
        return which, np.ones(self.tilings)


KINDS = {Coordinates: VectorCoordinates, Polynomials: VectorPolynomials, Tiles: VectorTiles}


def features_in(world: World, features: Any) -> FeatureTable:
    """Numbered states have their features tabulated before training, and vectors cannot."""
    if not isinstance(world, VectorWorld):
        return FeatureTable(world, features)
    given = features.given if isinstance(features, FeatureTable) else features
    if isinstance(given, Features) and type(given) not in KINDS:
        world.require_numbered_states()
    return KINDS.get(type(given), VectorFeatures)(world, given)
