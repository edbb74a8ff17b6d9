"""Checks for notebook 06."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from rlteach.algorithms.action_values import QLearning, Sarsa
from rlteach.algorithms.exploration import EpsilonGreedy
from rlteach.course.exercises.feedback import (
    Feedback,
    check_number,
    class_complaint,
    diagnose,
    right,
    same,
    settings_complaint,
    wrong,
)
from rlteach.engine.copies import start
from rlteach.engine.train import train
from rlteach.worlds.classic import cliff
from rlteach.worlds.grid import GridWorld

CORRIDOR = GridWorld("S . +1", step_reward=0, slip=0, gamma=0.9)
RIGHT = CORRIDOR.action_index("right")
OLD = (7.0, -4.0)  # Q(s, a) in each half, before the step


def one_sarsa_update(answer: Any) -> Feedback:
    def updated(future: float, gamma: float = 0.9) -> float:
        return 2 + 0.5 * (-1 + gamma * future - 2)

    mistakes = {
        updated(6): "That is Q-learning's answer. SARSA uses the action that is really taken next.",
        updated(1, gamma=1): "It looks as if you left out γ.",
        updated(10 / 3): "It looks as if you averaged. SARSA uses the one action taken next.",
        -1 + 0.9 * 1: "That is the target. Move half of the way to it.",
    }
    praise = f"Q-learning would have made it {updated(6):g}."
    return check_number(answer, updated(1), mistakes, praise, "Find r + γQ(s′, a′) first.")


def expected_sarsa(cls: Any) -> Feedback:
    if (complaint := class_complaint(cls, QLearning)) is not None:
        return complaint
    for values, epsilon in ([4.0, 1.0, -8.0, 2.0], 0.2), ([3.0, 3.0, -1.0, 1.0], 0.5):
        agent, Q = start(CORRIDOR, cls(1, EpsilonGreedy(epsilon))), np.array(values)
        agent.Q[1] = Q
        if agent.next_value(1) is None:
            return wrong("Your next_value gives None. Is a return missing?")
        agent.learn(0, RIGHT, 0.0, 1, False)
        got, wanted = agent.Q[0, RIGHT] / 0.9, (1 - epsilon) * Q.max() + epsilon * Q.mean()
        if not same(got, wanted):
            mistakes = {
                Q.max(): "That is the best value, as in Q-learning. Exploring lowers it.",
                Q.mean(): "That is the value of acting at random all the time.",
                epsilon * Q.max() + (1 - epsilon) * Q.mean(): "ε and 1 − ε have changed places.",
                (1 - epsilon) * Q.max() + epsilon * (Q.sum() - Q.max()) / 3: (
                    "A random move may be any of the actions, the best one included."
                ),
                (1 - epsilon) * Q.max()
                + epsilon * Q.sum(): "Each action gets only its share of ε.",
                0.9 * wanted: "Leave γ out. The update applies it.",
            }
            return wrong(
                f"With Q(s′) = {values} and ε = {epsilon}, your agent valued s′ at {got:.4g}; it "
                f"should be {wanted:.4g}. {diagnose(got, mistakes)}"
            )
    return right("SARSA's target, without the luck of the next action.")


def double_q(cls: Any) -> Feedback:
    if (complaint := class_complaint(cls, QLearning)) is not None:
        return complaint
    updated = set()
    for seed in range(20):
        agent, ended = start(CORRIDOR, cls(0.5), seed), seed % 4 == 3
        if not hasattr(agent, "halves"):
            return wrong("Keep the start method, which makes self.halves.")
        agent.halves[:, 1], agent.halves[:, 0, RIGHT] = [[5, 1, 0, 0], [2, 3, 0, 0]], OLD
        agent.Q[:] = agent.halves.mean(axis=0)
        agent.learn(0, RIGHT, 1.0, 1, ended)
        changed = np.flatnonzero(agent.halves[:, 0, RIGHT] != OLD)
        if len(changed) != 1:
            return wrong(f"One step changed {len(changed)} of the halves. Toss a coin to pick one.")
        updated.add(i := int(changed[0]))
        if fault := _fault_in_double_update(agent, i, ended):
            return wrong(fault)
    if len(updated) < 2:
        return wrong("In twenty steps, the same half was always the one updated. Use self.rng.")
    return right("One half picks the action, and the other says what it is worth.")


def _fault_in_double_update(agent: Any, i: int, ended: bool) -> str:
    mine, other = agent.halves[i, 1], agent.halves[1 - i, 1]
    old, got = OLD[i], agent.halves[i, 0, RIGHT]

    def towards(future: float, estimate: float = old) -> float:
        return old + 0.5 * (1 + 0.9 * future - estimate)

    future = 0 if ended else other[mine.argmax()]
    if not same(got, towards(future)):
        mistakes = {
            towards(future / 0.9): "It looks as if you left out γ, which is self.gamma.",
            towards(other[mine.argmax()]): "Nothing follows the end of a trial.",
            towards(mine.max()): "One half both chose and valued, so the bias is still there.",
            towards(other.max()): "The other half both chose and valued. Let this half choose.",
            towards(mine[other.argmax()]): "This half should choose, and the other one value.",
            towards(future, 0): "Subtract the old value from the target.",
            towards(future, sum(OLD) / 2): "Subtract this half's own old value, not self.Q's.",
            towards(future) - old: "Add the correction to the old value, with +=.",
        }
        return (
            f"With r = 1, γ = 0.9, α = 0.5 and ended = {ended}, you updated a half that had "
            f"Q(s, a) = {old:g} and Q(s′) = {mine.tolist()}; the other had {other.tolist()}. You "
            f"got {got:.4g}, and it should be {towards(future):.4g}. {diagnose(got, mistakes)}"
        )
    if agent.N[0, RIGHT] != 1:
        return "The update is right, but count the visit in self.N[s, a]: schedules need it."
    if not same(agent.Q[0, RIGHT], agent.halves[:, 0, RIGHT].mean()):
        return (
            "The halves are right. Now set self.Q[s, a] to their mean, since the agent acts on it."
        )
    return ""


def dyna_q(cls: Any) -> Feedback:
    if (complaint := class_complaint(cls, QLearning)) is not None:
        return complaint
    for planning in (10, 3):
        agent = start(CORRIDOR, cls(0.1))
        agent.planning = planning
        agent.learn(1, RIGHT, 1.0, 2, True)
        got, wanted = agent.Q[1, RIGHT], 1 - 0.9 ** (planning + 1)
        if not same(got, wanted):
            mistakes = {
                0.1: "That is the real step alone. Now learn from imagined ones as well.",
                1 - 0.9**planning: "That is one update short. Learn from the real step too.",
                1 - 0.9**2: "That is one imagined step. Take self.planning of them.",
                1 - 0.9**11: "That is always ten imagined steps. Take self.planning of them.",
            }
            return wrong(
                f"With planning = {planning} and α = 0.1, one step that pays 1 and ends the trial "
                f"should make Q {wanted:.4g}. Yours is {got:.4g}. {diagnose(got, mistakes)}"
            )
    # With two steps in the model, some of the daydreams should be of each.
    for seed in range(20):
        agent = start(CORRIDOR, cls(0.1), seed)
        agent.planning = 10
        agent.learn(0, RIGHT, 0.0, 1, False)
        agent.learn(1, RIGHT, 1.0, 2, True)
        if agent.Q[0, RIGHT] > 0 and agent.Q[1, RIGHT] > 0.15:
            return right("The reward now travels back along steps that the agent only remembers.")
    return wrong("The same step is replayed every time. Draw each afresh from self.model.sample.")


def middle_way(answer: Mapping[str, Any]) -> Feedback:
    if (complaint := settings_complaint(answer, "epsilon", "alpha")) is not None:
        return complaint
    agent = Sarsa(answer["alpha"], EpsilonGreedy(answer["epsilon"]))
    route = train(cliff(), agent, episodes=500, runs=50, max_steps=1000).policy.route()
    if route[-1] != (12, 1):
        return wrong("The values are too unsettled to lead to the goal. Try a less extreme α.")
    row = max(row for _, row in route)
    if row == 2:
        return wrong("SARSA keeps to the edge: it explores too little to be afraid of it.")
    if row == 4:
        return wrong("SARSA takes the top row. Explore less, or try an α near 0.1.")
    return right("One row of room is enough when falls are rare and one fall is not overrated.")


CHECKS = [one_sarsa_update, expected_sarsa, double_q, dyna_q, middle_way]
