"""Exact policy evaluation: the Bellman equations of a policy are linear, so solve them."""

from typing import Any

import numpy as np

from rlteach.algorithms.backups import fill_action_values
from rlteach.arrays import Bools, Floats
from rlteach.compiler import compile_call
from rlteach.exact.routes import links, require_ending
from rlteach.worlds.model import Model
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


def solve_equations(world: World, policy: Floats, states: Bools | None = None) -> Floats:
    """Solve U = r + γPU, the Bellman equations of a policy, for `states`. The rest count as 0."""
    policy = policy if states is None else policy * states[..., None]
    U, remote = solve_linear(world.model, policy, world.gamma, world.model.reward)
    if remote.any():
        raise ValueError(
            f"From {world.states[remote.argmax()]!r} this policy all but never ends: it takes over "
            f"{LONGEST_EPISODE:.0e} steps, and rounding would swamp the answer. Use a γ below 1."
        )
    return U


def solve_linear(
    model: Model, policy: Floats, gamma: float, reward: Floats
) -> tuple[Floats, Bools]:
    """The utilities of a policy or a stack of them, and where the end is too remote to compute."""
    from scipy.sparse import csc_array

    r = np.einsum("...sa,sa->...s", policy, (model.probability * reward).sum(axis=2))
    sources, targets, chances = links(model, policy)
    diagonal = np.arange(r.size)
    places = (np.concatenate([diagonal, sources]), np.concatenate([diagonal, targets]))
    entries = np.concatenate([np.ones(r.size), -gamma * chances])
    I_minus_gamma_P = csc_array((entries, places), shape=(r.size, r.size))
    # With a reward of 1 on every step, the same equations give the expected length of an episode.
    rewards = np.column_stack([r.ravel(), np.ones(r.size)])
    U, steps = _solved(I_minus_gamma_P, rewards).T
    remote = ~(np.abs(steps) < LONGEST_EPISODE) & (gamma == 1)
    return U.reshape(r.shape), remote.reshape(r.shape)


def _solved(matrix: Any, right_sides: Floats) -> Floats:
    from scipy.sparse.linalg import splu

    try:  # by default SuperLU pads sparse columns into dense blocks, which is far slower here
        return np.asarray(splu(matrix, "MMD_AT_PLUS_A", relax=1, panel_size=4).solve(right_sides))
    except RuntimeError:  # singular: some chance of ending was lost in rounding
        return np.full(right_sides.shape, np.nan)


def action_values(world: World, U: Floats) -> Floats:
    """Q[s, a]: the worth of each action in each state, looking one step ahead to U."""
    Q = np.empty((world.n_states, world.n_actions))
    compile_call(fill_action_values, world.model, U, Q)()
    return np.where(world.available, Q, -np.inf)
