"""The rewards at which the best policy changes."""

from collections.abc import Callable

import numpy as np

from rlteach.arrays import Floats
from rlteach.exact.evaluation import action_values, solve_equations
from rlteach.exact.solvers import solve
from rlteach.worlds.policies import Policy
from rlteach.worlds.world import World

ROUNDING = 1e-9


def best_policies(
    make_world: Callable[[float], World], low: float, high: float
) -> dict[float, Policy]:
    """The best policies of `make_world(x)` as a reward x rises, keyed by where each takes over.

    Under a fixed policy, the gain from switching any one action is a straight line in x. So the
    next change is where the first of those lines crosses zero, and there is no need to search.

    >>> import rlteach as rl
    >>> [round(x, 4) for x in best_policies(rl.four_by_three, -0.1, -0.04)]
    [-0.1, -0.085, -0.0448]
    """
    if not low < high:
        raise ValueError(f"low must be below high, but they are {low} and {high}.")
    worlds = make_world(low), make_world(high)
    first, second = (world.model.probability * world.gamma for world in worlds)
    if not np.array_equal(first, second):
        raise ValueError("Only a reward may vary here. The probabilities and γ must stay the same.")
    solve(worlds[1])  # refuses a reward at which the best policy never ends
    found = {low: solve(worlds[0]).policy}
    policy = found[low].table.copy()
    while True:
        at_low, at_high = (_gains(world, policy) for world in worlds)
        rising = (at_high > ROUNDING) & (at_high > at_low)
        if not rising.any():
            return found
        share = np.divide(at_low, at_low - at_high, out=np.full(rising.shape, np.inf), where=rising)
        s, a = np.unravel_index(share.argmin(), share.shape)
        policy[s] = np.arange(policy.shape[1]) == a
        x = low + float(share[s, a]) * (high - low)
        found[x if x > max(found) + ROUNDING else max(found)] = Policy(worlds[0], policy)


def _gains(world: World, policy: Floats) -> Floats:
    U = solve_equations(world, policy)
    return np.where(world.available, action_values(world, U) - U[:, None], 0)
