"""Copy the rates of one moment into a row of a recording."""

import numpy as np

from rlteach.arrays import Floats
from rlteach.brain.basal_ganglia import ACTIONS, STATES, Actor, Critic

CRITIC_CELLS = [
    "reward",
    "striosome",
    "external pallidum",
    "subthalamic nucleus",
    "slow path",
    "dopamine",
]
ACTOR_CELLS = {
    "situation": STATES,
    "intention": ACTIONS,
    "matrisome": STATES * ACTIONS,
    "pallidum": ACTIONS,
    "thalamus": ACTIONS,
    "motor": ACTIONS,
}
N_ACTOR_CELLS = sum(ACTOR_CELLS.values())


def record_critic(critic: Critic, row: Floats) -> None:
    row[0], row[1] = critic.reward.rate[0], critic.striosome.rate[0]
    row[2], row[3] = critic.external_pallidum.rate[0], critic.subthalamic_nucleus.rate[0]
    row[4], row[5] = critic.slow_path.rate[0], critic.substantia_nigra.rate[0]


def record_actor(actor: Actor, situation: Floats, intention: Floats, row: Floats) -> None:
    at, matrisome, pallidum = 0, actor.matrisome.rate, actor.pallidum.rate
    for rates in (situation, intention, matrisome, pallidum, actor.thalamus.rate, actor.motor.rate):
        for rate in rates:
            row[at], at = rate, at + 1


def critic_rates(rows: Floats) -> dict[str, Floats]:
    return {name: rows[:, :, i] for i, name in enumerate(CRITIC_CELLS)}


def actor_rates(rows: Floats) -> dict[str, Floats]:
    groups = np.split(rows, np.cumsum(list(ACTOR_CELLS.values()))[:-1], axis=2)
    return dict(zip(ACTOR_CELLS, groups, strict=True))
