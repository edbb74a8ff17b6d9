"""Checks for notebook 10."""

import math
from typing import Any

import numpy as np

import rlteach as rl
from rlteach.course.exercises.checking import exercise
from rlteach.course.exercises.comparing import (
    Draw,
    agrees,
    equals,
    settings,
)


@exercise("new-chance")
def _(answer: Any) -> str:
    def chance(preference: float) -> float:
        return math.exp(preference) / (math.exp(preference) + 1)

    delta = 1 + 0.2 - 1.6
    mistakes = {
        chance(2 * 1): "That uses the reward. The actor learns from δ, and this was a let-down.",
        chance(-2 * delta): "The sign is wrong: 1 + 0.2 is less than the 1.6 that was expected.",
        chance(delta): "It looks as if you left out β.",
        2 * delta: "That is the new preference. Put it through the softmax.",
        1 - chance(2 * delta): "That is the chance of the other action.",
    }
    equals(answer, chance(2 * delta), mistakes, "Find δ first.")
    return "It was rewarded, and yet became less likely, because it did worse than expected."


@exercise("both-updates")
def _(answer: Any) -> str:
    def inputs(draw: Draw) -> dict[str, Any]:
        values = {name: draw.value() for name in ("U", "p", "r", "U_next")}
        return values | {"alpha": draw.fraction(), "beta": 2 * draw.fraction()}

    def both(U: float, p: float, r: float, V: float, a: float, b: float) -> tuple[float, float]:
        return U + a * (r + V - U), p + b * (r + V - U)

    mistakes = {
        "The actor got a δ made from the critic's new U. Work out δ once, before both.": (
            lambda U, p, r, V, a, b: both(U, p, r, V, a, b * (1 - a))
        ),
        "That moves p towards a target, like a Q value. A preference just adds up β δ.": (
            lambda U, p, r, V, a, b: (U + a * (r + V - U), p + b * (r + V - p))
        ),
        "α is the critic's step size, and β the actor's.": lambda U, p, r, V, a, b: both(
            U, p, r, V, b, a
        ),
        "Return U first, and then p.": lambda *case: both(*case)[::-1],
    }
    agrees(answer, inputs, both, mistakes)
    return "One number, worked out once, teaches both."


@exercise("timid-actor")
def _(answer: Any) -> str:
    settings(answer, "alpha", "beta")
    runs = rl.train(rl.cliff(), rl.ActorCritic(**answer), 300, runs=100, max_steps=1000)
    routes = [runs.policy_of(run).route() for run in range(100)]
    # An actor has settled if most of its last trials are just as long as its likeliest route.
    lengths = np.array([len(route) - 1 for route in routes])
    settled = (runs.steps[:, -20:] == lengths[:, None]).mean(axis=1) > 0.5
    timid = np.mean(settled & [any(row == 4 for _, row in route) for route in routes])
    result = f"{timid:.0%} of the actors settle on the top row."
    advice = "What would make the critic fear the middle row as well?"
    if settled.mean() < 0.7:
        advice = f"{1 - settled.mean():.0%} have not settled on any route. Both halves must learn."
    assert timid >= 0.7, f"{result} {advice}"
    return f"{result} A quick critic spreads the terror of the early falls inland."
