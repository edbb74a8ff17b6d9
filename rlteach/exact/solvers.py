"""Value iteration and policy iteration."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from rlteach.algorithms.backups import value_sweep
from rlteach.arrays import Bools, Floats, Ints
from rlteach.compiler import compile_call
from rlteach.exact.evaluation import action_values, solve_equations
from rlteach.exact.improper import require_ending_is_best, require_proper, steps_may_pay
from rlteach.exact.routes import require_ending, ways_out
from rlteach.exact.ties import TIE, greedy, reward_sizes
from rlteach.progress_bars import progress
from rlteach.showing import Pictured
from rlteach.validation import fits_in_memory, positive, whole
from rlteach.worlds.policies import Policy, PolicyLike
from rlteach.worlds.tables import Utilities
from rlteach.worlds.world import State, World

MAX_SWEEPS = 100_000
SMALL_WORLD = 200  # states


@dataclass(frozen=True, repr=False)
class Solution(Pictured):
    """Utilities, a policy that is greedy for them, and the iterations that it took.

    >>> import rlteach as rl
    >>> best = rl.solve(rl.four_by_three())
    >>> best.policy[1, 1], best.Q.shape
    ('up', (11, 4))
    """

    utilities: Utilities
    policy: Policy
    iterations: int

    @property
    def Q(self) -> Floats:
        """`Q[s, a]`, by number: the worth of an action, looking one step ahead."""
        return action_values(self.policy.world, self.utilities.array)

    def action_values(self, state: State) -> dict[Any, float]:
        """One row of `Q`, by name."""
        world, s = self.policy.world, self.policy.world.index(state)
        row = zip(world.actions, self.Q[s].tolist(), world.available[s], strict=True)
        return {action: value for action, value, on_offer in row if on_offer}

    def best_actions(self, state: State) -> list[Any]:
        """Every action that is as good as the policy's choice."""
        world = self.policy.world
        return [world.actions[a] for a in np.flatnonzero(self._ties[world.index(state)])]

    @cached_property
    def _ties(self) -> Bools:
        world = self.policy.world
        return greedy(world, self.utilities.array, reward_sizes(world, self.policy.table))

    def __repr__(self) -> str:
        return f"<Solution of {self.policy.world!r}>"


def solve(world: World) -> Solution:
    """The best policy and its exact utilities.

    >>> import rlteach as rl
    >>> best = solve(rl.four_by_three())
    >>> round(best.utilities[1, 1], 4), best.policy[1, 1]
    (0.7053, 'up')
    """
    policy = _first_policy(world, None)
    if world.n_states > SMALL_WORLD:
        policy = _head_start(world, policy)
    return _settle(world, policy)


def value_iteration(world: World, sweeps: int | None = None, tolerance: float = 1e-10) -> Solution:
    """Sweep from U = 0 until no utility changes by `tolerance`, or exactly `sweeps` times.

    >>> import rlteach as rl
    >>> round(value_iteration(rl.four_by_three(), sweeps=1).utilities[3, 3], 2)
    0.76
    """
    tolerance = positive("The tolerance", tolerance)
    limit = MAX_SWEEPS if sweeps is None else whole("The number of sweeps", sweeps, 0, MAX_SWEEPS)
    if sweeps is None and world.gamma == 1:
        require_finite_utilities(world)
    done, change = 0, np.inf
    with progress(lambda: f"Sweep {done:,}: the largest change is {change:.2g}") as tick:
        for done, (U, change) in enumerate(_sweeping(world)):  # noqa: B007
            if done == limit or (sweeps is None and change < tolerance):
                break
            tick()
    if sweeps is None and change >= tolerance:
        raise ValueError(
            f"Value iteration has not settled in {limit:,} sweeps. Try rl.solve(world)."
        )
    actions = _choose(world, greedy(world, U))
    return Solution(Utilities(world, U), Policy.from_numbers(world, actions), done)


def value_sweeps(world: World, sweeps: int) -> list[Utilities]:
    """The utilities before value iteration begins, and after each of its first sweeps.

    >>> import rlteach as rl
    >>> [round(U[3, 3], 2) for U in value_sweeps(rl.four_by_three(), 2)]
    [0.0, 0.76, 0.83]
    """
    sweeps = whole("The number of sweeps", sweeps, 0, MAX_SWEEPS)
    fits_in_memory(f"Keeping {sweeps:,} sweeps", 8 * sweeps * world.n_states, "Keep fewer.")
    return [Utilities(world, U) for U, _ in islice(_sweeping(world), sweeps + 1)]


