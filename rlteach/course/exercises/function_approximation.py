"""Checks for notebook 08."""

from typing import Any

import numpy as np

from rlteach.algorithms.features import FeatureTable
from rlteach.course.exercises.feedback import (
    BLANK,
    NOT_A_FUNCTION,
    Feedback,
    check_function,
    check_number,
    right,
    wrong,
)
from rlteach.exact.fitting import Fit
from rlteach.exact.solvers import solve
from rlteach.worlds.classic import open_grid


def one_weight(answer: Any) -> Feedback:
    step = 0.1 * (-0.04 + 1.0 - 0.9)
    mistakes = {
        0.1 + 3 * step: "That uses the y of (1, 3). The features are those of the state just left.",
        0.1 + step: "It looks as if you left out the feature. θ₂ is the weight of y, and y is 2.",
        0.1 - 2 * step: "The sign is wrong. The step went better than expected, so δ is positive.",
        0.1 + 2 * 0.1 * 0.1: "It looks as if you left the reward out of δ.",
        2 * step: "That is the change. Add it to the old weight.",
        10 * step: "That is δ. Now update the weight.",
    }
    praise = "All three weights rise, and with them the estimate of every state."
    return check_number(answer, 0.1 + 2 * step, mistakes, praise, "Find Û for both states first.")


def delta_rule(function: Any) -> Feedback:
    rows = [([0.5, 0.2, 0.1], [1.0, 3.0, 2.0], 0.9, 0.05), ([1.0, -1.0], [2.0, -0.5], 3.0, 0.1)]
    return check_function(
        function,
        [{"theta": np.array(t), "f": np.array(f), "G": G, "alpha": a} for t, f, G, a in rows],
        lambda theta, f, G, alpha: theta + alpha * (G - theta @ f) * f,
        {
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
        },
        "With the gradient in place of f, the same line trains a neural network.",
    )


def few_features(function: Any) -> Feedback:
    if not callable(function):
        return NOT_A_FUNCTION
    if function((1, 1)) is ...:
        return BLANK
    world = open_grid(12, exit_at=(4, 9))
    table = FeatureTable(world, function)
    if table.n_features > 3:
        return wrong(f"That makes {table.n_features} features, and you may have three.")
    error = Fit(world, solve(world).policy, function).error
    if error < 0.02:
        return right(f"The best weights leave an error of {error:.3f}, over 143 states.")
    values = np.array([table[state] for state in world.states if state not in world.exits])
    ones = np.ones(len(values))
    has_constant = np.allclose(values @ np.linalg.lstsq(values, ones, rcond=None)[0], ones)
    advice = (
        "What does a state's utility mostly depend on? Moves go along rows and columns."
        if has_constant
        else "There is no constant feature, so the estimates cannot all shift up together."
    )
    return wrong(f"Even the best weights leave an error of {error:.3f}. {advice}")


CHECKS = [one_weight, delta_rule, few_features]
