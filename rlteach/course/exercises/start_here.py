"""Checks for notebook 00."""

from typing import Any

from rlteach.course.exercises.feedback import (
    BLANK,
    NOT_A_FUNCTION,
    Feedback,
    check_number,
    right,
    settings_complaint,
    world_from,
    wrong,
)
from rlteach.exact.solvers import solve

_KINDS = {
    "photos": ("supervised", "Each photo comes with the correct answer, its species."),
    "juggling": ("reinforcement", "The robot is told how well it did, never what to do instead."),
    "shoppers": ("unsupervised", "Nothing ever tells the program that a grouping is good or bad."),
}


def kinds_of_learning(answer: Any) -> Feedback:
    if (complaint := settings_complaint(answer, *_KINDS)) is not None:
        return complaint
    for task, (kind, reason) in _KINDS.items():
        if str(answer[task]).casefold().removesuffix("learning").strip() != kind:
            return wrong(f"{task!r} is not {answer[task]!r}. {reason}")
    return right("What sets them apart is the feedback: the answer, a score, or nothing.")


def count_states(answer: Any) -> Feedback:
    added = "It looks as if you added. Any reading can go with any other, so the counts multiply."
    mistakes: dict[float, str] = {
        6 * 2 + 3 * 10: added,
        2**6 + 10**3: added,
        (6 * 2) * (3 * 10): "Six switches have 2 × 2 × 2 × 2 × 2 × 2 settings, not 6 × 2.",
        2**6 * (3 * 10): "The switches are right. The joints multiply too: 10 × 10 × 10.",
        6**2 * 3**10: "The powers are upside down: it is (readings) to the power of (sensors).",
    }
    praise = "One more joint would make it 640,000."
    return check_number(answer, 2**6 * 10**3, mistakes, praise, "Count the switches alone first.")


def best_action(function: Any) -> Feedback:
    if not callable(function):
        return NOT_A_FUNCTION
    for values in (
        {"up": 0.2, "right": 0.7, "down": -0.1, "left": 0.4},
        {"up": -0.9, "right": -0.5, "down": -0.2, "left": -0.6},
        {"up": 1.0, "right": 0.0, "down": 0.5, "left": 1.0},
    ):
        result = function(dict(values))
        if result is ...:
            return BLANK
        best = [action for action, value in values.items() if value == max(values.values())]
        if not isinstance(result, str) or result not in best:
            reason = _why_not_best(result, values)
            return wrong(f"For {values}, you returned {result!r}, not {best[0]!r}. {reason}")
    return right("That is a greedy policy. When two actions tie, either will do.")


def _why_not_best(result: Any, values: dict[str, float]) -> str:
    if isinstance(result, float):
        return "That is a value. A policy gives the action that has it."
    if max(values.values()) < 0:
        return "Did your search start from 0? Every value can be negative, and one is still best."
    if result == max(values):
        return "It looks as if you compared the names of the actions, not their values."
    if result == min(values, key=values.__getitem__):
        return "That is the worst action."
    return "Return the key whose value is largest."


def pass_it_by(answer: Any) -> Feedback:
    world = world_from(answer, slip=0)
    prizes = {at: pays for at, pays in world.exits.items() if pays > 0}
    if len(prizes) < 2:
        return wrong("The map needs at least two exits that pay more than 0.")
    x, y = start = world.states[world.starts[0]]
    beside = [pays for (i, j), pays in prizes.items() if abs(i - x) + abs(j - y) == 1]
    if not beside:
        return wrong("Put one of the paying exits right beside S, so that there is a temptation.")
    at_once, best = max(beside) + world.step_reward, solve(world).utilities[start]
    if best < at_once + 1e-9:
        return wrong(
            f"Taking the best exit beside S earns {at_once:.3g}, and no other route beats that. "
            "The far exit must pay for its extra steps, at 0.04 each, and no route leads through "
            "an exit."
        )
    return right(f"The near exit earns {at_once:.3g}, but walking on earns {best:.3g}.")


CHECKS = [kinds_of_learning, count_states, best_action, pass_it_by]
