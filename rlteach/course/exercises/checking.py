"""Define an exercise by a function that asserts, and turn what it does into feedback."""

import dis
import html
import inspect
import traceback
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from rlteach.validation import is_refusal, number

RIGHT, WRONG, UNTRIED, LATER = "Right.", "Not yet.", "Not tried yet.", "Not marked yet."
COLOURS = {RIGHT: "#029e73", WRONG: "#d55e00", UNTRIED: "#949494", LATER: "#0173b2"}
LIBRARIES = (str(Path(__file__).parents[2]), str(Path(inspect.__file__).parent), "<frozen")
Check = Callable[[Any], Any]


@dataclass(frozen=True)
class Feedback:
    verdict: str
    message: str

    @property
    def passed(self) -> bool:
        return self.verdict == RIGHT

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return f"{self.verdict} {self.message}".strip()

    def _repr_html_(self) -> str:
        style = f"border-left: 4px solid {COLOURS[self.verdict]}; padding: 0.4em 0.8em; "
        style += "max-width: 50em; white-space: pre-wrap"
        return f'<div style="{style}"><b>{self.verdict}</b> {html.escape(self.message)}</div>'


@dataclass
class Exercise:
    points: float
    check: Check | None = None

    def __call__(self, check: Check) -> Check:
        self.check = check
        return check

    def judge(self, answer: Any) -> Feedback:
        if not __debug__:
            raise RuntimeError("Checks are assertions, which Python's -O option turns off.")
        if is_blank(answer):
            todo = "Put your answer in place of the ..."
            todo = (
                "Write the method, indented inside the class," if inspect.isclass(answer) else todo
            )
            return Feedback(UNTRIED, f"{todo} and run the cell again.")
        if self.check is None:
            return Feedback(
                LATER, "This answer will be marked later, from the notebook you hand in."
            )
        try:
            # The feedback says what went wrong, so warnings of divergence and the like are noise.
            with np.errstate(all="ignore"), warnings.catch_warnings(action="ignore"):
                said = self.check(answer)
        except (Exception, SystemExit) as error:
            return Feedback(WRONG, explain(error, inspect.getfile(self.check)))
        if isinstance(said, bool | np.bool_) and not said:
            return Feedback(WRONG, "That is not the answer.")
        return Feedback(RIGHT, said if isinstance(said, str) else "")


EXERCISES: dict[str, Exercise] = {}


def exercise(name: str, points: float = 1) -> Exercise:
    """Make a function the check of an exercise. Until it has one, answers are "marked later".

    The function is given the answer. A failed assertion's message is what the student is told,
    and so is any text that it returns.

    >>> import rlteach as rl
    >>> @rl.exercise("double", points=2)
    ... def _(answer):
    ...     assert answer(21) == 42, "Twice 21 is 42."
    >>> rl.check("double", lambda x: x + 2)
    Not yet. Twice 21 is 42.
    """
    if not isinstance(name, str) or not name.strip():
        raise TypeError('An exercise needs a name, as in @rl.exercise("double").')
    made = EXERCISES[spelling(name)] = Exercise(number("points", points, 0))
    return made


def spelling(name: str) -> str:
    return "-".join(name.casefold().replace("_", " ").split())


def explain(error: BaseException, check_file: str = "") -> str:
    """A check's own message, or else the error and the line of the learner's that led to it."""
    theirs = [
        frame
        for frame in traceback.extract_tb(error.__traceback__)
        if frame.filename != check_file
        and not frame.filename.startswith(LIBRARIES)
        and not {"site-packages", "dist-packages"} & set(Path(frame.filename).parts)
    ]
    if not theirs and (isinstance(error, AssertionError) or is_refusal(error)):
        return str(error) or "That is not the answer."
    what = f"{type(error).__name__}: {error}"
    if not theirs:
        return f"Your answer could not be used. {what}"
    return f"Your code raised {what}\nat line {theirs[-1].lineno}:  {theirs[-1].line}"


def is_blank(answer: Any) -> bool:
    """Whether this is still as the notebook gave it, with nothing but `...` to show."""
    if isinstance(answer, dict):
        return bool(answer) and all(value is ... for value in answer.values())
    if inspect.isfunction(answer):
        steps = list(dis.get_instructions(answer))
        idle = {"RESUME", "NOP", "LOAD_CONST", "RETURN_CONST", "RETURN_VALUE"}
        constants = [step.argval for step in steps if "CONST" in step.opname]
        return {x.opname for x in steps} <= idle and all(x is ... or x is None for x in constants)
    if inspect.isclass(answer):
        # The blank of an agent may come with a `start`, which makes its tables.
        is_ours = answer.__module__.startswith("rlteach.")
        return not is_ours and all(is_blank(f) for x, f in methods(answer).items() if x != "start")
    return answer is ...


def methods(cls: type) -> dict[str, Any]:
    """Those of a class's methods that are not the package's."""
    own = [
        base for base in reversed(cls.__mro__[:-1]) if not base.__module__.startswith("rlteach.")
    ]
    return {name: f for base in own for name, f in vars(base).items() if inspect.isroutine(f)}
