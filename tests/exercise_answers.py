"""Wrong answers with what their feedback should say, and right answers unlike the solutions."""

import math
from itertools import accumulate, pairwise

import numpy as np

import rlteach as rl
from rlteach import backgammon as bg
from rlteach.brain import Trial


def td_agent(change):
    class Mine(rl.PassiveAgent):
        def learn(self, s, a, r, s_next, ended):
            self.N[s] += 1
            self.U[s] += change(self.U[s], r, self.gamma, self.U[s_next], self.N[s])

    return Mine


def robot(flat=((0.6, "low", 4), (0.4, "high", -3)), gamma=0.9, **more):
    high = {"search": [(0.3, "low", 4), (0.7, "high", 4)], "wait": [(1, "high", 1)], **more}
    low = {"search": flat, "wait": [(1, "low", 1)], "recharge": [(1, "high", 0)]}
    return rl.World({"low": low, "high": high}, "high", gamma=gamma)


def steps(trials):
    return [step for trial in trials for step in pairwise(trial)]


def share(found, s, s_next):
    return found.count((s, s_next)) / sum(a == s for a, _ in found)


def valuing(next_value):
    class Mine(rl.QLearning):
        def next_value(self, s_next):
            return next_value(self.Q[s_next], self.explore.rate(self.N[s_next]))

    return Mine


def double_q(future, coin=lambda rng: rng.integers(2), combine=np.mean, subtract=1):
    class Mine(rl.QLearning):
        def start(self, world):
            super().start(world)
            self.halves = np.array([self.Q, self.Q])

        def learn(self, s, a, r, s_next, ended):
            i = coin(self.rng)
            target = r + self.gamma * future(
                self.halves[i, s_next], self.halves[1 - i, s_next], ended
            )
            self.N[s, a] += 1
            self.halves[i, s, a] += self.alpha(self.N[s, a]) * (
                target - subtract * self.halves[i, s, a]
            )
            self.Q[s, a] = combine(self.halves[:, s, a])

    return Mine


def decoupled(mine, other, ended):
    return 0 if ended else other[mine.argmax()]


def dyna_q(real=1, imagined=None, pick=lambda seen, rng: seen[rng.integers(len(seen))]):
    class Mine(rl.QLearning):
        seen = ()

        def learn(self, *step):
            self.seen += (step,)
            dreams = range(self.planning if imagined is None else imagined)
            for replayed in [step] * real + [pick(self.seen, self.rng) for _ in dreams]:
                super().learn(*replayed)

    return Mine


KINDS = {"photos": "Supervised", "juggling": "reinforcement learning", "shoppers": "unsupervised"}

