"""Which states lead where. At γ = 1 a utility exists only if the episode is sure to end."""

from typing import Any

import numpy as np

from rlteach.arrays import Bools, Floats, Ints
from rlteach.worlds.model import Model
from rlteach.worlds.world import World


def _distances(found: Bools, sources: Ints, targets: Ints, lengths: Floats) -> Floats:
    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import dijkstra

    n = len(found)
    # Built by hand because SciPy would add up parallel links, where the shortest should count.
    order = np.argsort(sources, kind="stable")
    first = np.searchsorted(sources[order], np.arange(n + 1))
    graph: Any = csr_array(
        (lengths[order], targets[order].astype(np.int32), first.astype(np.int32)), shape=(n, n)
    )
    if not found.any():
        return np.full(n, np.inf)
    return np.asarray(dijkstra(graph, indices=np.flatnonzero(found), min_only=True))


def links(model: Model, policy: Floats) -> tuple[Ints, Ints, Floats]:
    """Every step that a policy may take without ending: from where, to where, and how likely.

    For a stack of policies, policy i's state s is numbered i × n_states + s.
    """
    rows = policy.reshape(-1, model.n_actions)
    sources, a = np.nonzero(rows)
    s = sources % model.n_states
    chances = rows[sources, a, None] * model.probability[s, a] * ~model.ended[s, a]
    targets = (sources - s)[:, None] + model.next_state[s, a]
    taken = chances > 0
    return sources[np.nonzero(taken)[0]], targets[taken], chances[taken]


def _spread(found: Bools, sources: Ints, targets: Ints) -> Bools:
    distances = _distances(found.ravel(), sources, targets, np.ones(len(sources)))
    return np.isfinite(distances).reshape(found.shape)


def reachable(world: World, policy: Floats, origins: Bools | None = None) -> Bools:
    """The states, exits aside, that the policy may lead to from `origins` or from the starts."""
    if origins is None:
        origins = np.isin(np.arange(world.n_states), world.starts)
    sources, targets, _ = links(world.model, policy)
    return _spread(origins, sources, targets) & ~world.is_exit


def leads_to(world: World, policy: Floats, goals: Bools) -> Bools:
    """The states from which a policy, or each of a stack, may reach one of its `goals`."""
    sources, targets, _ = links(world.model, policy)
    return _spread(goals, targets, sources)


def ways_out(world: World, allowed: Bools) -> Ints:
    """For each state, an allowed action that leads towards the end; -1 if there is none."""
    model, end = world.model, world.n_states  # the end is one more node, after the states
    possible = allowed[:, :, None] & (model.probability > 0)
    after = np.where(model.ended, end, model.next_state)
    # An outcome with probability p takes about 1/p tries, so a likely route is a short one.
    tries = np.divide(1, model.probability, out=np.full(after.shape, np.inf), where=possible)
    is_end = np.arange(end + 1) == end
    distance = _distances(is_end, after[possible], np.nonzero(possible)[0], tries[possible])
    through = (tries + distance[after]).min(axis=2)
    return np.where(np.isfinite(distance[:end]) | world.is_exit, through.argmin(axis=1), -1)


def require_ending(world: World, policy: Floats, states: Bools) -> None:
    """Refuse a policy that can go on for ever from one of `states`, unless γ < 1."""
    if world.gamma < 1:
        return
    stuck = np.flatnonzero(states & (ways_out(world, policy > 0) < 0))
    if len(stuck):
        raise ValueError(
            f"This policy never ends: from {world.states[stuck[0]]!r} it cannot reach an exit, so "
            "at γ = 1 its rewards add up for ever. Change the policy, or use a γ below 1."
        )


def can_stay_for_ever(model: Model, allowed: Bools) -> Bools:
    """The states from which the allowed actions can put off the end for certain."""
    possible = model.probability > 0
    allowed = allowed & possible.any(axis=2) & ~model.ended.any(axis=2)
    while True:
        safe = np.asarray(allowed.any(axis=1))
        leaves = (possible & ~safe[model.next_state]).any(axis=2)
        if not (allowed & leaves).any():
            return safe
        allowed = allowed & ~leaves
