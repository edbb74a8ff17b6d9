"""What is laid over a world's picture, whatever kind of picture that is."""

import copy
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from typing import Any

import numpy as np

from rlteach.algorithms.learned_model import LearnedModel
from rlteach.arrays import Floats
from rlteach.display.pictures.theme import signed
from rlteach.exact.solvers import Solution
from rlteach.worlds.policies import Policy, PolicyLike
from rlteach.worlds.tables import Utilities
from rlteach.worlds.trials import Trial
from rlteach.worlds.world import State, World

Path = Trial | Iterable[State]


class Overlay:
    """The arguments of `Grid`, with states as numbers. `given` names those that were given."""

    def __init__(
        self,
        world: World,
        utilities: Mapping[Any, float] | Solution | None,
        policy: PolicyLike,
        Q: Floats | None,
        model: LearnedModel | None,
        path: Path | Mapping[str, Path],
        highlight: Iterable[State],
        visible: Collection[State] | None,
        relative: bool,
    ) -> None:
        if not isinstance(world, World):
            raise TypeError("Grid takes the world first, as in rl.Grid(world, utilities, policy).")
        if isinstance(utilities, Solution):
            policy, utilities = utilities.policy if policy is None else policy, utilities.utilities
        if Q is not None and np.shape(Q) != world.available.shape:
            raise ValueError(
                f"Q must be states × actions, {world.available.shape}, not {np.shape(Q)}."
            )
        self.world, self.relative, self.model = world, relative, copy.deepcopy(model)
        self.values = None if utilities is None else _values(world, utilities)
        self.Q = None if Q is None else np.where(world.available, Q, 0.0)
        self.policy = None if policy is None else Policy(world, policy)
        self.paths = {
            name: [world.index(s) for s in (way.states if isinstance(way, Trial) else way)]
            for name, way in (path if isinstance(path, Mapping) else {"": path}).items()
        }
        self.highlight = [world.index(state) for state in highlight]
        self.marked = self.highlight + [s for states in self.paths.values() for s in states]
        self.seen = np.full(world.n_states, visible is None)
        self.seen[[world.index(state) for state in visible or ()]] = True
        parts: dict[str, Any] = {"utilities": utilities, "policy": policy, "Q": Q, "model": model}
        parts |= {"visible": visible, "marks": self.marked or None}
        self.given = {name for name, part in parts.items() if part is not None}

    @property
    def scale(self) -> float:
        shown = [self.world.payoff, *(x for x in (self.values, self.Q) if x is not None)]
        sizes = np.abs(np.concatenate([np.ravel(x) for x in shown]))
        return float(sizes[np.isfinite(sizes)].max()) or 1.0

    def shades(self) -> Floats:
        """How good each state is, from −1 to 1."""
        is_exit = self.world.is_exit
        values = np.where(is_exit, self.world.payoff, 0 if self.values is None else self.values)
        shades = values / self.scale
        if self.relative and np.isfinite(floor := values[~is_exit]).all():
            shades[~is_exit] = (floor - floor.min()) / (np.ptp(floor) or 1)
        return shades

    def value(self, s: int, digits: int = 4) -> str:
        if self.world.is_exit[s]:
            return signed(self.world.payoff[s])
        known = self.values is not None and not np.isnan(self.values[s])
        return signed(self.values[s], f".{digits}g") if known and self.values is not None else ""

    def choice(self, s: int) -> str:
        chances = zip(self.world.actions, self.policy.table[s], strict=True) if self.policy else ()
        return ", ".join(f"{a} ({p:.0%})".removesuffix(" (100%)") for a, p in chances if p >= 0.005)

    def about(self, s: int) -> str:
        if self.world.is_exit[s]:
            return f"{self.world.states[s]}: an exit that pays {self.value(s)}"
        facts = ", ".join(filter(None, [self.value(s), self.choice(s)]))
        return f"{self.world.states[s]}: {facts}".removesuffix(": ")

    def actions(self, s: int) -> list[int]:
        return [] if self.world.is_exit[s] else np.flatnonzero(self.world.available[s]).tolist()

    def outcomes(self, s: int, a: int) -> list[tuple[int, str]]:
        """Each next state with its probability and reward: as learned, if there is a model."""
        world, chances = self.world, defaultdict[tuple[int, str], float](float)
        model = self.model or world.model
        for k in np.flatnonzero(model.probability[s, a]):
            after = int(model.next_state[s, a, k])
            pays = signed(world.shown_reward(model.reward[s, a, k], after), "+.3g")
            if self.model is None and world.noisy and world.noise[s, a, k]:
                pays += f" ± {world.noise[s, a, k]:.3g}"
            ends = model.ended[s, a, k] and not world.is_exit[after]
            chances[after, pays + ", ends" * bool(ends)] += model.probability[s, a, k]
        return [(after, f"{100 * p:.3g}%, {pays}") for (after, pays), p in chances.items()]

    def routes(self) -> list[str]:
        """The paths in words."""
        return [
            f"{name or 'path'}: {' → '.join(str(self.world.states[s]) for s in states)}"
            for name, states in self.paths.items()
            if states
        ]


def _values(world: World, utilities: Mapping[Any, float]) -> Floats:
    """An array in which NaN means "leave blank", and infinity "diverged"."""
    values = np.where(world.is_exit, world.payoff, np.nan)
    if isinstance(utilities, Utilities) and utilities.world is world:
        known, given = np.arange(world.n_states), utilities.array
    else:
        known = np.array([world.index(state) for state in utilities], dtype=int)
        given = np.array(list(utilities.values()), dtype=float)
    values[known] = np.where(np.isnan(given), np.inf, given)
    return values