MISTAKES = {
    "kinds-of-learning": [
        (KINDS | {"juggling": "supervised"}, "told how well it did"),
        (KINDS | {"photos": ...}, "still to be"),
    ],
    "count-states": [(42, "added"), (1064, "added"), (360, "not 6 × 2")],
    "best-action": [
        (lambda v: max(v.values()), "That is a value"),
        (max, "names"),
        (lambda v: max(v, key=lambda a: max(v[a], 0)), "start from 0"),
    ],
    "pass-it-by": [
        ("S . +1", "two exits"),
        ("+1 . S . +2", "right beside S"),
        ("+1 S . +1.04", "no other route beats"),
        ("S +1 . +5", "no other route beats"),
    ],
    "one-backup": [(0.504, "left out R(s)"), (0.72, "slips"), (0.468, "wall"), (0.46, "close")],
    "look-ahead": [
        (lambda o, U, g: sum(p * (r + U[s]) for p, s, r in o), "left out γ"),
        (lambda o, U, g: sum(r + g * U[s] for _, s, r in o), "probabilities"),
        (lambda o, U, g: [].append(g), "return missing"),
    ],
    "draw-a-policy": [
        ("> > +1\n^ ^ -1\n^ ^ ^", "−1 exit"),
        ("^ > +1\n^ ^ -1\n^ ^ <", "bumps"),
        ("> > +1\n^ ^ -1\nS ^ <", "gap at (1, 1)"),
    ],
    "despair": [(-0.04, "hurt more"), (-2, "also takes"), (1, "never ends")],
    "recycling-robot": [
        (robot(flat=[(0.6, "low", 4), (0.4, "high", 1)]), "'high' for 1 with probability 0.4"),
        (robot(recharge=[(1, "high", 0)]), "cannot 'recharge'"),
        (robot(gamma=0.5), "gamma=0.9"),
        (rl.four_by_three(), "The states are"),
    ],
    "every-visit": [(0.92, "first-visit"), (1.4, "divided by the trials")],
    "rewards-to-go": [
        (lambda r, g: list(accumulate(r[::-1]))[::-1], "left out γ"),
        (lambda r, g: list(accumulate(r[::-1], lambda G, x: x + g * G)), "Reverse"),
    ],
    "no-second-visit": [("S . +1", "bump"), ("1 #\nS 1\n1 #", "pays the same")],
    "solve-the-model": [(0.536, "third trial"), (0.918, "true utility"), (0.933, "average")],
    "count-a-model": [
        (lambda t, s, n: steps(t).count((s, n)), "That is the count"),
        (lambda t, s, n: share(steps([[x for trial in t for x in trial]]), s, n), "joined"),
        (lambda t, s, n: steps(t).count((s, n)) / sum(x.count(s) for x in t), "never left"),
    ],
    "early-warning": [(0.2, "73.0"), (0.7, "too soon"), (0, "for ever"), (45, "from 0 to 1")],
    "one-td-update": [(0.68, "target"), (0.18, "TD error"), (0.565, "left out γ")],
    "td-error": [
        (lambda U, r, V, g, ended: r + g * V - U, "Nothing follows the end"),
        (lambda U, r, V, g, ended: abs(r + (0 if ended else g * V) - U), "sign is lost"),
        (lambda U, r, V, g, ended: r + (0 if ended else 0.9 * V) - U, "whatever gamma is"),
        (lambda U, r, V, g, ended: U - r - (0 if ended else g * V), "sign"),
    ],
    "a-good-schedule": [
        (0.05, "Σα² is infinite"),
        (lambda n: n**-0.5, "Σα² is infinite"),
        (lambda n: 1 / n**2, "Σα is finite"),
        (lambda n: 1 / 2**n, "Σα is finite"),
        (lambda n: 1 / n, "linger"),
        (lambda n: n**-0.51, "Both conditions hold"),
        (lambda n: 60 / (59 + n), "noisy"),
        (lambda n: 5 / n, "from 0 to 1"),
    ],
    "your-own-agent": [
        (td_agent(lambda U, r, g, V, n: (r + V - U) / n**0.5), "left out γ"),
        (td_agent(lambda U, r, g, V, n: (r + g * V - U) / n), "α is 1/n"),
        (td_agent(lambda U, r, g, V, n: (r + g * V) / n**0.5), "subtract U(s)"),
        (td_agent(lambda U, r, g, V, n: (U - r - g * V) / n**0.5), "away from"),
        (td_agent(lambda U, r, g, V, n: (r + g * V - U) / (n - 1) ** 0.5), "division by zero"),
    ],
    "chance-of-a-tie": [(0.4, "random move"), (0.85, "no tie")],
    "softmax": [
        (lambda v, T: np.exp(v / T), "Divide"),
        (lambda v, T: np.exp(v * T) / np.exp(v * T).sum(), "multiplied"),
    ],
    "curious-rule": [
        (lambda v, n, rng: v.argmax(), "bonus"),
        (lambda v, n, rng: (v + 1 / (n + 1)).argmax(), "bonus"),
        (lambda v, n, rng: max(v + 1 / np.sqrt(n + 1)), "not its score"),
        (lambda v, n, rng: (v + 1 / (np.sqrt(n) + 1)).argmax(), "inside the root"),
        (lambda v, n, rng: (v + 1 / np.sqrt(n)).argmax(), "inside the root"),
    ],
    "thrifty-explorer": [
        ({"R_plus": 0.5, "N_e": 2}, "so low an R⁺"),
        ({"R_plus": 4, "N_e": 8}, "too long"),
        ({"R_plus": 4, "N_e": 1.5}, "whole number"),
    ],
    "one-sarsa-update": [(3.2, "Q-learning's answer"), (-0.1, "target"), (1, "left out γ")],
    "expected-sarsa": [
        (valuing(lambda Q, e: Q.mean()), "at random all the time"),
        (valuing(lambda Q, e: e * Q.max() + (1 - e) * Q.mean()), "changed places"),
        (valuing(lambda Q, e: (1 - e) * Q.max() + e * np.sort(Q)[:3].mean()), "best one included"),
    ],
    "double-q": [
        (double_q(lambda mine, other, ended: 0 if ended else mine.max()), "bias is still there"),
        (double_q(lambda mine, other, ended: 0 if ended else other.max()), "other half both"),
        (double_q(lambda mine, other, ended: other[mine.argmax()]), "Nothing follows the end"),
        (double_q(decoupled, subtract=0), "Subtract the old value"),
        (double_q(decoupled, coin=lambda rng: 0), "same half"),
        (double_q(decoupled, combine=lambda pair: 0), "their mean"),
    ],
    "dyna-q": [
        (dyna_q(imagined=0), "real step alone"),
        (dyna_q(real=0), "one update short"),
        (dyna_q(pick=lambda seen, rng: seen[-1]), "same step"),
        (dyna_q(imagined=10), "always ten"),
    ],
    "middle-way": [({"epsilon": 0, "alpha": 0.5}, "edge"), ({"epsilon": 0.3, "alpha": 0.5}, "top")],
    "one-trace": [(0.45, "replacing"), (0.625, "left out γ")],
    "next-traces": [
        (lambda e, s, g, lam: g * lam * e + np.eye(len(e))[s], "accumulating"),
        (lambda e, s, g, lam: g * lam * np.maximum(e, np.eye(len(e))[s]), "faded last"),
    ],
    "pile-up": [({"alpha": 0.1, "lam": 0.5}, "overshoot"), ({"alpha": 1, "lam": 1}, "suffer too")],
    "one-weight": [(0.118, "just left"), (0.106, "left out the feature"), (0.012, "the change")],
    "delta-rule": [
        (lambda t, f, G, a: t + a * (G - t @ f), "same amount"),
        (lambda t, f, G, a: t + a * (G - t * f) * f, "one by one"),
    ],
    "few-features": [
        (lambda s: [1, *s], "mostly depend"),
        (lambda s: [abs(s[0] - 4) + abs(s[1] - 9)], "no constant"),
        (lambda s: [1, 2, 3, 4], "4 features"),
        (lambda s: [].append(s), "finite numbers"),
    ],
    "two-views": [(0.3, "black's view"), (0.7, "negative")],
    "sum-of-gradients": [
        (lambda g, lam: sum(lam**k * x for k, x in enumerate(g)), "oldest"),
        (lambda g, lam: sum(lam ** (len(g) - k) * x for k, x in enumerate(g)), "once too often"),
    ],
    "only-the-six": [
        (bg.Board(), "both dice"),
        (bg.Board({13: 1}, {6: 2}), "25 − p"),
        (bg.Board({13: 1}, {18: 2}), "cannot play a 6"),
        (bg.Board({1: 1}, {6: 2}), "should go on"),
    ],
    "beat-the-odds": [
        (lambda after: list(after.mover.values()).count(1), "sign"),
        (lambda after: after.pips[1] - after.pips[0], "punish blots"),
    ],
    "new-chance": [(0.881, "uses the reward"), (0.401, "left out β"), (-0.8, "softmax")],
    "both-updates": [
        (lambda U, p, r, V, a, b: (U + a * (r + V - U), p + b * (r + V - p)), "like a Q value"),
    ],
    "timid-actor": [
        ({"alpha": 0.1, "beta": 0.2}, "middle row"),
        ({"alpha": 0.5, "beta": 0}, "Both"),
        ({"alpha": 0.1, "beta": 0.01}, "not settled"),
    ],
    "two-choices": [(0.168, "second choice alone"), (0.416, "staying"), (0.155, "temperature")],
    "thompson": [(lambda Q, n, z: (n * Q + z) / (n + 1), "variance")],
    "keep-up": [
        ({"alpha": 0.1, "epsilon": 0.05}, "How old"),
        ({"alpha": 0.7, "epsilon": 0.3}, "dear"),
    ],
    "one-nudge": [(0.6, "baseline"), (-1.6, "1 − π")],
    "double-dqn": [(lambda online, target: target.max(axis=1), "plain DQN")],
    "hasty-policy": [({"alpha": 0.01}, "certain"), ({"alpha": 5}, "too hasty")],
    "dopamine-rate": [(-0.21, "That is δ"), (1.0, "gain")],
    "three-factors": [
        (lambda x, v, D: x * v * D / 20, "resting rate"),
        (lambda x, v, D: x * x * v * (D - 5) / 20, "by hand"),
    ],
    "let-down": [
        ([Trial(light=0, reward=300)] * 100, "just as expected"),
        ([Trial(light=0, reward=300)] * 100 + [Trial(light=0)], "for certain"),
        ([Trial(light=0, reward=300, size=0.2)], "too easy"),
        ([Trial(light=0, reward=300)], "better than expected"),
    ],
}

