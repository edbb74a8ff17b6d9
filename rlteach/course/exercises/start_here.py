"""Checks for notebook 00."""

from typing import Any

import rlteach as rl
from rlteach.course.exercises.checking import exercise
from rlteach.course.exercises.comparing import (
    Draw,
    a_map,
    agrees,
    equals,
    settings,
)

KINDS = {
    "photos": ("supervised", "Each photo comes with the correct answer, its species."),
    "juggling": ("reinforcement", "The robot is told how well it did, never what to do instead."),
    "shoppers": ("unsupervised", "Nothing ever tells the program that a grouping is good or bad."),
}


@exercise("kinds-of-learning")
def _(answer: Any) -> str:
    settings(answer, *KINDS)
    for task, (kind, reason) in KINDS.items():
        said = str(answer[task]).casefold().strip().removesuffix("learning").strip()
        assert said == kind, f"{task!r} is not {answer[task]!r}. {reason}"
    return "What sets them apart is the feedback: the answer, a score, or nothing."


@exercise("count-states")
def _(answer: Any) -> str:
    added = "It looks as if you added. Any reading can go with any other, so the counts multiply."
    mistakes: dict[float, str] = {
        6 * 2 + 3 * 10: added,
        2**6 + 10**3: added,
        (6 * 2) * (3 * 10): "Six switches have 2 × 2 × 2 × 2 × 2 × 2 settings, not 6 × 2.",
        2**6 * (3 * 10): "The switches are right. The joints multiply too: 10 × 10 × 10.",
        6**2 * 3**10: "The powers are upside down: it is (readings) to the power of (sensors).",
    }
    equals(answer, 2**6 * 10**3, mistakes, "Count the switches alone first.")
    return "One more joint would make it 640,000."


@exercise("best-action")
def _(answer: Any) -> str:
    def inputs(draw: Draw) -> dict[str, Any]:
        actions = draw.rng.permutation(["up", "right", "down", "left"])[: draw.whole(2, 4)]
        return {"values": {action: draw.value() for action in actions.tolist()}}

    def worth(values: Any, value: float) -> set[str]:
        return {action for action in values if values[action] == value}

    mistakes = {
        "That is a value. A policy gives the action that has it.": lambda v: max(v.values()),
        "It looks as if you compared the names of the actions, not their values.": lambda v: {
            max(v)
        },
        "That is the worst action.": lambda v: worth(v, min(v.values())),
    }
    if (
        callable(answer)
        and answer({"up": 0.2, "down": 0.7}) == answer({"down": 2, "up": 1}) == "down"
    ):
        got = answer({"up": -0.9, "down": -0.2, "left": -0.6})
        assert got == "down", (
            f"With -0.9 for up, -0.2 for down and -0.6 for left, you returned {got!r}. Did your "
            "search start from 0? Every value can be negative, and one is still best."
        )
    agrees(answer, inputs, lambda v: worth(v, max(v.values())), mistakes)
    return "That is a greedy policy. When two actions tie, either will do."


@exercise("pass-it-by")
def _(answer: Any) -> str:
    world = a_map(answer, slip=0)
    prizes = {at: pays for at, pays in world.exits.items() if pays > 0}
    assert len(prizes) >= 2, "The map needs at least two exits that pay more than 0."
    x, y = start = world.states[world.starts[0]]
    beside = [pays for (i, j), pays in prizes.items() if abs(i - x) + abs(j - y) == 1]
    assert beside, "Put one of the paying exits right beside S, so that there is a temptation."
    at_once, best = max(beside) + world.step_reward, rl.solve(world).utilities[start]
    assert best > at_once + 1e-9, (
        f"Taking the best exit beside S earns {at_once:.3g}, and no other route beats that. The "
        "far exit must pay for its extra steps, at 0.04 each, and no route leads through an exit."
    )
    return f"The near exit earns {at_once:.3g}, but walking on earns {best:.3g}."
