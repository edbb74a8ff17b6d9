"""The worlds of the textbooks."""

from string import ascii_uppercase

import numpy as np

from rlteach.arrays import Floats
from rlteach.validation import number, whole
from rlteach.worlds.grid import GridWorld
from rlteach.worlds.maps import MAX_CELLS
from rlteach.worlds.model import freeze
from rlteach.worlds.world import State, Table, World


def four_by_three(step_reward: float = -0.04, slip: float = 0.2, gamma: float = 1.0) -> GridWorld:
    """The 4x3 world of Russell and Norvig's *Artificial Intelligence: A Modern Approach*.

    >>> four_by_three().exits
    {(4, 2): -1.0, (4, 3): 1.0}
    """
    cells = """
        .  .  .  +1
        .  #  .  -1
        S  .  .  .
    """
    return GridWorld(cells, step_reward, slip, gamma)


def random_walk(n: int = 5, left: float = 0.0, right: float = 1.0, gamma: float = 1.0) -> World:
    """Sutton and Barto's walk: `n` states in a row, between exits that pay `left` and `right`.

    It starts in the middle, and its one action steps either way with equal chance. The states are
    letters, or the numbers from 1 if there are more than 26.

    >>> random_walk().states
    ('A', 'B', 'C', 'D', 'E', 'left', 'right')
    """
    n = whole("The number of states", n, high=MAX_CELLS)
    row: list[State] = ["left", *(ascii_uppercase[:n] if n <= 26 else range(1, n + 1)), "right"]
    table = {
        row[i]: {"step": [(0.5, row[i - 1], 0), (0.5, row[i + 1], 0)]} for i in range(1, n + 1)
    }
    world = World(table, row[(n + 1) // 2], {"left": left, "right": right}, gamma)
    world.cells = {state: (x, 1) for x, state in enumerate(row, 1)}
    return world


def cliff(slip: float = 0.0, gamma: float = 1.0) -> GridWorld:
    """Sutton and Barto's cliff: each step costs 1, and a fall costs 100 and leads back to S.

    >>> cliff().outcomes((1, 1), "right")
    [Outcome(probability=1.0, next_state=(1, 1), reward=-100.0)]
    """
    cells = """
        . . . . . . . . . . . .
        . . . . . . . . . . . .
        . . . . . . . . . . . .
        S C C C C C C C C C C 0
    """
    return GridWorld(cells, -1, slip, gamma)


def maze(gamma: float = 0.95) -> GridWorld:
    """Sutton and Barto's maze for Dyna. Steps are free, so only the discount rewards haste.

    >>> maze().exits
    {(9, 6): 1.0}
    """
    cells = """
        . . . . . . . # +1
        . . # . . . . # .
        S . # . . . . # .
        . . # . . . . . .
        . . . . . # . . .
        . . . . . . . . .
    """
    return GridWorld(cells, 0, 0, gamma)


def open_grid(size: int = 10, exit_at: tuple[int, int] | None = None) -> GridWorld:
    """A square with no walls, in which a trial starts anywhere. Its +1 exit is at the top right.

    >>> open_grid(5, exit_at=(3, 3)).exits
    {(3, 3): 1.0}
    """
    size = whole("The size", size, 2, int(MAX_CELLS**0.5))
    x, y = (whole("A coordinate of the exit", z, 1, size) for z in exit_at or (size, size))
    rows = [["S"] * size for _ in range(size)]
    rows[size - y][x - 1] = "+1"
    return GridWorld("\n".join(map(" ".join, rows)))


def baird(gamma: float = 0.99) -> World:
    """Baird's counterexample: "solid" leads to state 7, and "dashed" to any of 1 to 6.

    Nothing is ever paid, and it never ends, so episodes are cut off after 100 steps.

    >>> baird().outcomes(3, "solid")
    [Outcome(probability=1.0, next_state=7, reward=0.0)]
    """
    actions = {"solid": [(1.0, 7, 0.0)], "dashed": [(1 / 6, s, 0.0) for s in range(1, 7)]}
    world = World(dict.fromkeys(range(1, 8), actions), 7, gamma=gamma)
    world.max_steps = 100
    return world


class NoisyWorld(World):
    """A world whose rewards have normal noise, with a standard deviation for each state."""

    noise: Floats

    def step(self, s: int, a: int, rng: np.random.Generator) -> tuple[float, int, bool]:
        r, s_next, ended = super().step(s, a, rng)
        return r + self.noise[s] * rng.normal(), s_next, ended


def maximisation_bias(actions: int = 10, mean: float = -0.1, noise: float = 1.0) -> World:
    """From A, "right" ends at once, and "left" leads to B, where every action is a bad gamble.

    This is Sutton and Barto's example. A has only those two actions, and B has `actions` of them.

    >>> maximisation_bias().outcomes("B", "left")
    [Outcome(probability=1.0, next_state='end', reward=-0.1)]
    """
    names = ["left", "right", *range(3, whole("The number of actions", actions, 1, 1000) + 1)]
    table: Table = {
        "A": {"left": [(1, "B", 0)], "right": [(1, "end", 0)]},
        "B": {name: [(1, "end", mean)] for name in names[: int(actions)]},
    }
    world = NoisyWorld(table, "A", {"end": 0})
    world.noise = np.array([0, number("The noise", noise, low=0), 0])
    freeze(world.noise)
    return world