# An exercise, some text in its solution, what a learner wrote instead, and what they are told.
EDITS = [
    (
        "rewards-to-go",
        "to_go[::-1]",
        "np.array(to_go[::-1], np.zeros_like(rewards).dtype)",
        "whole",
    ),
    ("your-own-agent", "self.gamma", "0.9", "whatever gamma is"),
    ("your-own-agent", "self.U[s] +=", "return", "self.U did not change"),
    ("your-own-agent", "self.U[s] +=", "U =", "self.U did not change"),
    ("your-own-agent", "self.U[s] +=", "self.U[s_next] +=", "another state's"),
    (
        "your-own-agent",
        "future = 0 if ended else",
        "if ended: return\n        future =",
        "teaches too",
    ),
    ("your-own-agent", "def learn", "def lern", "It has lern"),
    ("expected-sarsa", "def next_value", "def next_values", "It has next_values"),
    ("expected-sarsa", "values.mean()", "values / 4", "add up its terms"),
    ("double-q", "self.alpha(self.N[s, a])", "0.5", "whatever α is"),
    (
        "double-q",
        "self.alpha(self.N[s, a])",
        "self.alpha(max(1, self.N[s, a] - 1) + 99)",
        "then ask",
    ),
    ("double-q", "mine[s_next].argmax()", "mine[s].argmax()", "not in s"),
    ("double-q", "< 0.5", "< 0.3", "picked half 0"),
]

