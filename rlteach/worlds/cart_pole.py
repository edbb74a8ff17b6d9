"""A pole hinged on a cart, with the constants and the equations of Gymnasium's CartPole-v1."""

import math
from typing import Any

import numpy as np

from rlteach.worlds.vectors import VectorWorld

GRAVITY, FORCE, TICK = 9.8, 10.0, 0.02  # m/s², newtons and seconds
POLE_MASS, TOTAL_MASS, HALF_POLE = 0.1, 1.1, 0.5  # kilograms and metres
EDGE, FALLEN = 2.4, math.radians(12)


class CartPole(VectorWorld):
    """A state is the cart's position and velocity, and then the pole's angle and its rate."""

    max_steps = time_limit = 500

    def __init__(self, gamma: float) -> None:
        usual = np.array([EDGE, 2.0, FALLEN, 2.0])
        super().__init__(-usual, usual, ["left", "right"], gamma)

    def begin(self, rng: np.random.Generator) -> Any:
        s = np.empty(4)
        for i in range(4):
            s[i] = rng.uniform(-0.05, 0.05)
        return s

    def step(self, s: Any, a: int, rng: np.random.Generator) -> tuple[float, Any, bool]:
        self.require_action(s, a)
        x, velocity, angle, spin = s[0], s[1], s[2], s[3]
        sin, cos = math.sin(angle), math.cos(angle)
        force = FORCE if a == 1 else -FORCE
        push = (force + POLE_MASS * HALF_POLE * spin * spin * sin) / TOTAL_MASS
        inertia = HALF_POLE * (4 / 3 - POLE_MASS * cos * cos / TOTAL_MASS)
        swing = (GRAVITY * sin - cos * push) / inertia
        acceleration = push - POLE_MASS * HALF_POLE * swing * cos / TOTAL_MASS
        s_next = np.empty(4)
        s_next[0], s_next[1] = x + TICK * velocity, velocity + TICK * acceleration
        s_next[2], s_next[3] = angle + TICK * spin, spin + TICK * swing
        return 1.0, s_next, bool(abs(s_next[0]) > EDGE or abs(s_next[2]) > FALLEN)


def cart_pole(gamma: float = 0.99) -> CartPole:
    """Each step pays 1, until the pole leans by 12°, the cart leaves the track, or 500 have passed.

    >>> cart_pole()
    <CartPole: states of 4 numbers, 2 actions, γ = 0.99>
    """
    return CartPole(gamma)
