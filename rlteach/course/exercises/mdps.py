"""Checks for notebook 01."""

from typing import Any

from rlteach.course.exercises.feedback import (
    Feedback,
    check_function,
    check_number,
    not_a_number,
    right,
    wrong,
)
from rlteach.exact.solvers import solve
from rlteach.worlds.classic import four_by_three
from rlteach.worlds.grid import GridWorld
from rlteach.worlds.policies import Policy
from rlteach.worlds.world import Outcome


def one_backup(answer: Any) -> Feedback:
    ahead, bump, pit = 0.8 * 0.76, 0.1 * -0.04, 0.1 * -1
    mistakes = {
        ahead + bump + pit: "It looks as if you left out R(s), the −0.04 for being in (3, 2).",
        -0.04 + 0.76: "It looks as if every move went as meant. One in five slips to a side.",
        -0.04 + ahead + pit: "A slip to the left hits the wall and stays in (3, 2), worth −0.04.",
        -0.04 + ahead + bump: "A slip to the right lands in the −1 exit.",
        -0.04 + (0.76 - 0.04 - 1) / 3: "The three outcomes are not equally likely.",
    }
    praise = "The good news from the +1 exit has now travelled two cells."
    nudge = "The best action is up. List its three outcomes, each with its probability and utility."
    return check_number(answer, -0.04 + ahead + bump + pit, mistakes, praise, nudge)


def look_ahead(function: Any) -> Feedback:
    U = {"A": 0.5, "B": -1.0, "C": 2.0}
    cases = [
        {"outcomes": [Outcome(1.0, "A", -0.04)], "U": U, "gamma": 1.0},
        {"outcomes": [Outcome(0.8, "A", -0.04), Outcome(0.2, "B", -0.04)], "U": U, "gamma": 1.0},
        {
            "outcomes": [Outcome(0.5, "C", 1.0), Outcome(0.3, "A", 0.0), Outcome(0.2, "B", -2.0)],
            "U": U,
            "gamma": 0.9,
        },
    ]
    return check_function(
        function,
        cases,
        lambda o, U, g: sum(p * (r + g * U[s]) for p, s, r in o),
        {
            "It looks as if you left out γ.": lambda o, U, g: sum(p * (r + U[s]) for p, s, r in o),
            "It looks as if you discounted the reward too. It is paid now; only U(s′) is later.": (
                lambda o, U, g: sum(p * g * (r + U[s]) for p, s, r in o)
            ),
            "It looks as if you left out the reward.": (
                lambda o, U, g: sum(p * g * U[s] for p, s, _ in o)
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
        },
        "Value iteration is this, a max over the actions, and a loop.",
    )


def draw_a_policy(answer: Any) -> Feedback:
    world = GridWorld(". . +1\n. . -1\nS . .", slip=0)
    policy, best = Policy(world, answer), solve(world)
    for state, choice in policy.items():
        actions = list(choice) if isinstance(choice, dict) else [choice]
        for action in (a for a in actions if a not in best.best_actions(state)):
            after = world.outcomes(state, action)[0].next_state
            reason = "It makes the way to the +1 exit longer, and each extra step costs 0.04."
            if after == state:
                reason = "It bumps into the edge, pays 0.04, and gets nowhere."
            elif world.exits.get(after, 0) < 0:
                reason = "It walks into the −1 exit, which is nearer but pays far less."
            return wrong(f"In {state}, {action!r} is not a best action. {reason}")
    return right("Where two moves tie, either is right: there are several best policies.")


def despair(answer: Any) -> Feedback:
    if (complaint := not_a_number(answer)) is not None:
        return complaint
    best = solve(four_by_three(step_reward=answer))
    if "up" not in best.best_actions((4, 1)):
        return wrong(
            f"At {answer:g}, the agent in (4, 1) still goes {best.policy[4, 1]}: the long way "
            "round is cheaper than the −1 exit. Each step has to hurt more."
        )
    if best.best_actions((3, 2)) == ["right"]:
        return wrong(
            f"At {answer:g}, steps hurt so much that the agent in (3, 2) also takes the −1 exit, "
            "sooner than pay for one more step to reach +1."
        )
    return right("From (4, 1) the +1 exit is four steps away, and from (3, 2) only two.")


CHECKS = [one_backup, look_ahead, draw_a_policy, despair]