DOUBLE_Q = """class DoubleQ(DoubleQ):
    def learn(self, s, a, r, s_next, ended):
        first, second = self.halves if np.random.rand() > 0.5 else self.halves[::-1]
        self.N[s][a] = n = self.N[s][a] + 1
        target = r if ended else r + self.gamma * second[s_next][np.argmax(first[s_next])]
        first[s][a] = (1 - self.alpha(n)) * first[s][a] + self.alpha(n) * target
        self.Q = self.halves.mean(axis=0)
"""
DYNA_Q = """class DynaQ(DynaQ):
    def learn(self, *step):
        self.model.count(*step)
        for step in [step, *(self.model.sample(self.rng) for _ in range(self.planning))]:
            rl.QLearning.learn(self, *step)
"""
OWN_COUNTS = """class MyTD(rl.PassiveAgent):
    def start(self, world):
        super().start(world)
        self.visits = {}

    def learn(self, s, a, r, s_next, ended):
        self.visits[s] = self.visits.get(s, 0) + 1
        alpha = self.visits[s] ** -0.5
        self.U[s] = (1 - alpha) * self.U[s] + alpha * (r + self.gamma * self.U[s_next])
"""


def cautious(after):
    points = [(point, n) for point, n in after.mover.items()]
    made = sum((6 if point in range(4, 9) else 2) for point, n in points if n > 1)
    return after.pips[1] + made - sum(3 * (n == 1) + 4 * n for _, n in points)


