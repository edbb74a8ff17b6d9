"""DQN on the cart-pole, beside rejax and Stable-Baselines3, and how well it learns.

Each has 64 hidden ReLU units, and takes one step of Adam on a batch of 32 after every step.
"""

from typing import Any

import numpy as np

import rlteach as rl
from benchmarks.report import cpu_seconds, report

SEEDS, PEER_STEPS = 10, 4096


def ours() -> float:
    def work() -> rl.Runs:
        return rl.train(rl.cart_pole(), rl.DQN(), 150, runs=3, compiled=True)

    return work().steps.sum() / cpu_seconds(work, 3)


def jitted_rejax() -> float:
    """Ten seeds under vmap, which is how rejax is meant to be run."""
    import jax
    import rejax
    from flax import linen
    from rejax.networks import DiscreteQNetwork, EpsilonGreedyPolicy

    dqn = rejax.DQN.create(
        env="CartPole-v1",
        total_timesteps=PEER_STEPS,
        eval_freq=PEER_STEPS,
        fill_buffer=0,
        batch_size=32,
        buffer_size=50_000,
        learning_rate=0.003,
        target_update_freq=100,
        polyak=0.0,
        ddqn=False,
    )
    # Its own constructor always makes two hidden layers.
    network = EpsilonGreedyPolicy(DiscreteQNetwork)(
        hidden_layer_sizes=(64,), action_dim=2, activation=linen.relu
    )
    dqn = dqn.replace(agent=network, eval_callback=lambda *_: ())
    train, keys = jax.jit(jax.vmap(dqn.train)), jax.random.split(jax.random.PRNGKey(0), SEEDS)
    return SEEDS * PEER_STEPS / cpu_seconds(lambda: jax.block_until_ready(train(keys)), 1)


def stable_baselines() -> float:
    import stable_baselines3
    import torch

    def work() -> Any:
        return stable_baselines3.DQN(
            "MlpPolicy",
            "CartPole-v1",
            learning_rate=0.003,
            buffer_size=50_000,
            learning_starts=0,
            batch_size=32,
            train_freq=1,
            target_update_interval=100,
            policy_kwargs={"net_arch": [64]},
            device="cpu",
        ).learn(PEER_STEPS)

    torch.set_num_threads(1)
    return PEER_STEPS / cpu_seconds(work, 1)


def speed() -> None:
    report("DQN through rl.train", rate := ours(), "steps/s")
    for name, peer, least in [
        ("rejax", jitted_rejax, 10),
        ("Stable-Baselines3", stable_baselines, 70),
    ]:
        report(name, theirs := peer(), "steps/s")
        report(f"    ours, against {name}", rate / theirs, "times", least=least)


def pole() -> None:
    ends = rl.train(rl.cart_pole(), rl.DQN(), 400, runs=20).returns[:, -20:].mean(axis=1)
    report("Cart-pole, last 20 of 400 episodes: median of 20 runs", np.median(ends), "steps", 400)
    report("    the worst run", ends.min(), "steps")


def acrobot() -> None:
    """An untrained agent is nearly always cut off at 500 steps."""
    agent = rl.DQN(alpha=0.01, target_every=500)
    runs = rl.train(rl.from_gymnasium("Acrobot-v1", gamma=0.99), agent, 200, runs=3)
    steps = np.median(runs.steps[:, -20:].mean(axis=1))
    report("Acrobot, last 20 of 200 episodes: median of 3 runs", steps, "steps", most=200)


def main() -> None:
    speed()
    pole()
    acrobot()
