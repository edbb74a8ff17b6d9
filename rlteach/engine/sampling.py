"""Make trials without learning from them."""

from collections.abc import Iterable
from typing import Any

import numpy as np

from rlteach.algorithms.base import PassiveAgent
from rlteach.engine.train import train
from rlteach.validation import whole
from rlteach.worlds.policies import PolicyLike
from rlteach.worlds.trials import Steps, Trial
from rlteach.worlds.world import World


def sample_trials(
    world: World, policy: PolicyLike = None, n: int = 1, seed: int = 0
) -> list[Trial]:
    """The `n` trials that the first run of `train` meets with this policy and seed.

    >>> import rlteach as rl
    >>> sample_trials(rl.GridWorld("S . +1", slip=0), "right")
    [(1, 1) -0.04 → (2, 1) -0.04 → (3, 1) +1]
    """
    n = whole("The number of trials", n, 0, 100_000)
    trials: list[Trial] = train(world, _Recorder(policy), n, 1, seed, compiled=False).agent.trials
    return trials


def walk(world: World, actions: Iterable[Any], seed: int = 0) -> list[Trial]:
    """The trials that come of taking these actions, starting again after each exit.

    >>> import rlteach as rl
    >>> walk(rl.GridWorld("S +1", slip=0), ["right", "up"])
    [(1, 1) -0.04 → (2, 1) +1, (1, 1) -0.04 → (1, 1) (cut off)]
    """
    world.require_start()
    rng, actions, trials = np.random.default_rng(seed), list(actions), []
    steps = Steps(world.n_states, len(actions))
    steps.begin(world.begin(rng))
    for t, a in enumerate(map(world.action_index, actions), 1):
        steps.add(a, *world.step(steps.states[steps.length], a, rng))
        if steps.ended or world.truncated or t == len(actions):
            trials.append(_named(world, steps))
            steps.begin(world.begin(rng))
    return trials


class _Recorder(PassiveAgent):
    def start(self, world: World) -> None:
        super().start(world)
        self.world, self.trials = world, list[Trial]()

    def review(self, trial: Steps) -> None:
        self.trials.append(_named(self.world, trial))


def _named(world: World, steps: Steps) -> Trial:
    n = steps.length
    rewards = list(map(world.shown_reward, steps.rewards[:n], steps.states[1 : n + 1]))
    states = [world.states[s] for s in steps.states[: n + 1]]
    return Trial(world, states, rewards, [world.actions[a] for a in steps.actions[:n]], steps.ended)