ALSO_RIGHT = {
    "thompson": [
        lambda Q, n, z: (n * Q + z * (n + 1) ** 0.5) / (n + 1),
        lambda Q, n, z: [
            q - q / (k + 1) + x / (k + 1) ** 0.5 for q, k, x in zip(Q, n, z, strict=True)
        ],
    ],
    "double-dqn": [
        lambda q, t: t[np.arange(len(q)), q.argmax(axis=1)],
        lambda q, t: [row[np.argmax(x)] for x, row in zip(q, t, strict=True)],
    ],
    "kinds-of-learning": [KINDS],
    "best-action": [lambda v: max(reversed(v), key=v.get), lambda v: sorted(v, key=v.get)[-1]],
    "pass-it-by": [". . 9\ns 1 #"],
    "look-ahead": [
        lambda o, U, g: sum(x.probability * (x.reward + g * U[x.next_state]) for x in o),
        lambda o, U, g: np.average([r + g * U[s] for _, s, r in o], weights=[x[0] for x in o]),
    ],
    "draw-a-policy": ["> > +1\n> ^ -1\n> ^ <", "→→+1\n↑↑-1\n→↑←"],
    "despair": [-1.64, -0.46],
    "recycling-robot": [robot(flat=[(0.4, "high", -3), (0.3, "low", 4), (0.3, "low", 4)])],
    "every-visit": [0.933, np.float32(0.9333)],
    "rewards-to-go": [
        lambda r, g: np.array(list(accumulate(r[::-1], lambda G, x: x + g * G)))[::-1],
        lambda r, g: (np.polyval(r[t:][::-1], g) for t in range(len(r))),
    ],
    "no-second-visit": ["0 #\nS 2\n0 #"],
    "count-a-model": [
        lambda t, s, n: share(steps(t), s, n),
        lambda t, s, n: np.mean([b == n for a, b in steps(t) if a == s]),
    ],
    "early-warning": [0.42, 0.47],
    "td-error": [
        lambda U, r, V, g, ended: r - U + (1 - ended) * g * V,
        lambda U, r, V, g, ended: r - U if ended is True else g * V - (U - r),
    ],
    "a-good-schedule": [
        rl.Power(0.7),
        rl.Harmonic(3),
        rl.Harmonic(8),
        lambda n: min(1, 5 / n),
        lambda n: 1 / (math.sqrt(n) * math.log(n + 2) ** 0.75),
    ],
    "your-own-agent": [td_agent(lambda U, r, g, V, n: (r + g * V - U) / math.sqrt(n)), OWN_COUNTS],
    "softmax": [
        lambda v, T: np.exp(v / T) / np.exp(v / T).sum(),
        lambda v, T: [1 / sum(math.exp((y - x) / T) for y in v) for x in v],
    ],
    "curious-rule": [
        lambda v, n, rng: len(v) - 1 - int(np.argmax((v + (n + 1) ** -0.5)[::-1])),
        lambda v, n, rng: max(
            rng.permutation(len(v)), key=lambda a: v[a] + 1 / math.sqrt(n[a] + 1)
        ),
    ],
    "thrifty-explorer": [{"R_plus": 3, "N_e": 2}],
    "expected-sarsa": [
        valuing(lambda Q, e: (e / len(Q) + (1 - e) * (Q.max() == Q) / sum(Q.max() == Q)) @ Q),
        valuing(lambda Q, e: max(Q) - e * (max(Q) - sum(Q) / len(Q))),
    ],
    "double-q": [double_q(decoupled), DOUBLE_Q],
    "dyna-q": [dyna_q(), DYNA_Q],
    "next-traces": [
        lambda e, s, g, lam: [1 if i == s else g * lam * x for i, x in enumerate(e)],
        lambda e, s, g, lam: np.maximum(g * lam * e, np.eye(len(e))[s]),
    ],
    "delta-rule": [
        lambda t, f, G, a: t - a * f * (np.sum(t * f) - G),
        lambda t, f, G, a: [w + a * (G - np.dot(t, f)) * x for w, x in zip(t, f, strict=True)],
    ],
    "few-features": [
        lambda s: (2, abs(s[0] - 4), abs(s[1] - 9)),
        lambda s: np.array([np.abs(np.subtract(s, (4, 9))).sum(), 1]),
    ],
    "sum-of-gradients": [
        lambda g, lam: sum(lam**k * x for k, x in enumerate(g[::-1])),
        lambda g, lam: np.polyval(g, lam),
    ],
    "only-the-six": [bg.Board({24: 1}, {8: 2})],
    "beat-the-odds": [cautious, lambda after: cautious(after) / 100 - 1],
    "both-updates": [
        lambda U, p, r, V, a, b: [(1 - a) * U + a * (r + V), p + b * (r + V - U)],
        lambda U, p, r, V, a, b: np.array([U, p]) + np.array([a, b]) * (r + V - U),
    ],
    "three-factors": [
        lambda x, v, D: x * v * (D / 20 - 0.25),
        lambda x, v, D: 0.05 * (D - 5) * v * x,
    ],
}


