"""Checks for notebook 10."""

import math
from typing import Any

import numpy as np

from rlteach.algorithms.actor_critic import ActorCritic
from rlteach.course.exercises.feedback import (
    Feedback,
    check_function,
    check_number,
    right,
    settings_complaint,
    wrong,
)
from rlteach.engine.train import train
from rlteach.worlds.classic import cliff


def new_chance(answer: Any) -> Feedback:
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
    praise = "It was rewarded, and yet became less likely, because it did worse than expected."
    return check_number(answer, chance(2 * delta), mistakes, praise, "Find δ first.")


def both_updates(function: Any) -> Feedback:
    names = ["U", "p", "r", "U_next", "alpha", "beta"]
    rows = [(0.5, 1.0, -0.04, 0.8, 0.1, 0.5), (1.0, -0.3, 0.0, 0.2, 0.5, 2.0)]
    return check_function(
        function,
        [dict(zip(names, row, strict=True)) for row in rows],
        lambda U, p, r, V, a, b: (U + a * (r + V - U), p + b * (r + V - U)),
        {
            "The actor got a δ made from the critic's new U. Work out δ once, before both.": (
                lambda U, p, r, V, a, b: (U + a * (r + V - U), p + b * (1 - a) * (r + V - U))
            ),
            "That moves p towards a target, like a Q value. A preference just adds up β δ.": (
                lambda U, p, r, V, a, b: (U + a * (r + V - U), p + b * (r + V - p))
            ),
            "α is the critic's step size, and β the actor's.": (
                lambda U, p, r, V, a, b: (U + b * (r + V - U), p + a * (r + V - U))
            ),
            "Return U first, and then p.": (
                lambda U, p, r, V, a, b: (p + b * (r + V - U), U + a * (r + V - U))
            ),
        },
        "One number, worked out once, teaches both.",
    )


def timid_actor(answer: Any) -> Feedback:
    if (complaint := settings_complaint(answer, "alpha", "beta")) is not None:
        return complaint
    runs = train(cliff(), ActorCritic(**answer), 300, runs=100, max_steps=1000)
    usual = np.median(runs.steps[:, -20:], axis=1)
    timid, lost = np.mean((usual >= 17) & (usual < 22)), np.mean(usual >= 22)
    result = f"{timid:.0%} of the actors settle on the top row."
    if timid >= 0.7:
        return right(f"{result} A quick critic spreads the terror of the early falls inland.")
    if lost > 0.2:
        return wrong(f"{result} {lost:.0%} are still wandering. Both halves must learn.")
    return wrong(f"{result} What would make the critic fear the middle row as well?")


CHECKS = [new_chance, both_updates, timid_actor]
