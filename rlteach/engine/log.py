"""What is written down while agents train. This same code runs plain and compiled."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from rlteach.algorithms.base import Agent
from rlteach.algorithms.loop import run_episode
from rlteach.arrays import Floats
from rlteach.engine.hooks import DECLARED_POLICY
from rlteach.worlds.trials import Steps
from rlteach.worlds.world import World

SNAPSHOT_BUDGET = 100_000_000  # bytes; beyond this, estimates are recorded less often
BYTES_PER_EPISODE = 18


def mark_greedy(agent: Any, s: int, marks: Any) -> None:
    values = agent.action_values(s)
    highest = max(values)
    for a in range(len(values)):
        marks[a] = not values[a] < highest  # so that a NaN leaves some action marked


def copy_declared(agent: Any, s: int, chances: Floats) -> None:
    declared, total = agent.action_probabilities(s), 0.0
    for a in range(min(len(declared), len(chances))):
        chances[a] = declared[a]
        total += abs(declared[a])
    if not (abs(total - 1) < 1e-6 and min(declared) >= 0):
        raise ValueError(
            f"action_probabilities({s}) must give a probability for each action, and they must "
            f"add up to 1. It gave {declared}."
        )


def no_policy(agent: Any, s: int, row: Any) -> None:
    pass


def policy_recorder(world: World, agent: Agent) -> tuple[Callable[..., None], Any]:
    """How to note the agent's policy in one state, and an empty row for it."""
    if hasattr(agent, DECLARED_POLICY):
        return copy_declared, np.zeros(world.n_actions, dtype=np.float32)
    if hasattr(agent, "action_values"):
        return mark_greedy, np.zeros(world.n_actions, dtype=np.bool_)
    return no_policy, np.zeros(0, dtype=np.bool_)


def snapshot_bytes(world: World, agent: Agent) -> int:
    return int(world.n_states * (8 + policy_recorder(world, agent)[1].nbytes))


def usual_interval(world: World, agent: Agent, runs: int, episodes: int) -> int:
    snapshots = max(1, SNAPSHOT_BUDGET // max(1, runs * snapshot_bytes(world, agent)))
    return max(1, math.ceil(episodes / snapshots))


def log_bytes(world: World, agent: Agent, runs: int, episodes: int, every: int) -> int:
    snapshots = (episodes // every + 4) * snapshot_bytes(world, agent)
    return runs * (episodes * (BYTES_PER_EPISODE + 8 * world.measures_regret) + snapshots)


class Log:
    """One row for each run. Threads share it, and each writes only to its own run's row.

    The first and last estimates are kept apart, since those between may be recorded later or never.
    """

    def __init__(self, world: World, agent: Agent, runs: int, episodes: int, every: int) -> None:
        self.episodes, self.every, self.discount = episodes, every, world.gamma
        self.returns = np.zeros((runs, episodes))
        self.steps = np.zeros((runs, episodes), dtype=np.int64)
        self.ended = np.zeros((runs, episodes), dtype=np.bool_)
        self.regret = np.zeros((runs, episodes * world.measures_regret))
        self.checkpoints = np.append(np.arange(0, episodes, every), episodes)
        self.note_policy, row = policy_recorder(world, agent)
        whole, ends = ((runs, n, world.n_states) for n in (len(self.checkpoints), 2))
        self.utilities, self.policies = np.zeros(whole), np.zeros(whole + row.shape, row.dtype)
        self.end_utilities, self.end_policies = (
            np.zeros(ends),
            np.zeros(ends + row.shape, row.dtype),
        )
        self.done = np.zeros(runs, dtype=np.int64)  # episodes finished
        self.reached = np.zeros(runs, dtype=np.int64)  # checkpoints passed
        self.skips_middle = np.zeros(runs, dtype=np.bool_)

    def fraction_done(self) -> float:
        return float(self.done.mean() / max(1, self.episodes))

    def record_episode(self, world: World, trial: Steps, run: int) -> None:
        # The last step carried γ times the exit's payoff, but a return is not discounted.
        total = (1 - self.discount) * world.payoff_of(trial.states[-1])
        for r in trial.rewards:
            total += r
        episode = self.done[run]
        self.returns[run, episode] = total
        self.steps[run, episode] = trial.length
        self.ended[run, episode] = trial.ended
        if self.regret.size:
            self.regret[run, episode] = world.regret
        self.done[run] = episode + 1

    def is_due(self, run: int) -> bool:
        k = self.reached[run]
        return bool(k < len(self.checkpoints) and self.checkpoints[k] == self.done[run])

    def rows(self, run: int, k: int) -> tuple[Floats, Any]:
        """Where the utilities and the policy of checkpoint k go."""
        if k == len(self.checkpoints) - 1 or k == 0:
            end = int(k == len(self.checkpoints) - 1)
            return self.end_utilities[run, end], self.end_policies[run, end]
        return self.utilities[run, k], self.policies[run, k]

    def record_estimates(self, agent: Agent, run: int) -> None:
        k = self.reached[run]
        if not (self.skips_middle[run] and 0 < k < len(self.checkpoints) - 1):
            utilities, policy = self.rows(run, k)
            for s in range(len(utilities)):
                utilities[s] = agent.utility(s)
                self.note_policy(agent, s, policy[s])
        self.reached[run] = k + 1

    def join_ends(self) -> None:
        for k, end in ((0, 0), (-1, 1)):
            self.utilities[:, k], self.policies[:, k] = (
                self.end_utilities[:, end],
                self.end_policies[:, end],
            )


class ReturnsLog(Log):
    """For a world with no list of states at which to record estimates."""

    def record_estimates(self, agent: Agent, run: int) -> None:
        self.reached[run] += 1


def run_episodes(world: World, agent: Agent, trial: Steps, log: Log, run: int, until: int) -> None:
    """Carry one run on until it has finished `until` episodes."""
    while True:
        if log.is_due(run):
            log.record_estimates(agent, run)
        if log.done[run] >= until:
            return
        run_episode(world, agent, trial)
        log.record_episode(world, trial, run)
