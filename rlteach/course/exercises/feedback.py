"""Compare an answer with the right one, and with what the usual misconceptions would give."""

import copy
import html
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from numbers import Real
from typing import Any

import numpy as np

from rlteach.worlds.grid import GridWorld

COLOURS = {"Right.": "#029e73", "Not yet.": "#d55e00", "Not tried yet.": "#949494"}


@dataclass(frozen=True)
class Feedback:
    verdict: str
    message: str

    @property
    def passed(self) -> bool:
        return self.verdict == "Right."

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        return f"{self.verdict} {self.message}"

    def _repr_html_(self) -> str:
        colour = COLOURS[self.verdict]
        style = f"border-left: 4px solid {colour}; padding: 0.4em 0.8em; max-width: 50em"
        return f'<div style="{style}"><b>{self.verdict}</b> {html.escape(self.message)}</div>'


def right(message: str) -> Feedback:
    return Feedback("Right.", message)


def wrong(message: str) -> Feedback:
    return Feedback("Not yet.", message)


BLANK = Feedback("Not tried yet.", "Put your answer in place of the ... and run the cell again.")
NOT_A_FUNCTION = wrong("Hand in the function itself, without brackets after its name.")


def is_blank(answer: object) -> bool:
    return answer is ... or answer is None


def not_a_number(answer: object) -> Feedback | None:
    if isinstance(answer, Real) and not isinstance(answer, bool):
        return None
    comma = " Write decimals with a point, not a comma." if isinstance(answer, tuple) else ""
    return wrong(f"The answer is one number, and you gave {answer!r}.{comma}")


def settings_complaint(answer: object, *names: str) -> Feedback | None:
    if not isinstance(answer, Mapping) or answer.keys() != set(names):
        return wrong(f"Hand in a dict with the keys {', '.join(names)}.")
    return BLANK if any(map(is_blank, answer.values())) else None


def class_complaint(answer: object, base: type) -> Feedback | None:
    if not (isinstance(answer, type) and issubclass(answer, base)):
        return wrong(f"Hand in the class itself, built on rl.{base.__name__}, without brackets.")
    methods = ("learn", "next_value", "correct")
    untouched = all(getattr(answer, m, None) is getattr(base, m, None) for m in methods)
    unwritten = Feedback(BLANK.verdict, "Add the method to the class and run the cell again.")
    return unwritten if untouched else None


def diagnose(result: float, mistakes: Mapping[Any, str]) -> str:
    reasons = (reason for value, reason in mistakes.items() if same(result, value))
    return next(reasons, "Work this case by hand.")


def check_number(
    answer: Any, correct: float, mistakes: Mapping[float, str], praise: str, nudge: str
) -> Feedback:
    """An answer worked by hand counts if it is right to three decimal places."""
    if (complaint := not_a_number(answer)) is not None:
        return complaint
    if abs(answer - correct) < 6e-4:
        return right(praise)
    for value, reason in mistakes.items():
        if abs(answer - value) < 6e-4:
            return wrong(f"You gave {answer:g}. {reason}")
    if abs(answer - correct) < 6e-3:
        return wrong(f"You gave {answer:g}, which is close. Keep three decimal places.")
    return wrong(f"You gave {answer:g}. {nudge}")


def check_function(
    function: Any,
    cases: Sequence[Mapping[str, Any]],
    correct: Callable[..., Any],
    mistakes: Mapping[str, Callable[..., Any]],
    praise: str,
) -> Feedback:
    """Replay the cases and stop at the first wrong one. A learner's own error is left to rise."""
    if not callable(function):
        return NOT_A_FUNCTION
    results = [function(*copy.deepcopy(list(case.values()))) for case in cases]
    results = [list(result) if isinstance(result, Iterator) else result for result in results]
    if all(result is ... for result in results):
        return BLANK
    for case, result in zip(cases, results, strict=True):
        expected = correct(*case.values())
        if not same(result, expected):
            given = ", ".join(
                f"{name} = {shown(value) if isinstance(value, np.ndarray) else repr(value)}"
                for name, value in case.items()
            )
            # A misconception is named only if it explains every one of the results.
            reasons = [
                reason
                for reason, mistake in mistakes.items()
                if all(same(r, mistake(*c.values())) for c, r in zip(cases, results, strict=True))
            ]
            reasons += ["Is a return missing?"] if result is None else ["Work this case by hand."]
            return wrong(
                f"For {given}, you returned {shown(result)}; the answer is {shown(expected)}. "
                f"{reasons[0]}"
            )
    return right(praise)


def same(result: Any, expected: Any) -> bool:
    try:
        a, b = np.asarray(result, dtype=float), np.asarray(expected, dtype=float)
    except (TypeError, ValueError):
        return False
    return a.shape == b.shape and bool(np.allclose(a, b, atol=1e-6))


def shown(value: Any) -> str:
    if isinstance(value, list | tuple | np.ndarray) and np.iterable(value):
        return f"[{', '.join(map(shown, value))}]"
    return f"{float(value):.4g}" if isinstance(value, Real) else repr(value)


def world_from(answer: Any, **settings: float) -> GridWorld:
    """A learner's map, under the exercise's settings."""
    if isinstance(answer, GridWorld):
        raise ValueError("Hand in the map's text, so that the exercise's own settings apply.")
    world = GridWorld(answer, **settings)
    if len(world.starts) != 1:
        raise ValueError(f"The map needs exactly one S, and yours has {len(world.starts)}.")
    return world
