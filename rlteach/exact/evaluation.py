"""Exact policy evaluation: the Bellman equations of a policy are linear, so solve them."""

import numpy as np

from rlteach.algorithms.backups import fill_action_values
from rlteach.arrays import Bools, Floats
from rlteach.compiler import compile_call
from rlteach.exact.routes import links, require_ending
from rlteach.worlds.policies import Policy, PolicyLike
from rlteach.worlds.tables import Utilities
from rlteach.worlds.world import World

LONGEST_EPISODE = 1e12


def evaluate(world: World, policy: PolicyLike = None) -> Utilities:
    """The exact utilities of a policy. A world with only one action needs none.

    >>> import rlteach as rl
    >>> round(evaluate(rl.four_by_three(gamma=0.9), "left")[1, 1], 4)
    -0.4
    """
    table = Policy(world, policy).table
    require_ending(world, table, ~world.is_exit)
    return Utilities(world, solve_equations(world, table))


def solve_equations(
    world: World, policy: Floats, states: Bools | None = None, hopeless: float | None = None
) -> Floats:
    """Solve U = r + γPU for `states`, counting the rest as 0.

    `policy` may be a stack of policies. They are solved at once, each in its own copy of the world.
    A state from which the end is too remote to compute is an error, or else is worth `hopeless`.
    """
    from scipy.sparse import csc_array
    from scipy.sparse.linalg import spsolve

    model = world.model
    policy = policy if states is None else policy * states[..., None]
    r = np.einsum("...sa,sa->...s", policy, (model.probability * model.reward).sum(axis=2))
    sources, targets, chances = links(model, policy)
    diagonal = np.arange(r.size)
    places = (np.concatenate([diagonal, sources]), np.concatenate([diagonal, targets]))
    entries = np.concatenate([np.ones(r.size), -model.gamma * chances])
    I_minus_gamma_P = csc_array((entries, places), shape=(r.size, r.size))
    # With a reward of 1 on every step, the same equations give the expected length of an episode.
    rewards = np.column_stack([r.ravel(), np.ones(r.size)])
    U, steps = np.reshape(spsolve(I_minus_gamma_P, rewards, "MMD_AT_PLUS_A"), (-1, 2)).T
    remote = ~(np.abs(steps) < LONGEST_EPISODE) & (model.gamma == 1)
    if remote.any() and hopeless is None:
        raise ValueError(
            f"From {world.states[remote.argmax()]!r} this policy all but never ends: it takes over "
            f"{LONGEST_EPISODE:.0e} steps, and rounding would swamp the answer. Use a γ below 1."
        )
    return np.where(remote, hopeless or 0.0, U).reshape(r.shape)


def action_values(world: World, U: Floats) -> Floats:
    """Q[s, a]: the worth of each action in each state, looking one step ahead to U."""
    Q = np.empty((world.n_states, world.n_actions))
    compile_call(fill_action_values, world.model, U, Q)()
    return np.where(world.available, Q, -np.inf)
