"""Checks for notebook 01."""

from typing import Any

import rlteach as rl
from rlteach.course.exercises.checking import exercise
from rlteach.course.exercises.comparing import (
    Draw,
    a_number,
    agrees,
    equals,
)
from rlteach.worlds.world import Outcome


@exercise("one-backup")
def _(answer: Any) -> str:
    ahead, bump, pit = 0.8 * 0.76, 0.1 * -0.04, 0.1 * -1
    mistakes = {
        ahead + bump + pit: "It looks as if you left out R(s), the −0.04 for being in (3, 2).",
        -0.04 + 0.76: "It looks as if every move went as meant. One in five slips to a side.",
        -0.04 + ahead + pit: "A slip to the left hits the wall and stays in (3, 2), worth −0.04.",
        -0.04 + ahead + bump: "A slip to the right lands in the −1 exit.",
        -0.04 + (0.76 - 0.04 - 1) / 3: "The three outcomes are not equally likely.",
    }
    nudge = "The best action is up. List its three outcomes, each with its probability and utility."
    equals(answer, -0.04 + ahead + bump + pit, mistakes, nudge)
    return "The good news from the +1 exit has now travelled two cells."


@exercise("look-ahead")
def _(answer: Any) -> str:
    def inputs(draw: Draw) -> dict[str, Any]:
        chances = (1 + draw.rng.multinomial(17, [1 / 3] * 3)) / 20
        outcomes = [Outcome(p, "ABC"[draw.whole(0, 2)], draw.value()) for p in chances.tolist()]
        outcomes = [Outcome(1.0, "A", draw.value())] if draw.coin() else outcomes
        return {
            "outcomes": outcomes,
            "U": {s: draw.value() for s in "ABC"},
            "gamma": draw.fraction(),
        }

    mistakes = {
        "It looks as if you left out γ.": lambda o, U, g: sum(p * (r + U[s]) for p, s, r in o),
        "It looks as if you discounted the reward too. It is paid now; only U(s′) is later.": (
            lambda o, U, g: sum(p * g * (r + U[s]) for p, s, r in o)
        ),
        "It looks as if you left out the reward.": lambda o, U, g: sum(
            p * g * U[s] for p, s, _ in o
        ),
        "It looks as if each reward was added in full. Weight it by its probability.": (
            lambda o, U, g: sum(r + p * g * U[s] for p, s, r in o)
        ),
        "It looks as if you left out the probabilities.": (
            lambda o, U, g: sum(r + g * U[s] for _, s, r in o)
        ),
        "It looks as if you took the best outcome. You choose the action, not the outcome.": (
            lambda o, U, g: max(r + g * U[s] for _, s, r in o)
        ),
    }
    agrees(answer, inputs, lambda o, U, g: sum(p * (r + g * U[s]) for p, s, r in o), mistakes)
    return "Value iteration is this, a max over the actions, and a loop."


@exercise("draw-a-policy")
def _(answer: Any) -> str:
    world = rl.GridWorld(". . +1\n. . -1\nS . .", slip=0)
    policy, best = rl.Policy(world, answer), rl.solve(world)
    for state, choice in policy.items():
        for action in list(choice) if isinstance(choice, dict) else [choice]:
            after = world.outcomes(state, action)[0].next_state
            reason = "It makes the way to the +1 exit longer, and each extra step costs 0.04."
            if after == state:
                reason = "It bumps into the edge, pays 0.04, and gets nowhere."
            elif world.exits.get(after, 0) < 0:
                reason = "It walks into the −1 exit, which is nearer but pays far less."
            is_best = action in best.best_actions(state)
            assert is_best, f"In {state}, {action!r} is not a best action. {reason}"
    return "Where two moves tie, either is right: there are several best policies."


@exercise("despair")
def _(answer: Any) -> str:
    best = rl.solve(rl.four_by_three(step_reward=(answer := a_number(answer))))
    assert "up" in best.best_actions((4, 1)), (
        f"At {answer:g}, the agent in (4, 1) still goes {best.policy[4, 1]}: the long way round is "
        "cheaper than the −1 exit. Each step has to hurt more."
    )
    assert best.best_actions((3, 2)) != ["right"], (
        f"At {answer:g}, steps hurt so much that the agent in (3, 2) also takes the −1 exit, "
        "sooner than pay for one more step to reach +1."
    )
    return "From (4, 1) the +1 exit is four steps away, and from (3, 2) only two."


@exercise("recycling-robot")
def _(answer: Any) -> str:
    assert isinstance(answer, rl.World), "The answer is a world: rl.World(table, start, gamma=0.9)."
    meant = {
        ("high", "wait"): {("high", 1): 1},
        ("high", "search"): {("high", 4): 0.7, ("low", 4): 0.3},
        ("low", "wait"): {("low", 1): 1},
        ("low", "search"): {("low", 4): 0.6, ("high", -3): 0.4},
        ("low", "recharge"): {("high", 0): 1},
    }
    assert set(answer.states) == {"high", "low"} and not answer.exits, (
        f"The states are 'high' and 'low', and neither is an exit. Yours are {answer.states}. "
        "A flat battery is no state: the rescue happens within the step."
    )
    offered = [(s, a) for s in answer.states for a in answer.actions if answer.outcomes(s, a)]
    for state, action in meant:
        assert (state, action) in offered, f"In {state!r}, the robot should be able to {action!r}."
    for state, action in offered:
        assert (state, action) in meant, f"In {state!r}, the robot cannot {action!r}."
        found = {(to, r): round(p, 9) for p, to, r in answer.outcomes(state, action)}
        told = " or ".join(
            f"{to!r} for {r:g} with probability {p:g}" for (to, r), p in found.items()
        )
        assert found == meant[state, action], (
            f"Your {action!r} in {state!r} leads to {told}. Read that part of the story again."
        )
    assert answer.starts.tolist() == [answer.index("high")], "Give it start='high'."
    assert answer.gamma == 0.9, f"Your γ is {answer.gamma:g}. Give it gamma=0.9."
    return f"On a low battery, its best action is {rl.solve(answer).policy['low']!r}."
