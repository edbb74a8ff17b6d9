"""The Bellman equations as updates. A backup works out a state's utility from its successors'."""

import math

from rlteach.arrays import Floats, Ints
from rlteach.worlds.model import Model


def action_value(model: Model, U: Floats, s: int, a: int) -> float:
    """Look one step ahead: the average of r + γU(s′) over what may follow `a` in `s`."""
    total = 0.0
    for k in range(model.n_outcomes[s, a]):
        future = 0.0 if model.ended[s, a, k] else U[model.next_state[s, a, k]]
        total += model.probability[s, a, k] * (model.reward[s, a, k] + model.gamma * future)
    return total


def policy_backup(model: Model, policy: Floats, U: Floats, s: int) -> float:
    """The right-hand side of the Bellman equation for a policy."""
    total = 0.0
    for a in range(model.n_actions):
        if policy[s, a] > 0:
            total += policy[s, a] * action_value(model, U, s, a)
    return total


def best_backup(model: Model, U: Floats, s: int) -> float:
    """The right-hand side of the Bellman equation for the best policy."""
    best = -math.inf
    for a in range(model.n_actions):
        if model.n_outcomes[s, a] > 0:  # a state need not offer every action
            best = max(best, action_value(model, U, s, a))
    return best if best > -math.inf else 0.0  # an exit offers none, and has no future


def value_sweep(model: Model, U: Floats) -> float:
    """One sweep of value iteration. Returns the largest change."""
    old, change = U.copy(), 0.0
    for s in range(model.n_states):
        U[s] = best_backup(model, old, s)
        change = max(change, abs(U[s] - old[s]))
    return change


def policy_sweep(model: Model, policy: Floats, U: Floats, states: Ints) -> float:
    """One sweep of policy evaluation, using each new value at once. Returns the largest change."""
    change = 0.0
    for s in states:
        old = U[s]
        U[s] = policy_backup(model, policy, U, s)
        change = max(change, abs(U[s] - old))
    return change


def fill_action_values(model: Model, U: Floats, Q: Floats) -> None:
    for s in range(model.n_states):
        for a in range(model.n_actions):
            Q[s, a] = action_value(model, U, s, a)
