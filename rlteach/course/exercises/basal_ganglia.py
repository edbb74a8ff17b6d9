"""Checks for notebook 11."""

from typing import Any

from rlteach.course.exercises.checking import exercise
from rlteach.course.exercises.comparing import (
    Draw,
    agrees,
    equals,
)


@exercise("dopamine-rate")
def _(answer: Any) -> str:
    delta = 0.98 * 0.5 - 0.7
    mistakes = {
        delta: "That is δ. The rate is 5 plus 20 times it.",
        20 * delta: "That is the change in the rate. Add the resting rate of 5.",
        5
        + 20 * (0.98 * 0.7 - 0.5): "The fast path carries the new rate, and the slow one the old.",
        5 + 20 * (0.5 - 0.7): "It looks as if you left out the fast path's gain of 0.98.",
    }
    equals(answer, 5 + 20 * delta, mistakes, "Excitation minus inhibition.")
    return "A modest piece of bad news all but silences the cell."


@exercise("three-factors")
def _(answer: Any) -> str:
    def inputs(draw: Draw) -> dict[str, Any]:
        cortex, striatum = (draw.whole(0, 15) / 10 for _ in range(2))
        return {"cortex": cortex, "striatum": striatum, "dopamine": float(draw.whole(0, 45))}

    mistakes = {
        "At its resting rate of 5, dopamine should teach nothing.": lambda x, v, D: x * v * D / 20,
        "The striatal cell must have fired too.": lambda x, v, D: x * (D - 5) / 20,
        "Only a synapse whose own cortical cell fired is eligible.": lambda x, v, D: (
            v * (D - 5) / 20
        ),
        "Divide by 20, so that a full burst counts as 1.": lambda x, v, D: x * v * (D - 5),
    }
    agrees(answer, inputs, lambda x, v, D: x * v * (D - 5) / 20, mistakes)
    return "If any one of the three is missing, nothing changes."


@exercise("let-down")
def _(trials: Any) -> str:
    from rlteach.brain.conditioning import condition  # slow to load, and needed only here
    from rlteach.brain.protocols import Trial

    assert isinstance(trials, list) and trials and all(isinstance(x, Trial) for x in trials), (
        "Hand in one list of trials, such as [brain.Trial(light=0, reward=500)] * 100."
    )
    assert all(x.size == 1 for x in trials), "A smaller reward is too easy. Leave every size at 1."
    last = trials[-1]
    assert last.reward is not None and last.chance == 1, "The last trial must reward for certain."
    response = condition(trials).response(last.reward, lasting=200)[-1]
    result = f"The response to the last reward is {response:+.2f}."
    assert response <= 0.1, (
        f"{result} It was better than expected. Train first, with the reward at this time."
    )
    assert response < -0.1, (
        f"{result} It was just as expected. Make it expect two, and stop before it learns better."
    )
    return f"{result} The animal was promised more than one reward's worth."
