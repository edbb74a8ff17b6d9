"""The waits that a learner meets between edits, each beside a baseline from the same run."""

import random
import subprocess
import sys
import time
from functools import partial

import gymnasium
import numpy as np

import rlteach as rl
from benchmarks.report import cpu_ratio, cpu_seconds, report
from tests import maps

EDITED = """
class TD(rl.PassiveAgent):
    def learn(self, s, a, r, s_next, ended):
        self.U[s] += {alpha} * (r + self.gamma * self.U[s_next] - self.U[s])

class QLearning(rl.QLearning):
    def learn(self, s, a, r, s_next, ended):
        self.Q[s, a] += {alpha} * (r + self.gamma * self.Q[s_next].max() - self.Q[s, a])

world = rl.four_by_three()
agents = [TD(rl.solve(world).policy), QLearning()]
"""
TIMED = """
seconds = []
for agent in agents:
    began = time.process_time()
    rl.train(world, agent, 200, runs=100).utilities
    seconds.append(time.process_time() - began)
"""


def after_an_edit() -> None:
    for when in ("first edit", "later edit"):
        names, cell = {"rl": rl, "time": time}, EDITED.format(alpha=random.uniform(0.1, 0.2))
        exec(cell + TIMED, names)
        for agent, seconds in zip(names["agents"], names["seconds"], strict=True):
            report(f"{when} of my {type(agent).__name__}, 100 runs x 200", seconds, "s", most=1.5)
    script = f"import time, rlteach as rl\n{cell}{TIMED}print(seconds[-1])"
    seconds = float(subprocess.check_output([sys.executable, "-c", script]))
    report("the same QLearning after a restart", seconds, "s", most=0.5)


def typed_loop(episodes: int) -> None:
    env, rng, Q = gymnasium.make("Blackjack-v1"), np.random.default_rng(0), np.zeros((32, 11, 2, 2))
    env.reset(seed=0)
    for _ in range(episodes):
        s, ended = env.reset()[0], False
        while not ended:
            a = int(rng.integers(2) if rng.random() < 0.1 else Q[s].argmax())
            s_next, r, ended, _, _ = env.step(a)
            Q[s][a] += 0.1 * (r + (0 if ended else Q[s_next].max()) - Q[s][a])
            s = s_next


def stepped() -> None:
    world, agent = rl.from_gymnasium("Blackjack-v1"), rl.QLearning(0.1, rl.EpsilonGreedy(0.1))
    for episodes in (2_000, 20_000):
        work = partial(rl.train, world, agent, episodes)
        ratio = cpu_ratio(work, partial(typed_loop, episodes))
        report(f"Blackjack, {episodes:,} episodes, to a typed loop", ratio, "x", most=1.3)
        ratio = cpu_ratio(work, partial(work, record_every=episodes))
        report("    to the same with no recording", ratio, "x", most=1.33)


def in_a_maze() -> None:
    maze = rl.GridWorld(maps.maze(100, seed=7), gamma=0.9999)
    policy, each = rl.solve(maze).policy, []
    for agent in (rl.PassiveADP(policy), rl.PrioritisedADP(policy)):
        work = partial(rl.train, maze, agent, 2, max_steps=500)
        each.append(1e6 * cpu_seconds(work, repeats=1) / work().steps.sum())
        report(f"{type(agent).__name__}, 100x100 maze", each[-1], "µs a step")
    report("    to full sweeps", each[1] / each[0], "x", most=0.1)


def main() -> None:
    world = rl.four_by_three()
    for agent in (rl.TD(rl.solve(world).policy), rl.QLearning()):
        seconds = cpu_seconds(partial(rl.train, world, agent, 1), repeats=501)
        report(f"one episode of {type(agent).__name__}", 1e3 * seconds, "ms", most=0.5)
    testbed = partial(rl.train, rl.bandit(10), rl.QLearning(rl.Harmonic(1), rl.UCB()), 1000, 2000)
    report("the ten-armed testbed, 2,000 runs x 1,000", cpu_seconds(testbed, repeats=3), "s")
    after_an_edit()
    stepped()
    in_a_maze()
