"""How much is lost by following a policy in place of the best one."""

from typing import Any
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from rlteach.arrays import Bools, Floats
from rlteach.exact.evaluation import solve_equations, solve_linear
from rlteach.exact.routes import leads_to
from rlteach.exact.solvers import solve
from rlteach.progress_bars import bar, progress
from rlteach.worlds.world import World

BATCH = 30_000  # unknowns in one linear solve
_best: WeakKeyDictionary[World, Floats] = WeakKeyDictionary()


def best_utilities(world: World) -> Floats:
    """U*. A world never changes, and each curve drawn for it asks again, so the answer is kept."""
    if world not in _best:
        _best[world] = solve(world).utilities.array
    return _best[world]


def policy_losses(world: World, marks: NDArray[Any], states: Bools) -> Floats:
    """The largest U*(s) − U^π(s) over `states`, for each of many policies.

    Policy i takes a in s in proportion to `marks[i, s, a]`, which may be a bool.
    """
    # A learner's policy seldom changes from one episode to the next, so few need evaluating.
    rows = marks.reshape(len(marks), -1)
    packed = np.packbits(rows, axis=1) if rows.dtype == bool else rows
    keys = packed.view(f"V{packed[0].nbytes}").ravel()
    _, first, which = np.unique(keys, return_index=True, return_inverse=True)
    best, losses = best_utilities(world), list[float]()
    size = max(1, BATCH // world.n_states)
    with progress(lambda: f"Evaluating policies {bar(len(losses) / len(first))}") as tick:
        for start in range(0, len(first), size):
            chosen = marks[first[start : start + size]] * world.available.astype(float)
            U = _utilities(world, chosen / chosen.sum(axis=2, keepdims=True))
            losses.extend((best - U)[:, states & ~world.is_exit].max(axis=1, initial=0))
            tick()
    return np.array(losses)[which]


def _utilities(world: World, policies: Floats) -> Floats:
    """At γ = 1, a policy that may go on paying for ever is worth −∞, and a free loop is worth 0."""
    if world.gamma < 1:
        return solve_equations(world, policies)
    model = world.model
    ends = np.einsum("isa,sa->is", policies, (model.probability * model.ended).sum(axis=2)) > 0
    pays = (
        np.einsum("isa,sa->is", policies, (model.probability * abs(model.reward)).sum(axis=2)) > 0
    )
    improper = ~leads_to(world, policies, ends)
    unbounded = leads_to(world, policies, improper & pays)
    U, remote = solve_linear(model, policies * ~(improper | unbounded)[..., None], 1, model.reward)
    return np.where(unbounded | remote, -np.inf, U)
