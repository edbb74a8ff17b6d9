"""What is written down while agents train."""

import math

import numpy as np

from rlteach.algorithms.active import ActiveAgent
from rlteach.algorithms.base import Agent
from rlteach.worlds.trials import Steps
from rlteach.worlds.world import World

SNAPSHOT_BUDGET = 100_000_000  # bytes; beyond this, estimates are recorded less often
BYTES_PER_EPISODE = 13


def snapshot_bytes(world: World, agent: Agent) -> int:
    return world.n_states * (8 + world.n_actions * isinstance(agent, ActiveAgent))


class Log:
    """One row for each run. Threads share it, and each writes only to its own run's row."""

    def __init__(
        self, world: World, agent: Agent, runs: int, episodes: int, every: int, max_steps: int
    ) -> None:
        self.episodes, self.every, self.max_steps = episodes, every, max_steps
        self.discount = world.gamma
        self.returns = np.zeros((runs, episodes))
        self.steps = np.zeros((runs, episodes), dtype=np.int32)
        self.ended = np.zeros((runs, episodes), dtype=np.bool_)
        self.checkpoints = np.append(np.arange(0, episodes, every), episodes)
        self.utilities = np.zeros((runs, len(self.checkpoints), world.n_states))
        n_marks = world.n_actions * isinstance(agent, ActiveAgent)
        self.best_actions = np.zeros((*self.utilities.shape, n_marks), dtype=np.bool_)
        self.done = np.zeros(runs, dtype=np.int64)  # episodes finished
        self.stop = np.zeros(1, dtype=np.bool_)  # an array, so that compiled code sees it change

    @staticmethod
    def default_interval(snapshot: int, runs: int, episodes: int) -> int:
        snapshots = max(1, SNAPSHOT_BUDGET // (runs * snapshot))
        return max(1, math.ceil(episodes / snapshots))

    @staticmethod
    def size(snapshot: int, runs: int, episodes: int, every: int) -> int:
        """The bytes that a log would take."""
        return runs * (episodes * BYTES_PER_EPISODE + (episodes // every + 2) * snapshot)

    def fraction_done(self) -> float:
        return float(self.done.mean() / max(1, self.episodes))

    def allows_step(self, world: World, trial: Steps) -> bool:
        return trial.length < self.max_steps and not (world.truncated or self.stop[0])

    def record_episode(self, world: World, agent: Agent, trial: Steps, run: int) -> None:
        total = 0.0
        for t in range(trial.length):
            total += trial.rewards[t]
        # The last step carried γ times the exit's payoff, but a return is not discounted.
        total += (1 - self.discount) * world.payoff[trial.states[trial.length]]
        episode = self.done[run]
        self.returns[run, episode] = total
        self.steps[run, episode] = trial.length
        self.ended[run, episode] = trial.ended
        self.done[run] = episode + 1
        checkpoint = episode // self.every + 1
        if self.checkpoints[checkpoint] == episode + 1:
            self.record_estimates(agent, run, checkpoint)

    def record_estimates(self, agent: Agent, run: int, checkpoint: int) -> None:
        row = self.utilities[run, checkpoint]
        for s in range(len(row)):
            row[s] = agent.utility(s)
            agent.mark_best(s, self.best_actions[run, checkpoint, s])
