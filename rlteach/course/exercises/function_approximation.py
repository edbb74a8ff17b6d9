"""Checks for notebook 08."""

from functools import partial
from typing import Any

import numpy as np

import rlteach as rl
from rlteach.course.exercises.checking import exercise
from rlteach.course.exercises.comparing import (
    Draw,
    agrees,
    equals,
)


@exercise("one-weight")
def _(answer: Any) -> str:
    step = 0.1 * (-0.04 + 1.0 - 0.9)
    mistakes = {
        0.1 + 3 * step: "That uses the y of (1, 3). The features are those of the state just left.",
        0.1 + step: "It looks as if you left out the feature. θ₂ is the weight of y, and y is 2.",
        0.1 - 2 * step: "The sign is wrong. The step went better than expected, so δ is positive.",
        0.1 + 2 * 0.1 * 0.1: "It looks as if you left the reward out of δ.",
        2 * step: "That is the change. Add it to the old weight.",
        10 * step: "That is δ. Now update the weight.",
    }
    equals(answer, 0.1 + 2 * step, mistakes, "Find Û for both states first.")
    return "All three weights rise, and with them the estimate of every state."


@exercise("delta-rule")
def _(answer: Any) -> str:
    def inputs(draw: Draw) -> dict[str, Any]:
        theta, f = draw.value(2, draw.whole(2, 4))
        return {"theta": theta, "f": f, "G": draw.value(), "alpha": draw.fraction()}

    mistakes = {
        "Every weight moved by the same amount. Scale each change by its feature.": (
            lambda theta, f, G, alpha: theta + alpha * (G - theta @ f)
        ),
        "That climbs the error. It is the target minus the estimate.": (
            lambda theta, f, G, alpha: theta - alpha * (G - theta @ f) * f
        ),
        "theta * f multiplies one by one. The estimate is their sum, theta @ f.": (
            lambda theta, f, G, alpha: theta + alpha * (G - theta * f) * f
        ),
        "That is the change. Return the new weights.": (
            lambda theta, f, G, alpha: alpha * (G - theta @ f) * f
        ),
    }
    agrees(answer, inputs, lambda theta, f, G, alpha: theta + alpha * (G - theta @ f) * f, mistakes)
    return "With the gradient in place of f, the same line trains a neural network."


@exercise("few-features")
def _(answer: Any) -> str:
    assert callable(answer), "Hand in the function itself, without brackets after its name."
    world = rl.open_grid(12, exit_at=(4, 9))
    policy = rl.solve(world).policy
    fit = rl.Fit(world, policy, answer)
    assert len(fit.theta) <= 3, f"That makes {len(fit.theta)} features, and you may have three."
    with_constant = rl.Fit(world, policy, partial(lambda f, s: np.append(f(s), 1), answer))
    advice = (
        "There is no constant feature, so the estimates cannot all shift up together."
        if with_constant.error < 0.02
        else "What does a state's utility mostly depend on? Moves go along rows and columns."
    )
    assert fit.error < 0.02, f"Even the best weights leave an error of {fit.error:.3f}. {advice}"
    return f"The best weights leave an error of {fit.error:.3f}, over 143 states."
