"""Grid worlds, from typed maps."""

from typing import Any

import numpy as np

from rlteach.arrays import Ints
from rlteach.validation import number
from rlteach.worlds.map_text import Map
from rlteach.worlds.maps import CLIFF, CLOSED, START, WALL, Floor, Legend, read_map
from rlteach.worlds.model import Model
from rlteach.worlds.world import World, discount

MOVES = {"up": (0, 1), "right": (1, 0), "down": (0, -1), "left": (-1, 0)}
ARROWS = {"↑": "up", "→": "right", "↓": "down", "←": "left"}
CLIFF_REWARD = -100.0


class GridWorld(World):
    """A world from a map: `.` floor, `#` wall, `S` start, `C` cliff, and a number for an exit.

    States are (column, row), from 1 at the bottom left. With probability `slip`, a move goes to one
    side or the other instead of ahead. A bump into a wall or the edge stays put.
    `legend` says what other symbols mean: `{"0": ".", "1": "#", "G": "+5", "M": "floor -3"}`.

    >>> GridWorld("S . +1", slip=0).outcomes((1, 1), "right")
    [Outcome(probability=1.0, next_state=(2, 1), reward=-0.04)]
    """

    def __init__(
        self,
        map: Map,
        step_reward: float = -0.04,
        slip: float = 0.2,
        gamma: float = 1.0,
        legend: Legend | None = None,
    ) -> None:
        self._step_reward = number("The step reward", step_reward)
        self._slip = number("The chance of a slip", slip, 0, 1)
        rows = read_map(map, legend)
        self.width, self.height = len(rows[0]), len(rows)
        cells = {(x, y): c for y, row in enumerate(rows[::-1], 1) for x, c in enumerate(row, 1)}
        self.walls = tuple(at for at, cell in cells.items() if cell == WALL)
        self.cliffs = tuple(at for at, cell in cells.items() if cell == CLIFF)
        self.closed = tuple(at for at, cell in cells.items() if cell == CLOSED)
        self.rewards = {at: cell.reward for at, cell in cells.items() if isinstance(cell, Floor)}
        starts = [at for at, cell in cells.items() if cell == START]
        states = [at for at, cell in cells.items() if cell not in (WALL, CLIFF)]
        exits = {at: cell for at, cell in cells.items() if isinstance(cell, float)}
        if self.cliffs and not starts:
            raise ValueError(
                "A fall from the cliff leads back to the start, so the map needs an S."
            )
        self._name(states, list(MOVES), exits)
        self.cells = {at: at for at in states}
        self._adopt(
            self._model([self.index(at) for at in starts], discount(gamma)),
            dict.fromkeys(starts, 1),
        )

    # These are read-only because the table is worked out once: changing one would do nothing.
    @property
    def step_reward(self) -> float:
        return self._step_reward

    @property
    def slip(self) -> float:
        return self._slip

    def action_index(self, action: Any) -> int:
        return super().action_index(
            ARROWS.get(action, action) if isinstance(action, str) else action
        )

    def _model(self, starts: list[int], gamma: float) -> Model:
        turns = {0: 1 - self.slip, -1: self.slip / 2, 1: self.slip / 2}
        turns = {turn: p for turn, p in turns.items() if p > 0}
        restarts = starts if self.cliffs else [0]  # a fall leads to each start with equal chance
        model = Model(self.n_states, len(MOVES), len(turns) * len(restarts), gamma)
        landings = self._landings()
        rewards = np.full((self.n_states, 1), self.step_reward)
        rewards[[self.index(at) for at in self.rewards], 0] = list(self.rewards.values())
        ways = [(turn, p / len(restarts), s) for turn, p in turns.items() for s in restarts]
        for k, (turn, p, restart) in enumerate(ways):
            landing = np.roll(landings, -turn, axis=1)
            model.probability[:, :, k] = p
            model.next_state[:, :, k] = np.where(landing < 0, restart, landing)
            model.reward[:, :, k] = np.where(landing < 0, CLIFF_REWARD, rewards)
        model.n_outcomes[~self.is_exit] = len(ways)
        model.probability[self.is_exit] = 0
        return model

    def _landings(self) -> Ints:
        """Where each move leads from each state if it does not slip; -1 for over the cliff."""
        blocked, here = -2, np.arange(self.n_states)
        x, y = np.array(self.states).T
        index = np.full((self.width + 2, self.height + 2), blocked)
        index[x, y] = here
        for at in self.cliffs:
            index[at] = -1
        for at in self.closed:
            index[at] = blocked
        ahead = np.stack([index[x + dx, y + dy] for dx, dy in MOVES.values()], axis=1)
        return np.where(ahead == blocked, here[:, None], ahead)

    def _describe_states(self) -> str:
        return (
            f"States are (column, row), from (1, 1) at the bottom left to ({self.width}, "
            f"{self.height}), leaving out walls and cliffs."
        )

    def __repr__(self) -> str:
        return (
            f"<GridWorld {self.width}x{self.height}: step reward {self.step_reward:g}, "
            f"slip {self.slip:g}, γ = {self.gamma:g}>"
        )
