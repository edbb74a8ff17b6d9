"""Checks for notebook 06."""

from collections import Counter
from typing import Any

import numpy as np

import rlteach as rl
from rlteach.course.exercises.checking import exercise
from rlteach.course.exercises.comparing import (
    EXIT,
    Draw,
    agrees,
    an_agent,
    corridor,
    equals,
    same,
    settings,
)


@exercise("one-sarsa-update")
def _(answer: Any) -> str:
    def updated(future: float, gamma: float = 0.9) -> float:
        return 2 + 0.5 * (-1 + gamma * future - 2)

    mistakes = {
        updated(6): "That is Q-learning's answer. SARSA uses the action that is really taken next.",
        updated(1, gamma=1): "It looks as if you left out γ.",
        updated(10 / 3): "It looks as if you averaged. SARSA uses the one action taken next.",
        -1 + 0.9 * 1: "That is the target. Move half of the way to it.",
    }
    equals(answer, updated(1), mistakes, "Find r + γQ(s′, a′) first.")
    return f"Q-learning would have made it {updated(6):g}."


@exercise("expected-sarsa")
def _(answer: Any) -> str:
    an_agent(answer, rl.QLearning, "next_value")

    def inputs(draw: Draw) -> dict[str, Any]:
        values = draw.value(4)
        values[0] = values.max() if draw.coin() else values[0]
        return {
            "s_next": draw.whole(0, 3),
            "Q(s′)": values,
            "ε": draw.fraction(),
            "γ": draw.fraction(),
        }

    def value(s_next: int, Q: Any, epsilon: float, gamma: float) -> Any:
        agent = rl.start(corridor(gamma), answer(0.5, rl.EpsilonGreedy(epsilon)))
        agent.Q[s_next] = Q
        result = agent.next_value(s_next)
        assert np.ndim(result) == 0, (
            f"Your next_value gives {np.size(result)} numbers. An average is one: add up its terms."
        )
        return result

    def expected(s: int, Q: Any, epsilon: float, gamma: float = 1) -> Any:
        return (1 - epsilon) * Q.max() + epsilon * Q.mean()

    mistakes = {
        "That is the best value, as in Q-learning. Exploring lowers it.": lambda s, Q, *_: Q.max(),
        "That is the value of acting at random all the time.": lambda s, Q, *_: Q.mean(),
        "ε and 1 − ε have changed places.": lambda s, Q, e, g: expected(s, Q, 1 - e),
        "A random move may be any of the actions, the best one included.": (
            lambda s, Q, e, g: (1 - e) * Q.max() + e * (Q.sum() - Q.max()) / 3
        ),
        "Each action gets only its share of ε.": lambda s, Q, e, g: (1 - e) * Q.max() + e * Q.sum(),
        "Leave γ out. The update applies it.": lambda s, Q, e, g: g * expected(s, Q, e),
    }
    agrees(value, inputs, expected, mistakes, "your agent valued s′ at")
    return "SARSA's target, without the luck of the next action."


