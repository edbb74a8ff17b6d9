"""Checks for notebook 11."""

from typing import Any

from rlteach.brain.conditioning import condition
from rlteach.brain.protocols import Trial
from rlteach.course.exercises.feedback import Feedback, check_function, check_number, right, wrong


def dopamine_rate(answer: Any) -> Feedback:
    delta = 0.98 * 0.5 - 0.7
    mistakes = {
        delta: "That is δ. The rate is 5 plus 20 times it.",
        20 * delta: "That is the change in the rate. Add the resting rate of 5.",
        5
        + 20 * (0.98 * 0.7 - 0.5): "The fast path carries the new rate, and the slow one the old.",
        5 + 20 * (0.5 - 0.7): "It looks as if you left out the fast path's gain of 0.98.",
    }
    praise = "A modest piece of bad news all but silences the cell."
    return check_number(answer, 5 + 20 * delta, mistakes, praise, "Excitation minus inhibition.")


def three_factors(function: Any) -> Feedback:
    rows = [(1.0, 0.5, 25.0), (1.0, 0.8, 5.0), (0.0, 0.9, 25.0), (0.6, 0.4, 0.0)]
    return check_function(
        function,
        [{"cortex": x, "striatum": v, "dopamine": D} for x, v, D in rows],
        lambda x, v, D: x * v * (D - 5) / 20,
        {
            "At its resting rate of 5, dopamine should teach nothing.": (
                lambda x, v, D: x * v * D / 20
            ),
            "The striatal cell must have fired too.": lambda x, v, D: x * (D - 5) / 20,
            "Only a synapse whose own cortical cell fired is eligible.": (
                lambda x, v, D: v * (D - 5) / 20
            ),
            "Divide by 20, so that a full burst counts as 1.": lambda x, v, D: x * v * (D - 5),
        },
        "If any one of the three is missing, nothing changes.",
    )


def let_down(protocol: Any) -> Feedback:
    trials = protocol if isinstance(protocol, list) else []
    if not trials or not all(isinstance(trial, Trial) for trial in trials):
        return wrong(
            "Hand in one list of trials, such as [brain.Trial(light=0, reward=500)] * 100."
        )
    last = trials[-1]
    if any(trial.size != 1 for trial in trials):
        return wrong("A smaller reward would be too easy. Leave every size at 1.")
    if last.reward is None or last.chance != 1:
        return wrong("The last trial must give its reward for certain.")
    response = condition(trials).response(last.reward, lasting=200)[-1]
    result = f"The response to the last reward is {response:+.2f}."
    if response < -0.1:
        return right(f"{result} The animal was promised more than one reward's worth.")
    if response > 0.1:
        return wrong(
            f"{result} It was better than expected. Train first, with the reward at this time."
        )
    return wrong(
        f"{result} It was just as expected. Make it expect two, and stop before it learns better."
    )


CHECKS = [dopamine_rate, three_factors, let_down]
