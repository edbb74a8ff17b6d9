"""The cart-pole in one state, and the pictures of other worlds whose states are vectors."""

import math
from collections.abc import Hashable

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from rlteach.display.pictures import theme
from rlteach.display.pictures.canvas import Panel
from rlteach.display.pictures.curves import Curves
from rlteach.display.pictures.defaults import default_picture, final_picture
from rlteach.display.pictures.text import Text
from rlteach.engine.runs import Runs
from rlteach.worlds.cart_pole import EDGE, FALLEN, CartPole
from rlteach.worlds.vectors import VectorWorld

REACH = 3.0  # metres drawn to each side
POLE = 2.0  # twice its real length, so that a lean can be seen


class Cart(Panel):
    """The cart and its pole, from a state of `rl.cart_pole()`."""

    margins = (0.25, 0.58, 0.25, 0.45)

    def __init__(self, state: ArrayLike, title: str = "") -> None:
        numbers = np.array(state, dtype=float)
        if numbers.shape != (4,):
            raise ValueError(f"A cart-pole's state is four numbers, not the shape {numbers.shape}.")
        self.x, self.angle, self.title = numbers[0], numbers[2], title

    def frame(self) -> Hashable:
        return "track"

    def draw_frame(self, ax: Axes) -> None:
        height = 2 * REACH * ax.bbox.height / ax.bbox.width  # so that angles are true
        ax.set(xlim=(-REACH, REACH), ylim=(-0.9, height - 0.9), yticks=[], xlabel="position")
        ax.grid(False)
        ax.plot([-EDGE, EDGE], [-0.3, -0.3], "|-", color=theme.FAINT, markersize=14, mew=2)

    def draw_data(self, ax: Axes) -> None:
        def pole(angle: float, **look: object) -> None:
            ends = [self.x, self.x + POLE * math.sin(angle)], [0, POLE * math.cos(angle)]
            ax.add_artist(Line2D(*ends, **look))  # type: ignore[arg-type]

        ax.add_artist(Rectangle((self.x - 0.35, -0.28), 0.7, 0.3, color=theme.BLUE, zorder=4))
        for limit in (-FALLEN, FALLEN):
            pole(limit, color=theme.RULE, linewidth=1, linestyle=":")
        pole(self.angle, color=theme.ALERT if abs(self.angle) > FALLEN else theme.ORANGE, lw=5)

    def describe(self) -> str:
        return f"A cart at {self.x:.2f}, whose pole leans by {math.degrees(self.angle):.1f}°"


@default_picture.register
def _(world: CartPole) -> Panel:
    return Cart([0, 0, 0.06, 0], "Keep the pole between the dotted lines")


@default_picture.register
def _(world: VectorWorld) -> Panel:
    ranges = zip(world.centre - world.spread, world.centre + world.spread, strict=True)
    lines = [
        f"s[{i}] is scaled from {low:.3g} to {high:.3g}" for i, (low, high) in enumerate(ranges)
    ]
    return Text(*lines[:10], *["..."] * (len(lines) > 10), title=f"{world.n_actions} actions")


@final_picture.register
def _(world: VectorWorld, runs: Runs) -> Panel:
    """Runs differ so much that each deserves a mark of its own."""
    if not runs.returns.size:
        return Text("No episodes yet.")
    last = runs.returns[:, -20:]
    return Curves(
        {theme.label_of(runs.name): np.sort(last.mean(axis=1))},
        style="dots",
        xlabel="runs, from worst to best",
        ylabel=f"mean reward of the last {last.shape[1]}",
    )
