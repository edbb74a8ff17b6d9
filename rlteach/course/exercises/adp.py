"""Checks for notebook 03."""

from itertools import pairwise
from typing import Any

import rlteach as rl
from rlteach.course.exercises.checking import exercise
from rlteach.course.exercises.comparing import (
    Draw,
    a_number,
    agrees,
    equals,
)


@exercise("solve-the-model")
def _(answer: Any) -> str:
    mistakes = {
        0.536: "That uses the third trial too. After two, (3, 2) has only ever led back to (3, 3).",
        0.9178: "That is the true utility. The agent knows only what it has counted.",
        2.8 / 3: "That is the average reward-to-go, or else the step in (3, 2) went unpaid.",
        -0.04 + 2 / 3: "It looks as if you took U(3, 2) to be 0. It has an equation of its own.",
        0.88: "It looks as if the exit had probability 1/2. Count three departures from (3, 3).",
        1: "It looks as if you left out the step rewards.",
    }
    nudge = "Write one equation for (3, 3) and one for (3, 2), and put the second into the first."
    equals(answer, 0.92, mistakes, nudge)
    return "The model has not met the −1 exit, so it thinks that a slip only wastes two steps."


@exercise("count-a-model")
def _(answer: Any) -> str:
    def inputs(draw: Draw) -> dict[str, Any]:
        lengths = [draw.whole(2, 6) * min(draw.scale, 10) for _ in range(draw.whole(1, 4))]
        trials = [draw.rng.choice(list("ABC"), length).tolist() for length in lengths]
        return {"trials": trials, "s": trials[-1][-2], "s_next": "ABC"[draw.whole(0, 2)]}

    def steps(trials: Any) -> list[tuple[str, str]]:
        return [step for trial in trials for step in pairwise(trial)]

    def share(trials: Any, s: str, s_next: str) -> float:
        return steps(trials).count((s, s_next)) / sum(a == s for a, _ in steps(trials))

    mistakes = {
        "That is the count. Divide it by the number of steps out of s.": (
            lambda t, s, n: steps(t).count((s, n))
        ),
        "It looks as if you divided by all the steps. Only those out of s count.": (
            lambda t, s, n: steps(t).count((s, n)) / len(steps(t))
        ),
        "It looks as if you divided by the number of trials.": (
            lambda t, s, n: steps(t).count((s, n)) / len(t)
        ),
        "It looks as if you divided by the visits to s. A trial's last state is never left.": (
            lambda t, s, n: steps(t).count((s, n)) / sum(trial.count(s) for trial in t)
        ),
        "It looks as if you joined the trials. No step leads from one trial into the next.": (
            lambda t, s, n: share([[x for trial in t for x in trial]], s, n)
        ),
    }
    agrees(answer, inputs, share, mistakes)
    return "That fraction is all that ADP knows about the world."


@exercise("early-warning")
def _(answer: Any) -> str:
    # If only the −1 exit paid anything, and it paid 1, utility would be the chance of ending there.
    world = rl.GridWorld(". . . 0\n. # . 1\nS . . .", step_reward=0, slip=a_number(answer))
    chance = rl.evaluate(world, rl.solve(rl.four_by_three()).policy)[1, 1]
    assert chance > 1e-9, "At that slip the agent never reaches the −1 exit, so it waits for ever."
    wait = 1 / chance
    found = (
        f"A trial ends at −1 with probability {chance:.3f}, so the wait averages {wait:.1f} trials"
    )
    assert wait <= 12, f"{found}. It takes two slips in a row to get there: make them likelier."
    assert wait >= 8, f"{found}, which is too soon. Slip less."
    return f"{found}. What is rare is slow to be learned, however well you plan."
