"""Checks for notebook 02."""

from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np

from rlteach.course.exercises.feedback import (
    Feedback,
    check_function,
    check_number,
    right,
    world_from,
    wrong,
)
from rlteach.exact.routes import reachable
from rlteach.exact.solvers import solve


def every_visit(answer: Any) -> Feedback:
    mistakes = {
        (0.96 + 0.88) / 2: "That is the first-visit estimate. The second trial is in (3, 3) twice.",
        0.96: "That leaves out the first of the second trial's two visits, which took a detour.",
        (0.96 + 0.88 + 0.96) / 2: "It looks as if you divided by the trials. Divide by the visits.",
        (1 + 0.92 + 1) / 3: "A state's reward-to-go includes its own −0.04.",
    }
    praise = "The three samples are 0.96, 0.88 and 0.96."
    nudge = "Find each visit to (3, 3), add up the rewards from there to the end, and average."
    return check_number(answer, (0.96 + 0.88 + 0.96) / 3, mistakes, praise, nudge)


def _to_go(rewards: list[float], gamma: float) -> list[float]:
    return [sum(gamma**k * r for k, r in enumerate(rewards[t:])) for t in range(len(rewards))]


def rewards_to_go(function: Any) -> Feedback:
    cases = [
        {"rewards": [-0.04, -0.04, 1], "gamma": 1.0},
        {"rewards": [1, 2, 4], "gamma": 0.5},
        {"rewards": [0, 3, 0, -1], "gamma": 0.9},
        {"rewards": [5], "gamma": 0.9},
    ]
    mistakes = {
        "It looks as if you left out γ.": lambda r, g: _to_go(r, 1),
        "The numbers are right, but last comes first. Reverse them.": lambda r, g: _to_go(r, g)[
            ::-1
        ],
        "It looks as if you added up the past. Reward-to-go looks forward.": (
            lambda r, g: _to_go(r[::-1], g)[::-1]
        ),
        "It looks as if you kept a running total from the start. Go from the end.": (
            lambda r, g: np.cumsum(r)
        ),
        "It looks as if you discounted each state's own reward. That one is paid now.": (
            lambda r, g: [g * G for G in _to_go(r, g)]
        ),
        "It looks as if you discounted from the start of the trial. Count from each visit.": (
            lambda r, g: [g**t * G for t, G in enumerate(_to_go(r, g))]
        ),
        "That is the first one only. Return one for each reward.": lambda r, g: _to_go(r, g)[0],
    }
    return check_function(function, cases, _to_go, mistakes, "One backward pass gives them all.")


def no_second_visit(answer: Any) -> Feedback:
    world = world_from(answer, slip=0.2)
    policy = solve(world).policy
    states = [world.states[s] for s in np.flatnonzero(reachable(world, policy.table))]
    after = {s: {o.next_state for o in world.outcomes(s, policy[s])} for s in states}
    try:
        TopologicalSorter(after).prepare()
    except CycleError as error:
        loop = error.args[1][::-1]
        if len(loop) == 2:
            return wrong(
                f"In {loop[0]} the agent goes {policy[loop[0]]}, and can bump and stay put. That "
                "is a second visit. What could stand on each side, in place of a wall or the edge?"
            )
        return wrong(f"Slips can take the agent round a loop: {' → '.join(map(str, loop))}.")
    if len({world.exits[s] for ends in after.values() for s in ends if s in world.exits}) < 2:
        return wrong("No state is visited twice, but every exit that can be reached pays the same.")
    return right("With no second visits, first visit and every visit use the very same samples.")


CHECKS = [every_visit, rewards_to_go, no_second_visit]
