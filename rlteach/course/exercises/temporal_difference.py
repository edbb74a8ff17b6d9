"""Checks for notebook 04."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rlteach.algorithms.base import PassiveAgent
from rlteach.algorithms.passive import TD
from rlteach.course.exercises.feedback import (
    BLANK,
    Feedback,
    check_function,
    check_number,
    class_complaint,
    diagnose,
    right,
    same,
    wrong,
)
from rlteach.engine.replay import updates
from rlteach.engine.train import train
from rlteach.exact.solvers import solve
from rlteach.worlds.classic import four_by_three
from rlteach.worlds.trials import Trial


def one_td_update(answer: Any) -> Feedback:
    U, r, gamma, U_next, alpha = 0.5, -0.04, 0.9, 0.8, 0.25
    target = r + gamma * U_next
    mistakes = {
        target: "That is the target. The estimate moves only a fraction α of the way to it.",
        target - U: "That is the TD error δ. Now add α times it to the old estimate.",
        alpha * (target - U): "That is the correction αδ. Add it to the old estimate.",
        U + alpha * (r + U_next - U): "It looks as if you left out γ.",
        U
        + alpha
        * target: "It looks as if you added α times the target. Subtract U(s) from it first.",
        U - alpha * (target - U): "That moves away from the target. δ is target minus estimate.",
        U + alpha * (gamma * U_next - U): "It looks as if you left out the reward.",
    }
    praise = "The target was 0.68, and the estimate went a quarter of the way there."
    return check_number(
        answer, U + alpha * (target - U), mistakes, praise, "Find r + γU(s′) first."
    )


def td_error(function: Any) -> Feedback:
    names = ("U_s", "r", "U_next", "gamma", "ended")
    rows = [(0.84, -0.04, 0.92, 1.0, False), (0.5, 1, 0.8, 1.0, True), (2, -1, 10, 0.9, False)]
    return check_function(
        function,
        [dict(zip(names, row, strict=True)) for row in rows],
        lambda U, r, V, g, ended: r + g * V * (not ended) - U,
        {
            "It looks as if you added U(s′). Nothing follows the end of an episode.": (
                lambda U, r, V, g, ended: r + g * V - U
            ),
            "It looks as if you left out γ.": lambda U, r, V, g, ended: r + V * (not ended) - U,
            "The sign is backwards. δ is positive when things went better than expected.": (
                lambda U, r, V, g, ended: U - r - g * V * (not ended)
            ),
            "That is the target. The error is the target minus U(s).": (
                lambda U, r, V, g, ended: r + g * V * (not ended)
            ),
            "When the trial ends the target is just r, but U(s) must still be subtracted.": (
                lambda U, r, V, g, ended: r if ended else r + g * V - U
            ),
            "The last step still has an error: its reward, minus U(s).": (
                lambda U, r, V, g, ended: 0 if ended else r + g * V - U
            ),
        },
        "The rest of the course is built on this one number.",
    )


def _far_out(schedule: Callable[[float], float], n: float) -> float:
    try:
        return float(schedule(n))
    except OverflowError:  # 1 / 2**n
        return 0.0


def a_good_schedule(schedule: Any) -> Feedback:
    if not callable(schedule):
        return wrong("A constant α never stops jittering: Σα² is infinite. Give a function of n.")
    if schedule(1) is ...:
        return BLANK
    world = four_by_three()
    runs = train(world, TD(solve(world).policy, schedule), episodes=1000, runs=200)
    # No program can sum for ever. These compare the far tail with series at the edge of converging.
    near, far = ((n, _far_out(schedule, n)) for n in (1e60, 1e120))
    sums, squares = (
        [n * a**power * math.log(n) ** 1.1 for n, a in (near, far)] for power in (1, 2)
    )
    if sums[1] <= sums[0]:
        return wrong("It shrinks so fast that Σα is finite, so the estimates can stall short.")
    if squares[1] > squares[0]:
        return wrong(
            "It does not shrink fast enough: Σα² is infinite, so the noise need not die away."
        )
    error = runs.rms_error()[:, -1].mean()
    if error > 0.04:
        late = schedule(1000)
        advice = (
            "the first guesses linger. Keep α high for longer"
            if late < 0.005
            else "the estimates are still noisy"
        )
        return wrong(
            "Both conditions hold, but they speak only of the limit. After 1,000 trials the error "
            f"is {error:.3f}: with α(1000) = {late:.2g}, {advice}."
        )
    return right(f"Both conditions hold, and after 1,000 trials the error is {error:.3f}.")


def your_own_agent(cls: Any) -> Feedback:
    if (complaint := class_complaint(cls, PassiveAgent)) is not None:
        return complaint
    world = four_by_three(gamma=0.9)
    trial = Trial(world, [(2, 3), (3, 3), (3, 2), (3, 3), (4, 3)])
    policy = solve(world).policy
    with np.errstate(all="ignore"):
        yours = updates(cls(policy), [trial] * 3)
    expected = updates(TD(policy, lambda n: n**-0.5), [trial] * 3)
    if all(not u.after.array[~world.is_exit].any() for u in yours):
        return BLANK
    visits = dict.fromkeys(world.states, 0)
    for got, wanted in zip(yours, expected, strict=False):
        visits[got.state] += 1
        if not same(got.after.array, wanted.after.array):
            return wrong(_explain_update(got, wanted.after[got.state], visits[got.state]))
    return right("Every update matches. Your agent can now run in any lab.")


def _explain_update(update: Any, wanted: float, n: int) -> str:
    s, s_next, r, alpha = update.state, update.next_state, update.reward, n**-0.5
    U, U_next, got = update.before[s], update.before[s_next], update.after[s]
    delta = r + 0.9 * U_next - U
    mistakes = [
        (U, "Which state did you update? It is the one just left."),
        (U - alpha * delta, "That moves away from the target."),
        (U + alpha * (r + U_next - U), "It looks as if you left out γ, which is self.gamma."),
        (U + alpha * (delta + U), "It looks as if you did not subtract U(s) from the target."),
        (U + delta / n, "It looks as if α is 1/n. It should be 1/√n."),
        (U + delta, "It looks as if α is still 1. Is the visit counted in self.N[s]?"),
        (
            U + delta / math.sqrt(n + 1),
            "It looks as if n is one too large. A first visit has n = 1.",
        ),
        (wanted, "That is right, but some other estimate changed too."),
    ]
    reason = diagnose(got, dict(reversed(mistakes)))  # where two coincide, the first is likelier
    if not math.isfinite(got):
        reason = "That is a division by zero. Count the visit before you use the count."
    return (
        f"On visit {n} to {s}, with U(s) = {U:.4g}, r = {r:g}, γ = 0.9 and U(s′) = {U_next:.4g}, "
        f"your agent made U(s) {got:.4g}; it should be {wanted:.4g}. {reason}"
    )


CHECKS = [one_td_update, td_error, a_good_schedule, your_own_agent]
