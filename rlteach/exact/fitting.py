"""What some features can do when the world is known, with no sampling noise in the way."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.linalg import lsqr

from rlteach.arrays import Floats
from rlteach.exact.evaluation import evaluate
from rlteach.exact.routes import reachable
from rlteach.validation import fits_in_memory, number, positive, whole
from rlteach.worlds.feature_table import FeaturesLike, FeatureTable
from rlteach.worlds.policies import Policy, PolicyLike
from rlteach.worlds.tables import Utilities
from rlteach.worlds.world import World


class Fit:
    """The weights `theta` whose `utilities` come closest to a policy's, and the RMS `error` left.

    It covers the states that the policy reaches, as `runs.rms_error()` does.

    >>> import rlteach as rl
    >>> round(Fit(rl.random_walk(), None, rl.Coordinates()).error, 6)  # 1/6 to 5/6 is a line
    0.0
    """

    def __init__(self, world: World, policy: PolicyLike, features: FeaturesLike) -> None:
        F, exact = _matrix(FeatureTable(world, features)), evaluate(world, policy).array
        seen = np.flatnonzero(reachable(world, Policy(world, policy).table))
        self.theta: Floats = lsqr(F[seen], exact[seen], atol=0, btol=0, conlim=0, iter_lim=2000)[0]
        self.utilities = Utilities(world, F @ self.theta)
        self.error = float(np.sqrt(np.mean((self.utilities.array - exact)[seen] ** 2)))


def expected_td(
    world: World,
    policy: PolicyLike,
    features: FeaturesLike,
    alpha: float,
    sweeps: int,
    theta: Any = 0.0,
    shares: Mapping[Any, float] | None = None,
) -> Floats:
    """The weights after each sweep of TD's average update, from sweep 0: sweeps x features.

    `shares` says how much of the updating each state gets. By default they get the same.

    >>> import rlteach as rl
    >>> expected_td(rl.random_walk(1), None, rl.OneHot(), alpha=0.5, sweeps=2).ravel().tolist()
    [0.0, 0.25, 0.375]
    """
    f, model, pi = FeatureTable(world, features), world.model, Policy(world, policy).table
    alpha, sweeps = positive("The step size α", alpha), whole("sweeps", sweeps, 0, 1e6)
    size = 8 * f.n_features * (sweeps + 3 * f.n_features)
    fits_in_memory("These sweeps", size, "Use fewer features or sweeps.")
    chance = pi[:, :, None] * model.probability
    rows = np.broadcast_to(np.arange(world.n_states)[:, None, None], chance.shape).ravel()
    going_on = (chance * ~model.ended).ravel()
    P = csr_array((going_on, (rows, model.next_state.ravel())), (world.n_states,) * 2)
    F, r = _matrix(f), (chance * model.reward).sum(axis=(1, 2))
    # The update is α Σ share(s) δ(s) f(s), and δ = r + γPFθ − Fθ is linear in θ.
    weighted = alpha * F.T * _shares(world, shares)
    A, b = (weighted @ (world.gamma * P @ F - F)).toarray(), weighted @ r
    history = np.tile(f.weights(theta), (sweeps + 1, 1))
    with np.errstate(all="ignore"):
        for k in range(sweeps):
            history[k + 1] = history[k] + A @ history[k] + b
    return history


def _shares(world: World, given: Mapping[Any, float] | None) -> Floats:
    shares = ~world.is_exit * float(given is None)
    for state, share in (given or {}).items():
        shares[world.index(state)] = number(f"The share of {state!r}", share, low=0)
    return np.asarray(shares / positive("The sum of the shares", shares.sum()))


def _matrix(f: FeatureTable) -> Any:
    rows = np.repeat(np.arange(len(f.which)), f.which.shape[1])
    return csr_array((f.amount.ravel(), (rows, f.which.ravel())), (len(f.which), f.n_features))
