"""Our answers to the exercises that a lab races, so that its picture is true from the start."""

from typing import Any

import numpy as np

import rlteach as rl
from rlteach.arrays import Floats, Ints
from rlteach.course.exercises.checking import is_blank
from rlteach.validation import one_of


def yours_or_ours(exercise: str, answer: Any = ...) -> tuple[str, Any]:
    """A curve's name, and what to race: the learner's answer, or ours until they write one."""
    name, ours = ANSWERS[one_of("The exercise", exercise, list(ANSWERS))]
    return (f"our {name}", ours) if is_blank(answer) else (f"your {name}", answer)


class RootTD(rl.TD):
    def __init__(self, policy: Any) -> None:
        super().__init__(policy, rl.Power(0.5))


def curious(values: Floats, counts: Ints, rng: object) -> Any:
    return np.argmax(values + 1 / np.sqrt(counts + 1))


class ExpectedSarsa(rl.QLearning):
    explore: Any

    def next_value(self, s_next: int) -> Any:
        values, epsilon = self.action_values(s_next), self.explore.rate(self.N[s_next])
        return (1 - epsilon) * values.max() + epsilon * values.mean()


class DoubleQ(rl.QLearning):
    def start(self, world: rl.World) -> None:
        super().start(world)
        self.halves = np.array([self.Q, self.Q])

    def learn(self, s: int, a: int, r: float, s_next: int, ended: bool) -> None:
        i = int(self.rng.random() < 0.5)
        mine, other = self.halves[i], self.halves[1 - i]
        future = 0.0 if ended else other[s_next, mine[s_next].argmax()]
        self.N[s, a] += 1
        mine[s, a] += self.alpha(self.N[s, a]) * (r + self.gamma * future - mine[s, a])
        self.Q[s, a] = (mine[s, a] + other[s, a]) / 2


class DynaQ(rl.QLearning):
    planning = 10

    def start(self, world: rl.World) -> None:
        super().start(world)
        self.model = rl.LearnedModel(world)

    def learn(self, s: int, a: int, r: float, s_next: int, ended: bool) -> None:
        super().learn(s, a, r, s_next, ended)
        self.model.count(s, a, r, s_next, ended)
        for _ in range(self.planning):
            super().learn(*self.model.sample(self.rng))


def guesses(values: Floats, counts: Ints, luck: Floats) -> Any:
    return counts * values / (counts + 1) + luck / np.sqrt(counts + 1)


ANSWERS: dict[str, tuple[str, Any]] = {
    "your own agent": ("agent", RootTD),
    "curious rule": ("rule", curious),
    "expected sarsa": ("Expected SARSA", ExpectedSarsa),
    "double q": ("Double Q", DoubleQ),
    "dyna q": ("Dyna-Q", DynaQ),
    "thompson": ("Thompson", guesses),
}
