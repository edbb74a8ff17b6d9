"""Look up an exercise by name, and check an answer to it."""

from collections.abc import Callable
from typing import Any

from rlteach.course.exercises import (
    actor_critic,
    adp,
    basal_ganglia,
    direct_estimation,
    exploration,
    function_approximation,
    mdps,
    q_learning,
    start_here,
    td_gammon,
    temporal_difference,
    traces,
)
from rlteach.course.exercises.feedback import BLANK, Feedback, is_blank, wrong
from rlteach.course.exercises.scoreboard import Scoreboard
from rlteach.display.page import Live
from rlteach.validation import is_refusal, whole

MODULES = [
    start_here,
    mdps,
    direct_estimation,
    adp,
    temporal_difference,
    exploration,
    q_learning,
    traces,
    function_approximation,
    td_gammon,
    actor_critic,
    basal_ganglia,
]
BY_NOTEBOOK: list[dict[str, Callable[[Any], Feedback]]] = [
    {check.__name__.replace("_", "-"): check for check in module.CHECKS} for module in MODULES
]
CHECKS = {name: check for checks in BY_NOTEBOOK for name, check in checks.items()}

_latest = dict.fromkeys(CHECKS, BLANK)
_shown: dict[int, Live] = {}  # each notebook's scoreboard on the page


def check(exercise: str, answer: Any) -> Feedback:
    """Say whether an answer is right and, if it is not, what probably went wrong.

    >>> check("count-states", 64_000).passed
    True
    """
    name = exercise.strip().casefold().replace("_", "-").replace(" ", "-")
    if name not in CHECKS:
        raise ValueError(f"There is no exercise {exercise!r}. They are: {', '.join(CHECKS)}.")
    _latest[name] = wrong("Your code raised an error.")  # which stands if the next line does
    try:
        _latest[name] = _judge(name, answer)
    finally:
        for notebook, live in _shown.items():
            if name in BY_NOTEBOOK[notebook]:
                live.show(_scoreboard(notebook))
    return _latest[name]


def _judge(name: str, answer: Any) -> Feedback:
    try:
        return BLANK if is_blank(answer) else CHECKS[name](answer)
    except ValueError as error:
        if not is_refusal(error):
            raise
        return wrong(str(error))


def progress(notebook: int) -> None:
    """Show which of a notebook's exercises have passed. The list keeps itself up to date.

    >>> _ = check("one-trace", 0.541), check("next-traces", ...), check("pile-up", ...)
    >>> progress(7)
    1 of 3 exercises passed
    ✓ Exercise 1 (one-trace): passed
    ○ Exercise 2 (next-traces): not tried
    ○ Exercise 3 (pile-up): not tried
    """
    notebook = whole("The notebook's number", notebook, 0, len(MODULES) - 1)
    _shown[notebook] = Live()
    _shown[notebook].show(_scoreboard(notebook))


def _scoreboard(notebook: int) -> Scoreboard:
    return Scoreboard({name: _latest[name] for name in BY_NOTEBOOK[notebook]})
