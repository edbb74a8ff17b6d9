"""Checks for notebook 05."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rlteach.algorithms.exploration import Optimistic
from rlteach.algorithms.model_based import ActiveADP
from rlteach.course.exercises.feedback import (
    BLANK,
    NOT_A_FUNCTION,
    Feedback,
    check_function,
    check_number,
    right,
    settings_complaint,
    wrong,
)
from rlteach.engine.train import train
from rlteach.worlds.grid import GridWorld

HALL = ". . . . . +3 \n . . . . . . \n . . . . . . \n S . +1 . . ."


def chance_of_a_tie(answer: Any) -> Feedback:
    mistakes = {
        0.4: "A random move can land on a best action too.",
        0.85: "That would be right with no tie. The two best actions share the greedy 80%.",
        0.8: "The two best actions share the greedy 80%, and a random move may pick either.",
        0.5: "That is the greedy rule alone. One time in five, all four actions have a chance.",
        0.05: "That is the chance of each of the other two actions.",
    }
    praise = "Half of the greedy 80%, and a quarter of the random 20%."
    return check_number(answer, 0.45, mistakes, praise, "Take the greedy and random cases apart.")


def _shares(weights: Any) -> Any:
    with np.errstate(all="ignore"):
        return np.asarray(weights) / np.sum(weights)


def softmax(function: Any) -> Feedback:
    rows = [([1.0, 2.0], 1.0), ([1.0, 0.0, 1.0], 0.5), ([-1.0, -3.0, 0.5], 2.0)]
    return check_function(
        function,
        [{"values": np.array(values), "temperature": T} for values, T in rows],
        lambda v, T: _shares(np.exp(v / T)),
        {
            "Those are the weights. Divide them by their sum.": lambda v, T: np.exp(v / T),
            "It looks as if you multiplied by the temperature. Heat should even things out.": (
                lambda v, T: _shares(np.exp(v * T))
            ),
            "The temperature goes inside the exponential. Outside, it cancels.": (
                lambda v, T: _shares(np.exp(v))
            ),
            "It looks as if you left out the exponential, which makes every weight positive.": (
                lambda v, T: _shares(v)
            ),
        },
        "Only the differences between the values matter.",
    )


def curious_rule(function: Any) -> Feedback:
    if not callable(function):
        return NOT_A_FUNCTION
    for row, tries in (
        ([0.5, 0.7, 0.1], [99, 99, 99]),
        ([0.7, 0.5, 0.1], [99, 3, 0]),
        ([0.7, 0.45, 0.1], [99, 3, 8]),
        ([0.6, 0.3, 0.1], [24, 2, 8]),
        ([0.65, 0.3, 0.1], [3, 3, 1]),
        ([0.2, -1.0, 0.2], [3, 0, 3]),
    ):
        values, counts = np.array(row), np.array(tries)
        with np.errstate(all="ignore"):
            result = function(values.copy(), counts.copy(), np.random.default_rng(0))
        if result is ...:
            return BLANK
        scores = values + 1 / np.sqrt(counts + 1)
        best = np.flatnonzero(scores == scores.max()).tolist()
        is_number = isinstance(result, int | np.integer)
        if not (is_number and result in best):
            reason = "Return the number of the action, not its score."
            if is_number:
                reason = "Check that the bonus is 1/√(n + 1), with the 1 inside the root."
            if is_number and result == scores.argmin() and 0 not in tries:
                reason = "That action has the lowest score."
            return wrong(
                f"For values = {row} and counts = {tries}, you returned {result}; the scores are "
                f"{scores.round(2).tolist()}, so the answer is {best[0]}. {reason}"
            )
    return right("Curiosity now fades smoothly, where f(u, n) drops it all at once.")


def thrifty_explorer(answer: Mapping[str, Any]) -> Feedback:
    if (complaint := settings_complaint(answer, "R_plus", "N_e")) is not None:
        return complaint
    agent = ActiveADP(Optimistic(**answer))
    returns = train(GridWorld(HALL), agent, episodes=60, runs=200, max_steps=200).returns
    found, earned = (returns[:, -10:].mean(axis=1) > 1.5).mean(), returns.mean()
    result = f"{found:.0%} of the agents end up going for +3, and they earn {earned:.2f} a trial."
    if found < 0.9 and answer["R_plus"] < 2.5:
        return wrong(f"{result} With so low an R⁺, the unknown is not worth the walk.")
    if earned < 2.1 and answer["N_e"] > 2:
        return wrong(f"{result} They spend too long trying everything again. Lower Nₑ.")
    if found < 0.9 or earned < 2.1:
        return wrong(f"{result} They give up on actions too soon, or hope for too little.")
    return right(result)


CHECKS = [chance_of_a_tie, softmax, curious_rule, thrifty_explorer]
