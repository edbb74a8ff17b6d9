"""What a reader must be told before trusting a result."""

import warnings
from typing import Any, NamedTuple

MOST = 0.75  # of the runs
DOMINATED = 0.25  # of the steps
DIVERGED = (
    "Look for too large a step size, a division by a count that is still 0, or arithmetic on the "
    "−∞ of an action that a state lacks."
)


class TrainingWarning(UserWarning):
    """The runs learned nothing, or their figures are mostly those of unfinished episodes."""


class DivergenceWarning(RuntimeWarning):
    """Some estimates grew without bound, or stopped being numbers."""


class Trouble(NamedTuple):
    brief: str  # short enough for the corner of a picture
    advice: str = ""
    category: type[Warning] | None = None  # None if it is too slight to warn of


def troubles_of(runs: Any) -> list[Trouble]:
    found, n = [], len(runs.agents)
    if diverged := runs.diverged.sum():
        found.append(Trouble(f"diverged in {diverged} of {n} runs", DIVERGED, DivergenceWarning))
    if (idle := runs.learned_nothing).mean() > MOST:
        unpaid = "It never met a reward. It may need more exploration, episodes or steps."
        unchanged = (
            "No estimate changed. It must assign to self.U or self.Q, or say what its "
            "estimates are in a method utility(self, s)."
        )
        advice = unchanged if runs.returns[idle].any() else unpaid
        found.append(
            Trouble(f"learned nothing in {idle.sum()} of {n} runs", advice, TrainingWarning)
        )
    # Lasting until its own time limit is how a task such as the cart-pole is won.
    own_limit = not runs.world.n_states and runs.steps.max(initial=0) == runs.world.time_limit
    if (cut_off := runs.cut_off.sum()) and _has_an_end(runs.world) and not own_limit:
        brief = f"{cut_off:,} of {runs.cut_off.size:,} episodes cut off by the step limit"
        advice = (
            "So its returns, and estimates made from them, are not those of whole episodes. Raise "
            "max_steps, or see why the episodes do not end."
        )
        found.append(Trouble(brief, advice, TrainingWarning if _is_dominated(runs) else None))
    return found


def _has_an_end(world: Any) -> bool:
    """In a world with none, every episode is meant to be cut off."""
    return bool(world.exits or not world.has_table or world.model.ended.any())


def _is_dominated(runs: Any) -> bool:
    """Early episodes are often cut off, so only the later half counts."""
    later = slice(runs.steps.shape[1] // 2, None)
    steps = runs.steps[:, later]
    return bool(steps[runs.cut_off[:, later]].sum() > DOMINATED * steps.sum())


def warn_of_troubles(runs: Any) -> None:
    for brief, advice, category in troubles_of(runs):
        if category:
            verb = "had " if brief[0].isdigit() else ""
            warnings.warn(f"{runs.name} {verb}{brief}. {advice}".strip(), category, stacklevel=3)