def trained(make, table):
    """What an agent has learned from real episodes, with large rewards of both signs."""

    def probe(cls, rng):
        world = rl.GridWorld(
            "S . +30\n. . -40", step_reward=rng.normal(), gamma=rng.uniform(0.5, 1)
        )
        runs = rl.train(world, make(cls), episodes=4, max_steps=15, compiled=False)
        return getattr(runs.agent, table)

    return probe


def double_q_on_average(cls, rng):
    """Which half is called heads does not matter, so the results of the two are sorted."""
    agent = rl.start(rl.GridWorld("S . . . . +1", gamma=rng.random()), cls(rl.Harmonic(3)))
    halves, r, ended, found = (
        rng.normal(0, 30, (2, 6, 4)),
        rng.normal(0, 30),
        rng.random() < 0.3,
        set(),
    )
    for _ in range(40):
        agent.halves[:], agent.N[:] = halves, 12
        agent.learn(4, 3, r, 2, ended)
        found.add((*agent.halves[:, 4, 3], agent.Q[4, 3], agent.N[4, 3]))
    return sorted(found)


def wide(rng, *shape):
    return rng.normal(size=shape or None) * 10 ** rng.uniform(-1, 2)


def explorer(cls):
    return cls(rl.Harmonic(3), rl.EpsilonGreedy(0.3))


# For each exercise with one right behaviour: run an answer on inputs of this file's own.
PROBES = {
    "thompson": lambda f, g: f(wide(g, 5), g.integers(0, 50, 5), g.normal(size=5)),
    "double-dqn": lambda f, g: f(*wide(g, 18).reshape(2, 3, 3)),
    "best-action": lambda f, g: f(dict(zip("nesw", wide(g, 4), strict=True))),
    "look-ahead": lambda f, g: f(
        [(p, int(p > 0.5), wide(g)) for p in (0.3, 0.7)], wide(g, 2), g.random()
    ),
    "rewards-to-go": lambda f, g: f(list(wide(g, 7)), g.random()),
    "count-a-model": lambda f, g: f(g.choice(list("xyz"), (3, 30)).tolist(), "x", "y"),
    "td-error": lambda f, g: f(*wide(g, 3), g.random(), g.random() < 0.5),
    "your-own-agent": trained(lambda cls: cls("right"), "U"),
    "softmax": lambda f, g: f(wide(g, 5), g.uniform(1, 20)),
    "curious-rule": lambda f, g: [
        f(wide(g) + g.random(5), g.integers(0, 30, 5), g) for _ in range(20)
    ],
    "expected-sarsa": trained(explorer, "Q"),
    "double-q": double_q_on_average,
    "dyna-q": trained(explorer, "Q"),
    "next-traces": lambda f, g: f(g.random(6), g.integers(6), g.random(), g.random()),
    "delta-rule": lambda f, g: f(wide(g, 5), wide(g, 5), wide(g), g.random()),
    "sum-of-gradients": lambda f, g: f(wide(g, 7, 4), g.random()),
    "both-updates": lambda f, g: f(*wide(g, 4), g.random(), 2 * g.random()),
    "three-factors": lambda f, g: f(g.random(), g.random(), 30 * g.random()),
}