@exercise("double-q")
def _(answer: Any) -> str:
    an_agent(answer, rl.QLearning, "learn")
    agent = rl.start(corridor(1), answer(0.5))
    assert hasattr(agent, "halves"), "Keep the start method, which makes self.halves."

    def half_changed(agent: Any, step: tuple[Any, ...]) -> int | None:
        before = np.array(agent.halves)
        agent.learn(*step)
        changed = np.argwhere(agent.halves != before).tolist()
        assert len(changed) < 2, f"One step changed {len(changed)} entries. Toss a coin for a half."
        assert all(x[1:] == [*step[:2]] for x in changed), "Update the entry for s and a."
        return changed[0][0] if changed else None

    tosses = Counter(half_changed(agent, (0, 1, 1.0 + r, 1, False)) for r in range(1000))
    assert tosses[0] or tosses[1], "self.halves did not change. Store the new value in one half."
    assert tosses[0] and tosses[1], "The same half is always the one updated. Use self.rng."
    assert abs(tosses[0] - tosses[1]) < 150, (
        f"The coin picked half 0 in {tosses[0]} of 1,000 steps."
    )

    def inputs(draw: Draw) -> dict[str, Any]:
        # No two values tie, so there is one right answer.
        mine, other = (draw.rng.permutation(400)[:16].reshape(2, 2, 4) - 200) * draw.scale / 100
        tables = {"[Q(s), Q(s′)] in the chosen half": mine, "in the other": other}
        sizes = {"visit": draw.whole(1, 30), "α": draw.fraction(), "γ": draw.fraction()}
        return draw.step() | tables | sizes

    def update(s: int, a: int, r: float, s_next: int, ended: bool, *rest: Any) -> Any:
        mine, other, n, alpha, gamma = rest
        agent = rl.start(corridor(gamma), answer(lambda k: alpha if k == n else alpha / 2), seed=n)
        i = n % 2
        for _ in range(60):  # until the coin picks half i
            agent.halves[i, [s, s_next]], agent.halves[1 - i, [s, s_next]] = mine, other
            agent.Q[:], agent.N[s, a] = agent.halves.mean(axis=0), n - 1
            if half_changed(agent, (s, a, r, s_next, ended)) == i:
                assert agent.N[s, a] == n == agent.N.sum(), "Count the visit in self.N[s, a], once."
                assert same(agent.Q, agent.halves.mean(axis=0)), (
                    "The agent acts on self.Q, not the halves. Set self.Q[s, a] to their mean."
                )
                return agent.halves[i, s, a]
        return mine[0, a]

    def rule(future: Any = None, old: Any = None, step: float = 1, at_end: Any = (1, 0)) -> Any:
        """The update, or a mistaken one. `at_end` scales a last step's change, and its future."""

        def result(s: int, a: int, r: float, s_next: int, ended: bool, *rest: Any) -> Any:
            mine, other, _, alpha, gamma = rest
            change, ahead = at_end if ended else (1, 1)
            ahead *= future(mine, other) if future else other[1, mine[1].argmax()]
            estimate = old(mine[0, a], other[0, a]) if old else mine[0, a]
            return mine[0, a] + change * step * alpha * (r + gamma * ahead - estimate)

        return result

    mistakes = {
        "Nothing follows the end of a trial.": rule(at_end=(1, 1)),
        "One half both chose and valued, so the bias is still there.": rule(lambda m, o: max(m[1])),
        "The other half both chose and valued. Let this half choose.": rule(lambda m, o: max(o[1])),
        "This half should choose, and the other one value.": rule(lambda m, o: m[1, o[1].argmax()]),
        "Choose the best action in s_next, not in s.": rule(lambda m, o: o[1, m[0].argmax()]),
        "A step that ends the trial teaches too: its target is r.": rule(at_end=(0, 0)),
        "Subtract the old value from the target.": rule(old=lambda m, o: 0),
        "Subtract this half's own old value, not self.Q's.": rule(old=lambda m, o: (m + o) / 2),
        "That α is another visit's. Count the visit, and then ask self.alpha.": rule(step=0.5),
    }
    agrees(update, inputs, rule(), mistakes, "you made that half's Q(s, a)")
    return "One half picks the action, and the other says what it is worth."


@exercise("dyna-q")
def _(answer: Any) -> str:
    an_agent(answer, rl.QLearning, "learn")

    def inputs(draw: Draw) -> dict[str, Any]:
        step = draw.step()
        sizes = {"planning": draw.whole(0, 14), "α": draw.fraction() / 2, "γ": draw.fraction()}
        return step | {"each Q(s′, a′)": 0 if step["ended"] else draw.value()} | sizes

    def first_step(s: int, a: int, r: float, s_next: int, ended: bool, *rest: Any) -> Any:
        future, planning, alpha, gamma = rest
        agent = rl.start(corridor(gamma), answer(alpha))
        agent.planning, agent.Q[s_next] = planning, future
        agent.learn(s, a, r, s_next, ended)
        return agent.Q[s, a]

    def updates(count: Any) -> Any:
        return lambda s, a, r, t, ended, V, n, alpha, g: (1 - (1 - alpha) ** count(n)) * (r + g * V)

    mistakes = {
        "That is the real step alone. Now learn from imagined ones as well.": updates(lambda n: 1),
        "That is one update short. Learn from the real step too.": updates(lambda n: n),
        "That is one imagined step. Take self.planning of them.": updates(lambda n: 2),
        "That is always ten imagined steps. Take self.planning of them.": updates(lambda n: 11),
    }
    agrees(first_step, inputs, updates(lambda n: n + 1), mistakes, "a first step made Q(s, a)")
    # With two steps in the model, about half of the daydreams should be of each.
    agent = rl.start(corridor(1), answer(0.01))
    agent.planning = 200
    agent.learn(0, 1, 0.0, 1, False)
    agent.learn(1, 1, 1.0, EXIT, True)
    assert agent.Q[0, 1] > 0 and agent.Q[1, 1] > 0.3, (
        "The same step is replayed every time. Draw each afresh from self.model.sample."
    )
    return "The reward now travels back along steps that the agent only remembers."


@exercise("middle-way")
def _(answer: Any) -> str:
    settings(answer, "epsilon", "alpha")
    agent = rl.Sarsa(answer["alpha"], rl.EpsilonGreedy(answer["epsilon"]))
    route = rl.train(rl.cliff(), agent, episodes=500, runs=50, max_steps=1000).policy.route()
    assert route[-1] == (12, 1), "The values are too unsettled to lead to the goal. Try another α."
    rows = Counter(row for _, row in route)
    assert not rows[4], "SARSA takes the top row. Explore less, or try an α near 0.1."
    assert rows[3] > rows[2], "SARSA keeps to the edge: it explores too little to be afraid of it."
    return "One row of room is enough when falls are rare and one fall is not overrated."
