"""Make trials without learning from them."""

import copy
from collections.abc import Iterable
from typing import Any

import numpy as np

from rlteach.algorithms.base import PassiveAgent
from rlteach.algorithms.loop import run_episode
from rlteach.engine.copies import Copies
from rlteach.engine.train import require_an_end
from rlteach.validation import whole
from rlteach.worlds.policies import Policy, PolicyLike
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
    world.require_start()
    agent, world = Copies(world, [PassiveAgent(policy)], 1, whole("The seed", seed, 0)).take(0)
    require_an_end(world, Policy(world, agent.fixed_policy()).table)
    steps, trials = Steps(world.n_states, world.step_limit()), []
    for _ in range(n):
        run_episode(world, agent, steps)
        trials.append(_named(world, steps))
    return trials


def walk(world: World, actions: Iterable[Any], seed: int = 0) -> list[Trial]:
    """The trials that come of taking these actions, starting again after each exit.

    >>> import rlteach as rl
    >>> walk(rl.GridWorld("S +1", slip=0), ["right", "up"])
    [(1, 1) -0.04 → (2, 1) +1, (1, 1) -0.04 → (1, 1) (cut off)]
    """
    world.require_start()
    world.require_numbered_states()
    world, limit = copy.deepcopy(world), world.time_limit
    rng, actions, trials = np.random.default_rng(seed), list(actions), []
    steps = Steps(world.n_states, len(actions))
    steps.begin(world.begin(rng))
    for t, a in enumerate(map(world.action_index, actions), 1):
        steps.add(a, *world.step(steps.states[-1], a, rng))
        if steps.ended or world.truncated or steps.length == limit or t == len(actions):
            trials.append(_named(world, steps))
            steps.begin(world.begin(rng))
    return trials


def _named(world: World, steps: Steps) -> Trial:
    rewards = list(map(world.shown_reward, steps.rewards, steps.states[1:]))
    states = [world.states[s] for s in steps.states]
    return Trial(world, states, rewards, [world.actions[a] for a in steps.actions], steps.ended)
