"""Checks for notebook 04."""

import math
from typing import Any

import numpy as np

import rlteach as rl
from rlteach.course.exercises.checking import exercise
from rlteach.course.exercises.comparing import (
    EXIT,
    Draw,
    a_number,
    agrees,
    an_agent,
    corridor,
    equals,
    same,
)


@exercise("one-td-update")
def _(answer: Any) -> str:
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
    equals(answer, U + alpha * (target - U), mistakes, "Find r + γU(s′) first.")
    return "The target was 0.68, and the estimate went a quarter of the way there."


@exercise("td-error")
def _(answer: Any) -> str:
    def inputs(draw: Draw) -> dict[str, Any]:
        values = {name: draw.value() for name in ("U_s", "r", "U_next")}
        return values | {"gamma": draw.fraction(), "ended": draw.coin()}

    def delta(U_s: float, r: float, U_next: float, gamma: float, ended: bool) -> float:
        return r + gamma * U_next * (not ended) - U_s

    mistakes = {
        "It looks as if you added U(s′). Nothing follows the end of an episode.": (
            lambda U, r, V, g, ended: r + g * V - U
        ),
        "It looks as if you left out γ.": lambda U, r, V, g, ended: delta(U, r, V, 1, ended),
        "The sign is backwards. δ is positive when things went better than expected.": (
            lambda *step: -delta(*step)
        ),
        "That is the target. The error is the target minus U(s).": lambda U, *rest: delta(0, *rest),
        "When the trial ends the target is just r, but U(s) must still be subtracted.": (
            lambda U, r, V, g, ended: r if ended else r + g * V - U
        ),
        "The last step still has an error: its reward, minus U(s).": (
            lambda U, r, V, g, ended: 0 if ended else r + g * V - U
        ),
    }
    agrees(answer, inputs, delta, mistakes)
    return "The rest of the course is built on this one number."


@exercise("a-good-schedule")
def _(alpha: Any) -> str:
    assert callable(alpha), (
        "A constant α never stops jittering: Σα² is infinite. Give a function of n."
    )
    world = rl.four_by_three()
    # As a table, every answer runs in the same compiled program.
    table = np.array([a_number(alpha(n)) for n in range(1, 5001)])
    runs = rl.train(world, rl.TD(rl.solve(world).policy, lambda n: table[n - 1]), 1000, runs=200)

    def tail(n: float, power: int) -> float:
        """No program can sum for ever, so compare with a series at the edge of converging."""
        try:
            return float(n * alpha(n) ** power * math.log(n) ** 1.1)
        except OverflowError:  # 1 / 2**n
            return 0.0

    assert tail(1e120, 1) > tail(1e60, 1), (
        "It shrinks so fast that Σα is finite, so the estimates can stall short."
    )
    assert tail(1e120, 2) <= tail(1e60, 2), (
        "It does not shrink fast enough: Σα² is infinite, so the noise need not die away."
    )
    error = runs.rms_error()[:, -1].mean()
    # A bias is shared by all the runs, and noise is not.
    start = runs.estimates((1, 1))[:, -1]
    is_biased = abs(start.mean() - runs.exact((1, 1))) > start.std()
    cause = "the first guesses linger" if is_biased else "the estimates are still noisy"
    assert error <= 0.04, (
        "Both conditions hold, but they speak only of the limit. After 1,000 trials the error is "
        f"{error:.3f}: with α(1000) = {alpha(1000):.2g}, {cause}."
    )
    return f"Both conditions hold, and after 1,000 trials the error is {error:.3f}."


@exercise("your-own-agent")
def _(answer: Any) -> str:
    an_agent(answer, rl.PassiveAgent, "learn")

    def inputs(draw: Draw) -> dict[str, Any]:
        step, n = draw.step(), draw.whole(1, 9) * min(draw.scale, 3)
        estimates = {"U(s)": draw.value(), "U(s′)": 0 if step["ended"] else draw.value()}
        return step | estimates | {"visit": n, "gamma": draw.fraction()}

    def update(s: int, a: int, r: float, s_next: int, ended: bool, *rest: Any) -> Any:
        U, V, n, gamma = rest
        agent = rl.start(corridor(gamma), answer("right"))
        for earlier in [(s + 1) % 4] * 2 + [s] * (n - 1):  # however the agent keeps its counts
            agent.learn(earlier, a, 0.0, EXIT, True)
        agent.U[s], agent.U[s_next] = U, V
        others = np.delete(agent.U, s)
        agent.learn(s, a, r, s_next, ended)
        assert same(np.delete(agent.U, s), others), (
            f"A step from state {s} to {s_next} changed another state's estimate. Update only U[s]."
        )
        return agent.U[s]

    def rule(change: Any) -> Any:
        return lambda s, a, r, t, ended, U, V, n, g: U + change(r + g * V - U, n, U, ended)

    mistakes = {
        "self.U did not change. Store the new estimate in self.U[s].": rule(lambda *_: 0),
        "A step that ends the trial teaches too: its target is r.": (
            rule(lambda delta, n, U, ended: 0 if ended else delta / n**0.5)
        ),
        "That moves away from the target.": rule(lambda delta, n, *_: -delta / n**0.5),
        "It looks as if you did not subtract U(s) from the target.": (
            rule(lambda delta, n, U, _: (delta + U) / n**0.5)
        ),
        "It looks as if α is 1/n. It should be 1/√n.": rule(lambda delta, n, *_: delta / n),
        "It looks as if α stays 1. Is the visit counted in self.N[s]?": rule(lambda d, *_: d),
        "It looks as if n is one too large. A first visit has n = 1.": (
            rule(lambda delta, n, *_: delta / (n + 1) ** 0.5)
        ),
        "A first visit makes a division by zero. Count the visit before you use the count.": (
            rule(lambda delta, n, *_: delta / np.sqrt(n - 1))
        ),
        "It looks as if you left out γ, which is self.gamma.": (
            lambda s, a, r, t, ended, U, V, n, g: U + (r + V - U) / n**0.5
        ),
    }
    correct = rule(lambda delta, n, *_: delta / n**0.5)
    agrees(update, inputs, correct, mistakes, "your agent made U(s)")
    return "Every update matches. Your agent can now run in any lab."
