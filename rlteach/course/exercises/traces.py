"""Checks for notebook 07."""

import warnings
from collections.abc import Mapping
from typing import Any

import numpy as np

from rlteach.algorithms.with_traces import TDLambda
from rlteach.course.exercises.feedback import (
    Feedback,
    check_function,
    check_number,
    right,
    settings_complaint,
    wrong,
)
from rlteach.engine.train import DivergenceWarning, train
from rlteach.worlds.classic import random_walk


def one_trace(answer: Any) -> Feedback:
    d = 0.9 * 0.5
    mistakes = {
        d: "That is a replacing trace. An accumulating one still remembers the first visit.",
        0.5**3 + 0.5: "It looks as if you left out γ. A trace fades by γλ.",
        d**2 + 1: "That is the trace during the second visit. One more step has passed.",
        d**4 + d**2: "That has faded once too often. A visit adds 1 after that step's fading.",
    }
    praise = "Each visit leaves its own fading mark, and they add up."
    return check_number(answer, d**3 + d, mistakes, praise, "Go step by step: fade, then add.")


def next_traces(function: Any) -> Feedback:
    rows = [([0.0, 1.0, 0.0], 2, 1.0, 0.5), ([0.5, 1.0, 0.0], 0, 0.9, 0.8)]
    return check_function(
        function,
        [{"e": np.array(e), "s": s, "gamma": g, "lam": lam} for e, s, g, lam in rows],
        lambda e, s, g, lam: np.where(np.arange(3) == s, 1, g * lam * e),
        {
            "That is an accumulating trace. A replacing one is set to 1.": (
                lambda e, s, g, lam: g * lam * e + (np.arange(3) == s)
            ),
            "It looks as if you left out γ.": (
                lambda e, s, g, lam: np.where(np.arange(3) == s, 1, lam * e)
            ),
            "It looks as if you faded last. Fade first, so that the new trace is exactly 1.": (
                lambda e, s, g, lam: g * lam * np.where(np.arange(3) == s, 1, e)
            ),
        },
        "The package does the same, but skips the traces that are zero.",
    )


def pile_up(answer: Mapping[str, Any]) -> Feedback:
    if (complaint := settings_complaint(answer, "alpha", "lam")) is not None:
        return complaint

    def error(kind: str) -> float:
        agent = TDLambda(**answer, traces=kind)
        with warnings.catch_warnings(action="ignore", category=DivergenceWarning):
            runs = train(random_walk(19, left=-1), agent, episodes=10, runs=100)
        return float(np.nan_to_num(runs.rms_error()[:, 1:], nan=1e9, posinf=1e9).mean())

    piled, replaced = error("accumulating"), error("replacing")
    result = (
        f"The error is {piled:.3g} with accumulating traces, and {replaced:.3g} with replacing."
    )
    if piled <= 1:
        return wrong(f"{result} To overshoot, α times a piled-up trace must be well above 1.")
    if replaced >= 0.35:
        return wrong(
            f"{result} Replacing traces suffer too. Try λ a little under 1, and a middling α."
        )
    return right(f"{result} A replacing trace never exceeds 1, so no step exceeds α.")


CHECKS = [one_trace, next_traces, pile_up]
