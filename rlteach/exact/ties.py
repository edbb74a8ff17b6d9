"""Which actions are best, when only rounding may stand between them."""

import numpy as np

from rlteach.arrays import Bools, Floats
from rlteach.exact.evaluation import action_values, solve_linear
from rlteach.worlds.world import World

TIE = 1e-11  # how far rounding may move a sum, relative to the size of its terms


def greedy(world: World, U: Floats, sizes: Floats | float = 0.0) -> Bools:
    """Whether each action is best in each state, looking one step ahead to U. Ties all count.

    Each action's value has its own margin, so that tiny values far from any reward still differ.
    """
    model, Q = world.model, action_values(world, U)
    future = np.maximum(np.abs(U), sizes)[model.next_state] * ~model.ended
    terms = np.abs(model.reward) + model.gamma * future
    margin = TIE * np.einsum("sak,sak->sa", model.probability, terms)
    return np.asarray(Q + margin >= (Q - margin).max(axis=1, keepdims=True))


def reward_sizes(world: World, policy: Floats) -> Floats:
    """Each utility if no rewards cancelled. A little discount keeps it finite for any policy."""
    model = world.model
    return solve_linear(model, policy, min(model.gamma, 0.999), np.abs(model.reward))[0]
