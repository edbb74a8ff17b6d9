"""Checks for notebook 03."""

from itertools import pairwise
from typing import Any

from rlteach.course.exercises.feedback import (
    Feedback,
    check_function,
    check_number,
    not_a_number,
    right,
    wrong,
)
from rlteach.exact.evaluation import evaluate
from rlteach.exact.solvers import solve
from rlteach.worlds.classic import four_by_three
from rlteach.worlds.grid import GridWorld


def solve_the_model(answer: Any) -> Feedback:
    mistakes = {
        0.536: "That uses the third trial too. After two, (3, 2) has only ever led back to (3, 3).",
        0.9178: "That is the true utility. The agent knows only what it has counted.",
        2.8 / 3: "That is the average reward-to-go, or else the step in (3, 2) went unpaid.",
        -0.04 + 2 / 3: "It looks as if you took U(3, 2) to be 0. It has an equation of its own.",
        0.88: "It looks as if the exit had probability 1/2. Count three departures from (3, 3).",
        1: "It looks as if you left out the step rewards.",
    }
    praise = "The model has not met the −1 exit, so it thinks that a slip only wastes two steps."
    nudge = "Write one equation for (3, 3) and one for (3, 2), and put the second into the first."
    return check_number(answer, 0.92, mistakes, praise, nudge)


def _steps(trials: list[list[str]]) -> list[tuple[str, str]]:
    return [step for trial in trials for step in pairwise(trial)]


def _share(steps: list[tuple[str, str]], s: str, s_next: str) -> float:
    return steps.count((s, s_next)) / sum(a == s for a, _ in steps)


def count_a_model(function: Any) -> Feedback:
    trials = [
        ["A", "B"],
        ["A", "B", "A", "B", "C"],
        ["A", "A", "C"],
        ["B", "C"],
        ["C", "A", "B"],
        ["A", "B"],
    ]
    pairs = [("A", "B"), ("B", "C"), ("A", "A"), ("B", "B")]
    cases = [{"trials": trials, "s": s, "s_next": s_next} for s, s_next in pairs]
    mistakes = {
        "That is the count. Divide it by the number of steps out of s.": (
            lambda t, s, n: _steps(t).count((s, n))
        ),
        "It looks as if you divided by all the steps. Only those out of s count.": (
            lambda t, s, n: _steps(t).count((s, n)) / len(_steps(t))
        ),
        "It looks as if you divided by the number of trials.": (
            lambda t, s, n: _steps(t).count((s, n)) / len(t)
        ),
        "It looks as if you divided by the visits to s. A trial's last state is never left.": (
            lambda t, s, n: _steps(t).count((s, n)) / sum(trial.count(s) for trial in t)
        ),
        "It looks as if you joined the trials. No step leads from one trial into the next.": (
            lambda t, s, n: _share(_steps([[x for trial in t for x in trial]]), s, n)
        ),
    }
    praise = "That fraction is all that ADP knows about the world."
    return check_function(
        function, cases, lambda t, s, n: _share(_steps(t), s, n), mistakes, praise
    )


def early_warning(answer: Any) -> Feedback:
    if (complaint := not_a_number(answer)) is not None:
        return complaint
    # If only the −1 exit paid anything, and it paid 1, utility would be the chance of ending there.
    world = GridWorld(". . . 0\n. # . 1\nS . . .", step_reward=0, slip=answer)
    chance = evaluate(world, solve(four_by_three()).policy)[1, 1]
    if chance < 1e-9:
        return wrong("With no slips the agent never reaches the −1 exit, so it waits for ever.")
    found = (
        f"A trial ends at −1 with probability {chance:.3f}, so the wait averages {1 / chance:.1f}"
    )
    if 1 / chance > 12:
        return wrong(
            f"{found} trials. It takes two slips in a row to get there: make them likelier."
        )
    if 1 / chance < 8:
        return wrong(f"{found} trials, which is too soon. Slip less.")
    return right(f"{found} trials. What is rare is slow to be learned, however well you plan.")


CHECKS = [solve_the_model, count_a_model, early_warning]
