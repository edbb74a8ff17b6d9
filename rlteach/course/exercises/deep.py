"""Checks for notebook 13."""

from typing import Any

import numpy as np

import rlteach as rl
from rlteach.course.exercises.checking import exercise
from rlteach.course.exercises.comparing import Draw, agrees, equals, settings


@exercise("one-nudge")
def _(answer: Any) -> str:
    mistakes = {
        0.1 * 30 * 0.2: "That uses the whole return. Subtract the baseline first.",
        0.1 * -20 * 0.8: "For the action that was taken, the slope is 1 − π.",
        0.1 * 20 * 0.2: "The sign is wrong: 30 is less than the 50 that was expected.",
        -20 * 0.2: "It looks as if you left out α.",
    }
    equals(answer, 0.1 * -20 * 0.2, mistakes, "Multiply α, G − Û and the slope.")
    return "Without the baseline, this poor episode would have made the action likelier."


@exercise("double-dqn")
def _(answer: Any) -> str:
    def inputs(draw: Draw) -> dict[str, Any]:
        shape = draw.whole(2, 4), draw.whole(2, 3)
        untied = np.argsort(draw.rng.random(shape), axis=1) * draw.fraction() + draw.value()
        return {"online": (untied * draw.scale).round(2), "target": draw.value(*shape)}

    def judged(chooser: Any, judge: Any) -> Any:
        return judge[np.arange(len(judge)), chooser.argmax(axis=1)]

    mistakes = {
        "That is plain DQN. Let the online network choose the action.": lambda q, t: judged(t, t),
        "The online network chooses, but the value comes from the target.": (
            lambda q, t: judged(q, q)
        ),
        "The two are swapped: online chooses, and target judges.": lambda q, t: judged(t, q),
    }
    agrees(answer, inputs, judged, mistakes)
    return "An action now has to fool two networks to be overrated."


@exercise("hasty-policy")
def _(answer: Any) -> str:
    settings(answer, "alpha")
    returns = rl.train(rl.cart_pole(), rl.Reinforce(alpha=answer["alpha"]), 100, runs=20).returns
    ends = returns[:, -20:].mean(axis=1)
    ruined, good = (ends < 12).sum(), (ends > 100).sum()
    result = f"Of 20 runs, {ruined} end under 12 steps, and {good} over 100."
    assert ruined >= 3, f"{result} What would make a policy certain before it is right?"
    assert good >= 3, f"{result} That is too hasty: some must still learn."
    return f"{result} A policy that is certain tries nothing new, so its gradient is 0 for good."
