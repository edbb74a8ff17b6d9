"""The mountain car's hill, and what an agent has learned about it."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes

from rlteach.display.pictures import theme
from rlteach.display.pictures.defaults import default_picture, final_picture
from rlteach.display.pictures.heat import Heat
from rlteach.display.pictures.text import Plot
from rlteach.engine.runs import Runs
from rlteach.worlds.mountain_car import FLAG, LEFT, TOP_SPEED, MountainCar

LONGEST_DRIVE = 400  # steps


@default_picture.register
def hill(car: MountainCar, parked: bool = True) -> Plot:
    def draw(ax: Axes) -> None:
        x, top = np.linspace(LEFT, 0.6, 200), np.sin(3 * FLAG)
        ax.fill_between(x, np.sin(3 * x), -1.2, color=theme.GREEN, alpha=0.25, linewidth=0)
        ax.plot([FLAG, FLAG], [top, top + 0.5], color=theme.INK)
        ax.fill([FLAG, FLAG + 0.09, FLAG], top + np.array([0.5, 0.38, 0.26]), color=theme.ALERT)
        if parked:
            ax.plot([-0.59, -0.45], [-0.79, -0.79], color=theme.BLUE, linewidth=13)
            ax.plot([-0.575, -0.465], [-0.92, -0.92], "o", color=theme.INK, markersize=9)
        ax.set(xlabel="position", xlim=(LEFT, 0.6), ylim=(-1.2, 1.6), yticks=[])
        ax.set_xticks([-1, -0.5, 0, 0.5])
        ax.grid(False)

    return Plot(draw, title="The car starts at rest, and must reach the flag")


def steps_to_go(runs: Runs, **options: Any) -> Heat:
    """The first run's estimates on the mountain car, under a greedy drive from the valley floor."""
    car = runs.world
    if not isinstance(car, MountainCar):
        raise ValueError("steps_to_go draws the results of training on rl.mountain_car().")
    n, path = car.resolution, list[tuple[float, float]]()
    if runs.has_policy:
        greedy, rng = runs.policy_of(0).table.argmax(axis=1).tolist(), np.random.default_rng(0)
        s, ended = car.begin(rng), False
        while not ended and len(path) < LONGEST_DRIVE:
            path.append((car.position, car.velocity))
            _, s, ended = car.step(s, greedy[s], rng)
    look: Any = {"xlabel": "position", "ylabel": "velocity", "label": "estimated steps to go"}
    look |= {"xlim": (LEFT, FLAG), "ylim": (-TOP_SPEED, TOP_SPEED), "scale": (0, 120)}
    return Heat(-runs.utilities_of(0).array[:-1].reshape(n, n), path=path, **look | options)


@final_picture.register
def _(car: MountainCar, runs: Runs) -> Heat | Plot:
    return steps_to_go(runs) if runs.has_estimates else hill(car)
