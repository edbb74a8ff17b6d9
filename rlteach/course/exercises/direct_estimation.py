"""Checks for notebook 02."""

from graphlib import CycleError, TopologicalSorter
from typing import Any

import numpy as np

import rlteach as rl
from rlteach.course.exercises.checking import exercise
from rlteach.course.exercises.comparing import (
    Draw,
    a_map,
    agrees,
    equals,
)


@exercise("every-visit")
def _(answer: Any) -> str:
    mistakes = {
        (0.96 + 0.88) / 2: "That is the first-visit estimate. The second trial is in (3, 3) twice.",
        0.96: "That leaves out the first of the second trial's two visits, which took a detour.",
        (0.96 + 0.88 + 0.96) / 2: "It looks as if you divided by the trials. Divide by the visits.",
        (1 + 0.92 + 1) / 3: "A state's reward-to-go includes its own −0.04.",
    }
    nudge = "Find each visit to (3, 3), add up the rewards from there to the end, and average."
    equals(answer, (0.96 + 0.88 + 0.96) / 3, mistakes, nudge)
    return "The three samples are 0.96, 0.88 and 0.96."


@exercise("rewards-to-go")
def _(answer: Any) -> str:
    def inputs(draw: Draw) -> dict[str, Any]:
        rewards = draw.value(draw.whole(1, 5))  # people often type whole numbers
        return {
            "rewards": rewards.astype(int if draw.coin() else float).tolist(),
            "gamma": draw.fraction(),
        }

    def to_go(rewards: Any, gamma: float) -> list[float]:
        return [sum(gamma**k * r for k, r in enumerate(rewards[t:])) for t in range(len(rewards))]

    mistakes = {
        "It looks as if you left out γ.": lambda r, g: to_go(r, 1),
        "The numbers are right, but the last comes first. Reverse them.": (
            lambda r, g: to_go(r, g)[::-1]
        ),
        "It looks as if you added up the past. Reward-to-go looks forward.": (
            lambda r, g: to_go(r[::-1], g)[::-1]
        ),
        "That is a running total from the start. Go from the end.": lambda r, g: np.cumsum(r),
        "It looks as if you discounted each state's own reward. That one is paid now.": (
            lambda r, g: [g * G for G in to_go(r, g)]
        ),
        "It looks as if you discounted from the start of the trial. Count from each visit.": (
            lambda r, g: [g**t * G for t, G in enumerate(to_go(r, g))]
        ),
        "That is the first one only. Return one for each reward.": lambda r, g: to_go(r, g)[0],
    }
    agrees(answer, inputs, to_go, mistakes)
    return "One backward pass gives them all."


@exercise("no-second-visit")
def _(answer: Any) -> str:
    world = a_map(answer, slip=0.2)
    policy, waiting = rl.solve(world).policy, {world.states[world.starts[0]]}
    after: dict[Any, set[Any]] = {}
    while waiting:
        s = waiting.pop()
        after[s] = {outcome.next_state for outcome in world.outcomes(s, policy[s])}
        waiting |= after[s] - after.keys() - world.exits.keys()
    try:
        TopologicalSorter(after).prepare()
    except CycleError as error:
        loop = error.args[1][::-1]
        raise AssertionError(
            f"In {loop[0]} the agent goes {policy[loop[0]]}, and can bump and stay put. That is a "
            "second visit. What could stand on each side, in place of a wall or the edge?"
            if len(loop) == 2
            else f"Slips can take the agent round a loop: {' → '.join(map(str, loop))}."
        ) from None
    payoffs = {world.exits[s] for ends in after.values() for s in ends if s in world.exits}
    assert len(payoffs) > 1, "No state is visited twice, but every exit in reach pays the same."
    return "With no second visits, first visit and every visit use the very same samples."
