"""Worlds whose states are vectors of real numbers. An agent's `s` is the vector itself."""

from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np
from numpy.typing import ArrayLike

from rlteach.arrays import Floats
from rlteach.worlds.model import freeze
from rlteach.worlds.trials import Steps
from rlteach.worlds.world import SimulatedWorld, World

NO_TABLE = (
    "A table needs discrete states, and this world's are vectors of real numbers. Use rl.DQN(), "
    "rl.Reinforce(), or features, as in rl.LinearSarsa(rl.Tiles())."
)


class VectorWorld(SimulatedWorld):
    """A subclass writes `begin` and `step`, and each returns a new array as the state.

    Each number of a state usually lies between its `low` and `high`, by which features and networks
    scale it. There is no list of states, so `n_states` is 0.
    """

    advice = ""  # how else a table could be used

    def __init__(
        self, low: ArrayLike, high: ArrayLike, actions: Sequence[Any], gamma: float = 1.0
    ) -> None:
        low, high = np.array(low, dtype=float), np.array(high, dtype=float)
        fit = low.ndim == 1 and low.size and low.shape == high.shape
        if not (fit and np.isfinite(high - low).all() and (low < high).all()):
            raise ValueError(
                "low and high must be equally long lists, with each low below its high."
            )
        super().__init__([], actions, {}, gamma, "its states are vectors of real numbers")
        self.centre, self.spread = (low + high) / 2, (high - low) / 2
        freeze(self.centre, self.spread)
        self._offer(np.ones((1, self.n_actions), dtype=np.bool_))  # one row serves every state
        del self.is_exit  # every table is made from it

    def require_action(self, s: Any, a: int) -> None:
        if a not in range(self.n_actions):
            raise ValueError("act() must return the number of an action.")

    def payoff_of(self, s: Any) -> float:
        return 0.0

    def require_numbered_states(self) -> NoReturn:
        raise ValueError(f"{NO_TABLE} {self.advice}".strip())

    def index(self, state: Any) -> NoReturn:
        self.require_numbered_states()

    def __getattr__(self, name: str) -> NoReturn:
        if name == "is_exit":
            self.require_numbered_states()
        super().__getattr__(name)

    def __repr__(self) -> str:
        size = f"states of {len(self.centre)} numbers, {self.n_actions} actions"
        return f"<{type(self).__name__}: {size}, γ = {self.gamma:g}>"


class VectorSteps(Steps):
    """The steps of an episode, with a row of `states` for each visit."""

    def __init__(self, width: int, limit: int) -> None:
        super().__init__(0, limit)
        self._states: Any = np.empty((limit + 1, width))

    def note_visit(self, t: int) -> None:
        pass

    def is_first_visit(self, t: int) -> bool:
        return True  # no vector is expected to come twice


def empty_steps(world: World, limit: int) -> Steps:
    if isinstance(world, VectorWorld):
        return VectorSteps(len(world.centre), limit)
    return Steps(world.n_states, limit)


def scale_of(world: World, what: str) -> tuple[Floats, Floats]:
    """The centre of each number of a state, and how far it usually strays."""
    if not isinstance(world, VectorWorld):
        raise ValueError(
            f"{what} needs states that are vectors, as in rl.cart_pole(). This world's are "
            "numbered, so use a table, as in rl.QLearning(), or features."
        )
    return world.centre, world.spread
