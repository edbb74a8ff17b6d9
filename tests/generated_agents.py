"""Agents, rules and schedules made at random from the constructs that students use.

Each reads a step count `t` or a visit count `n`, so its overflows and other surprises come late.
"""

import random

TEMPLATE = """
import math
import numpy as np
import rlteach as rl

C, TABLE = {constant}, np.linspace(-1, 1, 700)

def schedule(n):
    t = n
    return min(1, abs({schedule}))

def rule(values, counts, rng):
    t = counts.sum() + 1
    if rng.random() < 0.3:
        return rng.integers(len(values))
    return {choice}

class Generated(rl.QLearning):
    decay = 0.5

    def start(self, world):
        super().start(world)
        self.t, self.count, self.total = 0, 1, 0.0
        self.e, self.seen = np.zeros(4), np.zeros(4, dtype=int)

    def learn(self, s, a, r, s_next, ended):
        self.t += 1
        t, x, k = self.t, 0.0, 1
{statements}
        super().learn(s, a, r + 0.01 * np.tanh(float(x)), s_next, ended)

agent = Generated({alpha}, {explore})
"""

WHOLE = [
    *["t", "t", "(t // 100)", "(t % 7)", "(600 - t)", "2", "-3", "C"],
    *["({i} + {i})", "({i} - {i})", "({i} * {i})", "({i} // {i})", "({i} % {i})", "abs({i})"],
    *["(2 ** (t // 12))", "({i} ** 3)", "(2 ** -(t // 500))", "(1 << (t // 11))", "({i} >> 2)"],
    *["int({f})", "round({f})", "math.floor({f})", "max({i}, {i})", "({i} if {b} else {i})"],
    *["int({b})", "({b} * {i})"],
]
REAL = [
    *["0.5", "(t / 300)", "(1 - t / 600)", "TABLE[t % 700]", "TABLE[t]", "{i}", "({i} / {i})"],
    *["({f} + {f})", "({f} - {f})", "({f} * {f})", "({f} / {f})", "({f} % {f})", "({f} // 2)"],
    *["({f} ** 2)", "(abs({f}) ** 0.5)", "(0.99 ** t)", "({f} ** -1)", "min({f}, {f})"],
    *["math.exp({f})", "math.sqrt({f})", "math.log({f})", "np.sqrt({f})", "np.log({f})"],
    *["(0 if {b} else {f})", "max(0, {f})", "float({i})"],
]
TRUTH = [
    "(t > 500)",
    "({f} > {f})",
    "({i} == {i})",
    "({i} in (0, 1))",
    "(not {b})",
    "({b} and {b})",
]
IN_LEARN = {
    "i": ["s", "a", "k", "self.count", "self.N[s, a]", "self.seen[a]", "self.Q[s].argmax()"],
    "f": [
        "r",
        "x",
        "self.total",
        "self.decay",
        "self.Q[s, a]",
        "self.e.sum()",
        "self.rng.random()",
    ],
    "b": ["ended", "(self.N[s, a] > 5)"],
}
STATEMENTS = [
    *["x = {f}", "x += {f}", "k = {i}", "self.count += {i}", "self.count = {i}"],
    *["self.total += {f}", "self.total = {i}", "self.decay *= 0.999", "self.e[a] = {f}"],
    *["self.seen[a] += {i}", "self.seen[a] = {f}", "self.e *= {f}", "self.e += self.Q[s] * {f}"],
    "if {b}:\n    x = {f}\nelse:\n    k = {i}",
    "if t < 650 or {b}:\n    y = {f}\nx += y",
    "for j in range(t % 4):\n    k = k * 3 + j\n    x += self.e[j]",
    "while k < t:\n    k = 2 * abs(k) + 1",
    "x = sum([q * {f} for q in self.Q[s]])",
    "self.e[self.e > {f}] = 0",
]
CHOICES = [
    "values.argmax()",
    "np.argmax(values + {f} / np.sqrt(counts + 1))",
    "rng.choice(np.flatnonzero(values == values.max()))",
    "{i} % len(values)",
]


def generated_agent(seed):
    """The source of a cell that leaves an `agent`."""
    pick = random.Random(seed).choice

    def fill(text, extra, depth=2):
        while (at := text.find("{")) >= 0:
            kind = text[at + 1]
            options = {"i": WHOLE, "f": REAL, "b": TRUTH}[kind] + 2 * extra.get(kind, [])
            chosen = pick([x for x in options if depth or "{" not in x])
            text = text[:at] + fill(chosen, extra, depth - 1) + text[at + 3 :]
        return text

    lines = "\n".join(fill(pick(STATEMENTS), IN_LEARN, 1) for _ in range(3)).splitlines()
    return TEMPLATE.format(
        constant=pick([1, 7, 2**40]),
        schedule=fill("{f}", {}),
        choice=fill(pick(CHOICES), {}),
        statements="\n".join(" " * 8 + line for line in lines),
        alpha=pick(["0.5", "schedule"]),
        explore=pick(["rule", "rl.EpsilonGreedy(schedule)", "rl.EpsilonGreedy(0.2)"]),
    )
