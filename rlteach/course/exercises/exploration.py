"""Checks for notebook 05."""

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

HALL = ". . . . . +3 \n . . . . . . \n . . . . . . \n S . +1 . . ."


@exercise("chance-of-a-tie")
def _(answer: Any) -> str:
    mistakes = {
        0.4: "A random move can land on a best action too.",
        0.85: "That would be right with no tie. The two best actions share the greedy 80%.",
        0.8: "The two best actions share the greedy 80%, and a random move may pick either.",
        0.5: "That is the greedy rule alone. One time in five, all four actions have a chance.",
        0.05: "That is the chance of each of the other two actions.",
    }
    equals(answer, 0.45, mistakes, "Take the greedy and random cases apart.")
    return "Half of the greedy 80%, and a quarter of the random 20%."


@exercise("softmax")
def _(answer: Any) -> str:
    def inputs(draw: Draw) -> dict[str, Any]:
        temperature = round(2 * draw.fraction() * draw.scale, 1)
        return {"values": draw.value(draw.whole(2, 4)), "temperature": temperature}

    def shares(powers: Any) -> Any:
        return np.exp(powers - np.logaddexp.reduce(powers))

    mistakes = {
        "Those are the weights. Divide them by their sum.": lambda v, T: np.exp(v / T),
        "It looks as if you multiplied by the temperature. Heat should even things out.": (
            lambda v, T: np.exp(v * T) / np.exp(v * T).sum()
        ),
        "The temperature goes inside the exponential. Outside, it cancels.": (
            lambda v, T: np.exp(v) / np.exp(v).sum()
        ),
        "It looks as if you left out the exponential, which makes every weight positive.": (
            lambda v, T: v / v.sum()
        ),
    }
    agrees(answer, inputs, lambda v, T: shares(v / T), mistakes)
    return "Only the differences between the values matter."


@exercise("curious-rule")
def _(answer: Any) -> str:
    def inputs(draw: Draw) -> dict[str, Any]:
        # The values are close together, so that the bonus decides.
        values = (draw.value() + draw.rng.uniform(0, 0.5, draw.whole(2, 4))).round(2)
        counts = draw.rng.choice([0, 1, 2, 3, 8, 24, 99], len(values))
        return {"values": values, "counts": counts, "rng": draw.rng}

    def best(scores: Any) -> set[int]:
        return set(np.flatnonzero(scores >= scores.max() - 1e-9).tolist())

    inside = "The bonus is 1/√(n + 1), with the 1 inside the root."
    mistakes = {
        "Return the number of the action, not its score.": lambda v, n, _: max(v + (n + 1) ** -0.5),
        "That action has the lowest score.": lambda v, n, _: best(-v - (n + 1) ** -0.5),
        "It looks as if you left out the bonus.": lambda v, n, _: best(v),
        "It looks as if the bonus has no square root.": lambda v, n, _: best(v + 1 / (n + 1)),
        f"Your 1 is outside. {inside}": lambda v, n, _: best(v + 1 / (np.sqrt(n) + 1)),
        f"An untried action divides by zero. {inside}": lambda v, n, _: best(v + 1 / np.sqrt(n)),
    }
    agrees(answer, inputs, lambda v, n, _: best(v + (n + 1) ** -0.5), mistakes)
    return "Curiosity now fades smoothly, where f(u, n) drops it all at once."


@exercise("thrifty-explorer")
def _(answer: Any) -> str:
    settings(answer, "R_plus", "N_e")
    agent = rl.ActiveADP(rl.Optimistic(**answer))
    returns = rl.train(rl.GridWorld(HALL), agent, episodes=60, runs=200, max_steps=200).returns
    found, earned = (returns[:, -10:].mean(axis=1) > 1.5).mean(), returns.mean()
    result = f"{found:.0%} of the agents end up going for +3, and they earn {earned:.2f} a trial."
    advice = "They give up on actions too soon, or hope for too little."
    if found < 0.9 and answer["R_plus"] < 2.5:
        advice = "With so low an R⁺, the unknown is not worth the walk."
    elif earned < 2.1 and answer["N_e"] > 2:
        advice = "They spend too long trying everything again. Lower Nₑ."
    assert found >= 0.9 and earned >= 2.1, f"{result} {advice}"
    return result
