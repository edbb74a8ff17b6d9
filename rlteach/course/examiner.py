"""The part of `rlteach mark` that runs inside a submission's kernel."""

import sys
from typing import Any

from IPython.core.interactiveshell import InteractiveShell

import rlteach as rl
from rlteach.course.exercises import OURS
from rlteach.course.exercises.checking import (
    EXERCISES,
    WRONG,
    Feedback,
    explain,
    is_blank,
    spelling,
)

_answers: dict[str, Any] = {}


def begin() -> None:
    """From now on `rl.check` only collects answers, and labs are defined but not run."""
    vars(rl).update(check=_collect, lab=lambda *_, **__: lambda experiment: experiment)
    InteractiveShell.instance().user_ns.update(exit=sys.exit, quit=sys.exit)  # not the kernel's


def _collect(exercise: str, answer: Any) -> bool:
    if spelling(exercise) not in _answers or not is_blank(answer):
        _answers[spelling(exercise)] = answer
    return True


def judge(name: str, definitions: list[str], usual_answer: str) -> tuple[str, str, float]:
    """The verdict, the message and the points on offer, by the instructor's check alone."""
    shell = InteractiveShell.instance()
    EXERCISES.clear()
    EXERCISES.update(OURS)
    private = shell.user_ns | {"rl": rl}  # a copy, so that the student's names are undisturbed
    for source in definitions:
        exec(compile(shell.transform_cell(source), "<marking>", "exec"), private)
    if name not in EXERCISES or EXERCISES[name].check is None:
        raise LookupError(f"No cell defines a check for {name!r}.")
    try:
        answer = _answers[name] if name in _answers else eval(usual_answer, shell.user_ns)
    except Exception as error:
        feedback = Feedback(WRONG, explain(error, "<string>"))
    else:
        feedback = EXERCISES[name].judge(answer)
    return feedback.verdict, feedback.message[:2000], EXERCISES[name].points
