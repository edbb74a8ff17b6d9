"""The worlds of the textbooks."""

from string import ascii_uppercase

from rlteach.validation import number, whole
from rlteach.worlds.grid import MOVES, GridWorld
from rlteach.worlds.map_text import MAX_CELLS
from rlteach.worlds.transitions import Normal
from rlteach.worlds.world import State, World


def four_by_three(step_reward: float = -0.04, slip: float = 0.2, gamma: float = 1.0) -> GridWorld:
    """The 4x3 world of Russell and Norvig's *Artificial Intelligence: A Modern Approach*."""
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
    """Sutton and Barto's cliff: each step costs 1, and a fall costs 100 and leads back to S."""
    cells = """
        . . . . . . . . . . . .
        . . . . . . . . . . . .
        . . . . . . . . . . . .
        S C C C C C C C C C C 0
    """
    return GridWorld(cells, -1, slip, gamma)


def maze(gamma: float = 0.95) -> GridWorld:
    """Sutton and Barto's maze for Dyna. Steps are free, so only the discount rewards haste."""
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
    """A square with no walls, in which a trial starts anywhere. Its +1 exit is at the top right."""
    size = whole("The size", size, 2, int(MAX_CELLS**0.5))
    x, y = (whole("A coordinate of the exit", z, 1, size) for z in exit_at or (size, size))
    rows = [["S"] * size for _ in range(size)]
    rows[size - y][x - 1] = "+1"
    return GridWorld("\n".join(map(" ".join, rows)))


def baird(gamma: float = 0.99) -> World:
    """Baird's counterexample: "solid" leads to state 7, and "dashed" to any of 1 to 6.

    Nothing is ever paid, and it never ends, so episodes are cut off after 100 steps.
    """
    actions = {"solid": [(1.0, 7, 0.0)], "dashed": [(1 / 6, s, 0.0) for s in range(1, 7)]}
    return World(dict.fromkeys(range(1, 8), actions), 7, gamma=gamma, max_steps=100)


def maximisation_bias(actions: int = 10, mean: float = -0.1, noise: float = 1.0) -> World:
    """From A, "right" ends at once, and "left" leads to B, where every action is a bad gamble.

    This is Sutton and Barto's example. A has only those two actions, and B has `actions` of them.
    """
    names = ["left", "right", *range(3, whole("The number of actions", actions, 1, 1000) + 1)]
    table = {
        "A": {"left": [(1, "B", 0)], "right": [(1, "end", 0)]},
        "B": {name: [(1, "end", Normal(mean, noise))] for name in names[: int(actions)]},
    }
    return World(table, start="A", exits=["end"])


def changing_maze(shortcut: bool = False, gamma: float = 0.95) -> tuple[GridWorld, GridWorld]:
    """Sutton and Barto's maze whose wall moves, before and after. The two have the same states.

    The gap on the right closes, and one opens on the left. With `shortcut`, the left gap is always
    open, and the right one opens too.
    """
    cells = """
        . . . . . . . . +1
        . . . . . . . . .
        . . . . . . . . .
        L # # # # # # # R
        . . . . . . . . .
        . . . S . . . . .
    """
    left, right = {"L": "floor", "R": "closed"}, {"L": "closed", "R": "floor"}
    before, after = (left, {"L": "floor", "R": "floor"}) if shortcut else (right, left)
    return GridWorld(cells, 0, 0, gamma, before), GridWorld(cells, 0, 0, gamma, after)


def windy(kings_moves: bool = False) -> World:
    """Sutton and Barto's windy gridworld: each move costs 1, and the wind blows it upwards."""
    wind = dict(enumerate([0, 0, 0, 1, 1, 1, 2, 2, 1, 0], start=1))
    corners = {"up-right": (1, 1), "down-right": (1, -1), "down-left": (-1, -1), "up-left": (-1, 1)}
    moves = MOVES | corners if kings_moves else MOVES

    def landing(x: int, y: int, dx: int, dy: int) -> tuple[int, int]:
        return min(max(x + dx, 1), 10), min(max(y + dy + wind[x], 1), 7)

    table = {
        (x, y): {name: [(1, landing(x, y, *move), -1)] for name, move in moves.items()}
        for y in range(1, 8)
        for x in range(1, 11)
        if (x, y) != (8, 4)
    }
    return World(table, start=(1, 4), exits=[(8, 4)])


def gambler(p: float = 0.4, goal: int = 100) -> World:
    """Sutton and Barto's gambler, who wins each stake with probability `p`.

    A state is his capital, and its utility is his chance of reaching the goal.
    """
    p, goal = number("The chance of a win", p, 0, 1), whole("The goal", goal, 2, 1000)
    table = {
        capital: {
            stake: [(p, capital + stake, 0), (1 - p, capital - stake, 0)]
            for stake in range(1, min(capital, goal - capital) + 1)
        }
        for capital in range(goal + 1)
    }
    return World(table, exits={0: 0, goal: 1})
