"""Checks for notebook 07."""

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


@exercise("one-trace")
def _(answer: Any) -> str:
    d = 0.9 * 0.5
    mistakes = {
        d: "That is a replacing trace. An accumulating one still remembers the first visit.",
        0.5**3 + 0.5: "It looks as if you left out γ. A trace fades by γλ.",
        d**2 + 1: "That is the trace during the second visit. One more step has passed.",
        d**4 + d**2: "That has faded once too often. A visit adds 1 after that step's fading.",
    }
    equals(answer, d**3 + d, mistakes, "Go step by step: fade, then add.")
    return "Each visit leaves its own fading mark, and they add up."


@exercise("next-traces")
def _(answer: Any) -> str:
    def inputs(draw: Draw) -> dict[str, Any]:
        e = draw.rng.choice(np.arange(21) / 20, draw.whole(2, 5))
        return {
            "e": e,
            "s": draw.whole(0, len(e) - 1),
            "gamma": draw.fraction(),
            "lam": draw.fraction(),
        }

    def visited(e: Any, s: int, value: float = 1) -> Any:
        return np.where(np.arange(len(e)) == s, value, e)

    mistakes = {
        "That is an accumulating trace. A replacing one is set to 1.": (
            lambda e, s, g, lam: visited(g * lam * e, s, g * lam * e[s] + 1)
        ),
        "It looks as if you left out γ.": lambda e, s, g, lam: visited(lam * e, s),
        "It looks as if you faded last. Fade first, so that the new trace is exactly 1.": (
            lambda e, s, g, lam: g * lam * visited(e, s)
        ),
    }
    agrees(answer, inputs, lambda e, s, g, lam: visited(g * lam * e, s), mistakes)
    return "The package does the same, but skips the traces that are zero."


@exercise("pile-up")
def _(answer: Any) -> str:
    settings(answer, "alpha", "lam")

    def error(kind: str) -> float:
        agent = rl.TDLambda(**answer, traces=kind)
        runs = rl.train(rl.random_walk(19, left=-1), agent, episodes=10, runs=100)
        return float(np.nan_to_num(runs.rms_error()[:, 1:], nan=1e9, posinf=1e9).mean())

    piled, replaced = error("accumulating"), error("replacing")
    result = (
        f"The error is {piled:.3g} with accumulating traces, and {replaced:.3g} with replacing."
    )
    assert piled > 1, f"{result} To overshoot, α times a piled-up trace must be well above 1."
    assert replaced < 0.35, (
        f"{result} Replacing traces suffer too. Try λ a little under 1, and a middling α."
    )
    return f"{result} A replacing trace never exceeds 1, so no step exceeds α."
