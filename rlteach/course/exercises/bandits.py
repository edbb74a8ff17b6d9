"""Checks for notebook 12."""

import math
from typing import Any

import numpy as np

import rlteach as rl
from rlteach.course.exercises.checking import exercise
from rlteach.course.exercises.comparing import Draw, agrees, equals, settings


@exercise("two-choices")
def _(answer: Any) -> str:
    def chance(gap: float) -> float:
        return 1 / (1 + math.exp(-gap))

    second = chance(-0.4 * 2 / 0.5)
    mistakes = {
        second: "That is the second choice alone. The first had a chance too.",
        0.5 * (1 - second): "That is for staying with A. They switched to B.",
        0.5 * chance(-0.8): "It looks as if you left out the temperature.",
        0.5 * chance(-4): "It looks as if you left out α. The value moves only part of the way.",
        0.5 + second: "The chances of successive choices multiply.",
    }
    equals(answer, 0.5 * second, mistakes, "Find Q(A) after the first trial.")
    return "A longer run makes the product tiny, which is why we add up logarithms."


@exercise("thompson")
def _(answer: Any) -> str:
    def inputs(draw: Draw) -> dict[str, Any]:
        arms = draw.whole(3, 8)
        return {
            "values": draw.rng.uniform(-1, 2, arms).round(2) * draw.scale,
            "counts": draw.rng.choice([0, 1, 2, 3, 8, 40, 300], arms),
            "luck": draw.rng.normal(0, 1, arms).round(2) * draw.scale,
        }

    mistakes = {
        "Return every arm's guess. The rule below picks the best.": (
            lambda Q, n, z: int(np.argmax(n * Q / (n + 1) + z / np.sqrt(n + 1)))
        ),
        "1/(n + 1) is the variance. Luck is scaled by its square root.": (
            lambda Q, n, z: (n * Q + z) / (n + 1)
        ),
        "The belief is centred on nQ/(n + 1), a little nearer to 0 than the average is.": (
            lambda Q, n, z: Q + z / np.sqrt(n + 1)
        ),
        "It looks as if you left out the luck.": lambda Q, n, z: n * Q / (n + 1),
    }
    agrees(answer, inputs, lambda Q, n, z: n * Q / (n + 1) + z / np.sqrt(n + 1), mistakes)
    return "Each arm is now pulled with just the probability that it is the best."


@exercise("keep-up")
def _(answer: Any) -> str:
    settings(answer, "alpha", "epsilon")
    agent = rl.QLearning(answer["alpha"], rl.EpsilonGreedy(answer["epsilon"]))
    regret = rl.train(rl.bandit(drift=0.1), agent, 1000, runs=300).regret[:, 500:].mean()
    advice = "How old is the news that its values hold?"
    if isinstance(answer["epsilon"], float | int) and not 0.015 < answer["epsilon"] < 0.08:
        advice = "A random pull is dear, but without any it cannot notice that an arm has improved."
    result = f"It loses {regret:.2f} a pull."
    assert regret < 0.55, f"{result} {advice}"
    return f"{result} In a changing world, neither learning nor exploring may ever stop."
