"""Read transitions as people write them: typed tables, Gymnasium's `P`, and arrays."""

from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from rlteach.arrays import Floats
from rlteach.validation import fits_in_memory, number

State = Hashable
Table = Mapping[Any, Any] | Sequence[Any]
FORM = "{state: {action: [(probability, next state, reward), ...]}}"


@dataclass(frozen=True)
class Normal:
    """A noisy reward, drawn afresh on each step. Exact answers use its mean."""

    mean: float = 0.0
    sd: float = 1.0

    def __post_init__(self) -> None:
        number("The mean of a reward", self.mean)
        number("The standard deviation of a reward", self.sd, low=0)


class Transition(NamedTuple):
    probability: float
    next_state: State
    reward: float
    noise: float
    ended: bool


Rows = dict[State, dict[Any, list[Transition]]]


def read_table(table: Table) -> Rows:
    return {
        state: {
            action: _row(outcomes, f"action {action!r} in state {state!r}")
            for action, outcomes in _items(actions, f"The entry for {state!r}")
        }
        for state, actions in _items(table, "The table")
    }


def _items(entries: Any, what: str) -> Iterable[tuple[Any, Any]]:
    """The entries of a dict, or those of a list with their numbers."""
    if isinstance(entries, Mapping):
        return entries.items()
    if isinstance(entries, list) and all(isinstance(x, list | Mapping) for x in entries):
        return enumerate(entries)
    raise ValueError(
        f"{what} is a {type(entries).__name__}, but a table is {FORM}. "
        "For arrays, use rl.World.from_arrays(P, R)."
    )


def _row(given: Any, where: str) -> list[Transition]:
    outcomes = list(given) if isinstance(given, Iterable) else [given]
    if not all(isinstance(x, tuple | list) and len(x) in (3, 4) for x in outcomes):
        raise ValueError(
            f"The outcomes of {where} must be a list of (probability, next state, reward)."
        )
    chances = distribution([outcome[0] for outcome in outcomes], f"for {where}")
    row = []
    for p, (_, after, reward, *done) in zip(chances, outcomes, strict=True):
        mean, sd = (reward.mean, reward.sd) if isinstance(reward, Normal) else (reward, 0.0)
        try:
            hash(after)
            row.append(Transition(p, after, float(mean), sd, any(done) and p > 0))
        except (TypeError, ValueError):
            raise ValueError(
                f"An outcome of {where} leads to {after!r} and pays {reward!r}. A state is a name, "
                "a number or a tuple, and a reward is a number or rl.Normal(mean, sd)."
            ) from None
    return row


def distribution(chances: Sequence[Any], where: str) -> list[float]:
    """Probabilities that add up to 1. A gap that rounding explains is shared out among them.

    >>> [round(p, 6) for p in distribution([0.33, 0.33, 0.33], "here")]
    [0.333333, 0.333333, 0.333333]
    """
    try:
        given = [float(p) for p in chances]
    except (TypeError, ValueError) as error:
        raise ValueError(f"A probability {where} must be a number: {error}.") from None
    if wrong := [p for p in given if not p >= 0]:
        raise ValueError(f"A probability {where} must be from 0 to 1, but it is {wrong[0]:g}.")
    total = sum(given)
    if abs(total - 1) < 1e-12:
        return given
    if abs(total - 1) > _rounding(np.array(given)):
        raise ValueError(f"The probabilities {where} add up to {total:.7g}, not 1.")
    return [p / total for p in given]


def _rounding(p: Floats) -> float:
    """How far from 1 rounding can take the sum: half a unit for each that uses the last decimal."""
    stored = 1e-6  # 32-bit floats
    for decimals in range(2, 7):
        if np.allclose(p, p.round(decimals), rtol=1e-7, atol=0):
            rounded = ~np.isclose(p, p.round(decimals - 1), rtol=1e-7, atol=0)
            # 0.666 + 0.333 is a third and two thirds, cut short. 0.55 + 0.44 may well be a slip.
            margin = stored if decimals > 2 else -stored
            return max(stored, min(0.025, rounded.sum() * 10.0**-decimals / 2 + margin))
    return stored


def transitions(rows: Rows) -> Iterator[tuple[State, Any, int, Transition]]:
    """Every outcome, with its state, its action and its place among that action's outcomes."""
    for state, actions in rows.items():
        for action, row in actions.items():
            for k, outcome in enumerate(row):
                yield state, action, k, outcome


def implied_exits(rows: Rows, starts: Iterable[State]) -> list[State]:
    """The states that have no actions, or that an episode only ever enters as it ends."""
    ends: dict[State, None] = {}
    onward: dict[State, set[State]] = {state: set() for state in rows}
    for state, _, _, outcome in transitions(rows):
        if outcome.ended:
            ends[outcome.next_state] = None
        elif outcome.probability > 0:
            onward[state].add(outcome.next_state)
    waiting = list(starts) or [state for state in rows if state not in ends]
    live = set(waiting)
    while waiting:
        new = onward.get(waiting.pop(), set()) - live
        live |= new
        waiting += new
    return [state for state in rows if not rows[state]] + [s for s in ends if s not in live]


def table_of_arrays(P: Any, R: Any) -> dict[int, dict[int, list[tuple[float, int, float]]]]:
    """The table for P[a, s, s′] with R[s, a], R[s] or R[a, s, s′].

    A row of zeros means that s does not offer a. A state that only ever leads to itself, for no
    reward, is left with no actions: that is how arrays mark an end.
    """
    P, R = _dense(P), _dense(R)
    if P.ndim != 3 or P.shape[1] != P.shape[2]:
        raise ValueError(
            f"P must be actions × states × states, but its shape is {P.shape}. "
            "If it is P[s, a, s′], pass P.transpose(1, 0, 2)."
        )
    n_actions, n_states, _ = P.shape
    if R.shape not in (shapes := [(n_states, n_actions), (n_states,), P.shape]):
        raise ValueError(
            f"R's shape is {R.shape}, but must be {shapes[0]} for R[s, a], {shapes[1]} for R[s], "
            f"or {shapes[2]} for R[a, s, s′]."
        )
    fits_in_memory("Reading P", 400.0 * np.count_nonzero(P), "Leave out the tiniest probabilities.")
    R = np.broadcast_to(R if R.ndim == 3 else R.T[..., None], P.shape)
    table = {}
    for s in range(n_states):
        actions = {
            a: [(P[a, s, to], to, R[a, s, to]) for to in np.flatnonzero(P[a, s]).tolist()]
            for a in np.flatnonzero(P[:, s].any(axis=1)).tolist()
        }
        absorbing = all(outcomes == [(1, s, 0)] for outcomes in actions.values())
        table[s] = {} if absorbing else actions
    return table


def _dense(array: Any) -> Floats:
    """An array from nested lists, or from a list of SciPy's sparse matrices."""
    if hasattr(array, "toarray"):
        return np.asarray(array.toarray())
    if np.isscalar(array):
        return np.array(array, dtype=float)
    return np.array([x.toarray() if hasattr(x, "toarray") else x for x in array], dtype=float)
