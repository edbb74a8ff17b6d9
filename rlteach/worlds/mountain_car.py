"""The mountain car, whose position and velocity are real numbers."""

import math

import numpy as np

from rlteach.validation import whole
from rlteach.worlds.model import freeze
from rlteach.worlds.world import SimulatedWorld

LEFT, FLAG, TOP_SPEED = -1.2, 0.5, 0.07


def drive(position: float, velocity: float, push: int) -> tuple[float, float]:
    """One step of the physics. Gravity on the slope is stronger than the engine."""
    velocity += 0.001 * push - 0.0025 * math.cos(3 * position)
    velocity = min(max(velocity, -TOP_SPEED), TOP_SPEED)
    position += velocity
    return (LEFT, 0.0) if position < LEFT else (position, velocity)


class MountainCar(SimulatedWorld):
    """The car moves smoothly, and the agent is told which cell of a fine grid it is in."""

    max_steps = 5000

    def __init__(self, resolution: int) -> None:
        self.resolution = n = resolution
        middles = (np.arange(n) + 0.5) / n
        self.positions = LEFT + (FLAG - LEFT) * middles
        self.velocities = TOP_SPEED * (2 * middles - 1)
        freeze(self.positions, self.velocities)
        cells = [(x, v) for v in self.velocities.tolist() for x in self.positions.tolist()]
        why = "the car's position and velocity are real numbers"
        super().__init__([*cells, "flag"], ["left", "coast", "right"], {"flag": 0}, 1, why)
        self.position, self.velocity = 0.0, 0.0

    def begin(self, rng: np.random.Generator) -> int:
        self.position, self.velocity = -0.6 + 0.2 * rng.random(), 0.0
        return self.observe()

    def step(self, s: int, a: int, rng: np.random.Generator) -> tuple[float, int, bool]:
        self.require_action(s, a)
        self.position, self.velocity = drive(self.position, self.velocity, a - 1)
        ended = self.position >= FLAG
        return -1.0, self.resolution**2 if ended else self.observe(), ended

    def observe(self) -> int:
        n = self.resolution
        column = int(n * (self.position - LEFT) / (FLAG - LEFT))
        row = int(n * (self.velocity + TOP_SPEED) / (2 * TOP_SPEED))
        return n * min(row, n - 1) + min(column, n - 1)


def mountain_car(resolution: int = 64) -> MountainCar:
    """Moore's mountain car, as Sutton and Barto give it. Each step costs 1 until the flag.

    A state is the (position, velocity) at the middle of a cell, in a grid `resolution` across.
    Tile coding loses nothing by that if tiles × tilings divides the resolution.
    """
    return MountainCar(whole("The resolution", resolution, 2, 300))