def q_iteration(world: World, sweeps: int) -> Floats:
    """Use the Bellman equation for Q as an update, starting from zero.

    >>> import rlteach as rl
    >>> q_iteration(rl.GridWorld("S +1", slip=0), sweeps=1)[0].tolist()
    [-0.04, 0.96, -0.04, -0.04]
    """
    Q = np.zeros((world.n_states, world.n_actions))
    for _ in range(whole("The number of sweeps", sweeps, 0, MAX_SWEEPS)):
        Q = action_values(world, U=Q.max(axis=1))
    return Q


def _sweeping(world: World, start: Floats | None = None) -> Iterator[tuple[Floats, float]]:
    U, change = np.zeros(world.n_states) if start is None else start, np.inf
    sweep = compile_call(value_sweep, world.model, U)
    while True:
        yield U, change
        change = sweep()


def policy_iteration(world: World, start: PolicyLike = None) -> Solution:
    """Evaluate and improve, from the policy `start` or the shortest way out, until nothing changes.

    >>> import rlteach as rl
    >>> policy_iteration(rl.four_by_three(), start="up").policy[4, 1]
    'left'
    """
    return _settle(world, _first_policy(world, start))


def policy_rounds(world: World, policy: Floats) -> Iterator[tuple[Floats, Floats]]:
    """Policy iteration: each policy in turn, with its utilities."""
    while True:
        U = solve_equations(world, policy)
        yield policy, U
        better = improve(world, policy, U)
        if np.array_equal(better, policy):
            return
        require_proper(world, better)
        policy = better


def improve(world: World, policy: Floats, U: Floats) -> Floats:
    """Switch to the best action wherever it beats the policy. A tie keeps the old choice."""
    best = greedy(world, U)
    can_do_better = ((policy > 0) & ~best).any(axis=1)
    better = policy.copy()
    better[can_do_better] = 0
    better[can_do_better, best[can_do_better].argmax(axis=1)] = 1
    return better


def _head_start(world: World, policy: Floats) -> Floats:
    """In a large world, cheap sweeps do the work of most of policy iteration's exact rounds."""
    sweeping = _sweeping(world, solve_equations(world, policy))
    for U, change in islice(sweeping, 3 * round(world.n_states**0.5)):  # noqa: B007
        if change < TIE:
            break
    actions = ways_out(world, greedy(world, U))
    return Policy.from_numbers(world, actions).table if (actions >= 0).all() else policy


def _settle(world: World, start: Floats) -> Solution:
    met: set[int] = set()
    with progress(lambda: f"Policy iteration, round {len(met):,}") as tick:
        for policy, U in policy_rounds(world, start):  # noqa: B007
            # With γ a hair under 1, rounding can make two equal policies each seem the better.
            if (name := hash(policy.tobytes())) in met:
                break
            met.add(name)
            tick()
    require_ending_is_best(world, U)
    return Solution(Utilities(world, U), Policy(world, policy), len(met))


def _choose(world: World, best: Bools) -> Ints:
    """Break ties in favour of leaving: when steps are free, bumping a wall ties with moving on."""
    actions = ways_out(world, best)
    return np.where(actions >= 0, actions, best.argmax(axis=1))


def _first_policy(world: World, start: PolicyLike) -> Floats:
    if start is not None:
        table = Policy(world, start).table
        require_ending(world, table, ~world.is_exit)
        return table
    actions = ways_out(world, np.ones((world.n_states, world.n_actions), dtype=np.bool_))
    if world.gamma == 1 and (actions < 0).any():
        raise ValueError(
            f"No exit can be reached from {world.states[actions.argmin()]!r}, so at γ = 1 an "
            "episode there never ends. Open a way to an exit, or use a γ below 1."
        )
    return Policy.from_numbers(world, np.where(actions < 0, world.offered[:, 0], actions)).table


def require_finite_utilities(world: World) -> None:
    """Refuse a world in which, at γ = 1, the best policy does not end."""
    _first_policy(world, None)
    if steps_may_pay(world):
        policy_iteration(world)  # staying may pay, and sweeps would take for ever to show it
