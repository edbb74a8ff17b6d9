"""The cart-pole in one state, and the pictures of other worlds whose states are vectors."""

import math
from collections.abc import Callable, Hashable
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.lines import Line2D
from matplotlib.patches import Rectangle
from numpy.typing import ArrayLike

from rlteach.algorithms.base import Agent
from rlteach.algorithms.loop import run_episode
from rlteach.display.pictures import theme
from rlteach.display.pictures.canvas import Panel, shares
from rlteach.display.pictures.curves import Curves
from rlteach.display.pictures.defaults import default_picture, final_picture
from rlteach.display.pictures.text import Text
from rlteach.engine.copies import Copies
from rlteach.engine.runs import Runs
from rlteach.worlds.cart_pole import EDGE, FALLEN, TICK, CartPole
from rlteach.worlds.vectors import VectorWorld, empty_steps
from rlteach.worlds.world import World

REACH = 3.0  # metres drawn to each side
POLE = 2.0  # twice its real length, so that a lean can be seen
HALF_CART = 0.35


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
        ax.spines[:].set_visible(False)
        ax.plot([-EDGE, EDGE], [-0.3, -0.3], "|-", color=theme.FAINT, markersize=14, mew=2)

    def draw_data(self, ax: Axes) -> None:
        def pole(angle: float, **look: Any) -> None:
            ax.add_artist(Line2D(*np.transpose([(self.x, 0), _tip(self.x, angle)]), **look))

        corner = self.x - HALF_CART, -0.28
        ax.add_artist(Rectangle(corner, 2 * HALF_CART, 0.3, color=theme.BLUE, zorder=4))
        for limit in (-FALLEN, FALLEN):
            pole(limit, color=theme.FAINT, linewidth=1, linestyle=":")
        pole(self.angle, color=theme.ALERT if abs(self.angle) > FALLEN else theme.ORANGE, lw=5)

    def describe(self) -> str:
        return f"A cart at {self.x:.2f}, whose pole leans by {math.degrees(self.angle):.1f}°"


def _tip(x: float, angle: float) -> tuple[float, float]:
    return x + POLE * math.sin(angle), POLE * math.cos(angle)


class _Following(Agent):
    """Acts by a function from a state to an action's name."""

    def __init__(self, policy: Callable[[Any], Any], world: World) -> None:
        self.policy, self.world = policy, world

    def act(self, s: Any) -> int:
        return self.world.action_index(self.policy(s))


class Balancing(Cart):
    """One episode, for player.js. On paper it shows where the cart and the pole ended."""

    def __init__(self, world: World, agent: Any, name: str, seed: int, limit: int) -> None:
        if not isinstance(world, CartPole):
            raise ValueError("Of worlds whose states are vectors, only rl.cart_pole() is drawn.")
        agent = agent.agent if isinstance(agent, Runs) else agent
        if not (isinstance(agent, Agent) or callable(agent)):
            raise TypeError('Give an agent, or a function from a state to "left" or "right".')
        agent = agent if isinstance(agent, Agent) else _Following(agent, world)
        agent, world = Copies(world, [agent], 1, seed).take(0)
        run_episode(world, agent, steps := empty_steps(world, limit))
        self.states: Any = steps.states
        super().__init__(self.states[-1], name)
        how = "fell" if abs(self.angle) > FALLEN else "left the track"
        self.ending = f"it {how} at" if steps.ended else "it is still up at"
        self.ending += f" step {steps.length}"

    def draw_data(self, ax: Axes) -> None:
        """The player draws the cart."""

    def draw(self, ax: Axes) -> None:
        super().draw(ax)
        Cart.draw_data(self, ax)
        ax.set_xlabel(self.ending)

    def track(self, ax: Axes) -> dict[str, Any]:
        hinges = shares(ax, [(x, 0) for x in self.states[:, 0]])
        tips = shares(ax, [_tip(x, angle) for x, angle in self.states[:, ::2]])
        captions = [*(f"step {t}" for t in range(len(tips) - 1)), self.ending]
        frames = [
            (x, round(1 - y, 4), caption, tip_x, round(1 - tip_y, 4))
            for (x, y), caption, (tip_x, tip_y) in zip(hinges, captions, tips, strict=True)
        ]
        (left, _), (right, _) = shares(ax, [(0, 0), (HALF_CART, 0)])
        look = {"rate": 1 / TICK, "radius": right - left, "trace": 0}
        return {"name": self.title, "frames": frames, **look}

    def describe(self) -> str:
        return f"One episode on the cart-pole: {self.ending}"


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
