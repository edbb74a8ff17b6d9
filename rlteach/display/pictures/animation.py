"""One episode, as places on a picture of its world. player.js moves the agent along them."""

from collections.abc import Hashable, Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from rlteach.algorithms.base import Agent, PassiveAgent
from rlteach.algorithms.loop import run_episode
from rlteach.display.pictures import theme
from rlteach.display.pictures.canvas import Panel, Picture, shares
from rlteach.display.pictures.cart_pole import Balancing
from rlteach.display.pictures.defaults import show
from rlteach.display.pictures.graph import Graph
from rlteach.display.pictures.grid import Grid
from rlteach.display.pictures.mountain_car import hill
from rlteach.engine.copies import Copies
from rlteach.engine.runs import Runs
from rlteach.validation import number, whole
from rlteach.worlds.grid import MOVES, GridWorld
from rlteach.worlds.mountain_car import MountainCar
from rlteach.worlds.trials import Steps
from rlteach.worlds.vectors import VectorWorld
from rlteach.worlds.world import World

Frame = tuple[Any, str]  # a place, and a caption


def animate(
    world: World, agent: Any = None, seed: int = 0, max_steps: int = 500, trace: float = 0.0
) -> Picture:
    """Play one episode of an agent, a policy or a training result, or of a dict of them by name.

    A copy of the agent explores and learns as it would in training. With `trace`, each place that
    it leaves keeps a mark, which fades by that factor at every step.
    """
    if not isinstance(world, World):
        raise TypeError("animate takes the world first, as in rl.animate(world, runs.agent).")
    world.require_start()
    seed, trace = whole("The seed", seed, 0), number("The trace", trace, 0, 1)
    limit = world.step_limit(whole("max_steps", max_steps, 1, 5000))
    is_named = isinstance(agent, dict) and not any(key in world.states for key in agent)
    named: Mapping[str, Any] = agent if is_named else {"": agent}
    if isinstance(world, VectorWorld):
        return show(*(Balancing(world, x, str(name), seed, limit) for name, x in named.items()))
    return show(*(Episode(world, x, str(name), seed, limit, trace) for name, x in named.items()))


class _Recording(Steps):
    """Also keeps where a car really was, which its state only rounds."""

    def __init__(self, world: World, limit: int) -> None:
        super().__init__(world.n_states, limit)
        self.world, self.positions = world, list[float]()

    def begin(self, s: int) -> None:
        super().begin(s)
        self._look()

    def add(self, a: int, r: float, s_next: int, ended: bool) -> None:
        super().add(a, r, s_next, ended)
        self._look()

    def _look(self) -> None:
        if isinstance(self.world, MountainCar):
            self.positions.append(self.world.position)


class Episode(Panel):
    """A picture of the world, with a track over it. On paper the track is drawn as a line."""

    def __init__(
        self, world: World, agent: Any, name: str, seed: int, limit: int, trace: float
    ) -> None:
        agent = agent.agent if isinstance(agent, Runs) else agent
        agent = agent if isinstance(agent, Agent) else PassiveAgent(agent)
        agent, world = Copies(world, [agent], 1, seed).take(0)
        self.steps = steps = _Recording(world, limit)
        run_episode(world, agent, steps)
        captions = _captions(world, steps)
        self.stage: Panel
        if isinstance(world, MountainCar):
            self.stage, self.rate, self.radius = hill(world, parked=False), 30, 0.045
            places = [(x, np.sin(3 * x) + 0.13) for x in steps.positions]
            self.frames: list[Frame] = list(zip(places, captions, strict=True))
        else:
            self.stage = Grid(world, highlight=[world.states[steps.states[0]]])
            self.rate, self.radius = 4, 0.28 if isinstance(self.stage, Grid) else 0.13
            self.frames = _frames(self.stage, steps, captions)
        self.title, self.trace = name, trace
        self.size, self.margins = self.stage.size, self.stage.margins

    def frame(self) -> Hashable:
        return type(self.stage).__name__, self.stage.frame()

    def draw_frame(self, ax: Axes) -> None:
        self.stage.draw_frame(ax)

    def draw_data(self, ax: Axes) -> None:
        self.stage.draw_data(ax)

    def draw(self, ax: Axes) -> None:
        super().draw(ax)
        x, y = np.transpose([place for place, _ in self.frames])
        ax.plot(x, y, color=theme.PATH, alpha=0.55, linewidth=2, zorder=6)

    def track(self, ax: Axes) -> dict[str, Any]:
        places = shares(ax, [place for place, _ in self.frames])
        (left, _), (right, _) = shares(ax, [(0, 0), (self.radius, 0)])
        frames = [
            (x, round(1 - y, 4), text)
            for (x, y), (_, text) in zip(places, self.frames, strict=True)
        ]
        look = {"rate": self.rate, "radius": max(right - left, 0.004), "trace": self.trace}
        return {"name": self.title, "frames": frames, **look}

    def describe(self) -> str:
        return f"One episode, which finishes with {self.frames[-1][1]}"


def _captions(world: World, steps: Steps) -> list[str]:
    captions, total = ["the start"], 0.0
    for t, (a, r, s) in enumerate(zip(steps.actions, steps.rewards, steps.states[1:], strict=True)):
        total += world.shown_reward(r, s) + world.payoff[s] * world.is_exit[s]
        captions.append(f"step {t + 1}, {world.actions[a]}; total {theme.signed(total, '.4g')}")
    captions[-1] += "" if steps.ended else " (cut off)"
    return captions


def _frames(stage: Panel, steps: _Recording, captions: list[str]) -> list[Frame]:
    moves = zip(steps.states, steps.actions, steps.rewards, steps.states[1:], captions[1:])  # noqa: B905
    if isinstance(stage, Graph) and (places := stage.places):
        frames: list[Frame] = [(places[steps.states[0],], captions[0])]
        for s, a, _, s_next, caption in moves:
            frames += [(places[s, a], frames[-1][1]), (places[s_next,], caption)]
        return frames
    if not isinstance(stage, Grid):
        raise ValueError("animate needs a world that is drawn as a grid or a graph, or the car.")
    frames = [(stage.xy[steps.states[0]], captions[0])]
    for s, a, r, s_next, caption in moves:
        if cliff := _fall(steps.world, s, a, r, s_next):
            frames += [(cliff, f"{caption}. Over the cliff!")] * 3  # long enough to be seen
        # A state with no cell, such as the end of a taxi's errand, leaves the agent where it was.
        frames.append((stage.xy[s_next] if stage.xy[s_next].any() else frames[-1][0], caption))
    return frames


def _fall(world: World, s: int, a: int, r: float, s_next: int) -> tuple[int, int] | None:
    """The cliff that a step went over, if any. The episode shows only a return to the start."""
    if not isinstance(world, GridWorld) or s_next not in world.starts or r >= world.step_reward:
        return None
    x, y = world.cells[world.states[s]]
    ways = [list(MOVES.values())[a], *MOVES.values()]
    return next(((x + i, y + j) for i, j in ways if (x + i, y + j) in world.cliffs), None)
