"""Check answers, remember the verdicts beside the notebooks, and show them."""

import html
from contextlib import suppress
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from IPython.core.getipython import get_ipython

from rlteach.course.exercises import BY_NOTEBOOK, OURS
from rlteach.course.exercises.checking import (
    COLOURS,
    EXERCISES,
    RIGHT,
    UNTRIED,
    WRONG,
    Feedback,
    spelling,
)
from rlteach.display.page import Live, in_notebook
from rlteach.validation import whole

# A file for each exercise, so that two kernels never write to the same one. The 1 is the format.
VERDICTS = Path(".rlteach/verdicts-1")
MARKS = {RIGHT: ("✓", "passed"), WRONG: ("✗", "not yet"), UNTRIED: ("○", "not tried")}

_latest: dict[str, str] = {}  # this kernel's verdicts, which count even if they cannot be saved
_shown: dict[int | None, Live] = {}  # each scoreboard on the page


def check(exercise: str, answer: Any) -> Feedback:
    """Say whether an answer is right and, if it is not, what probably went wrong."""
    if (name := spelling(exercise)) not in EXERCISES:
        guess = "".join(f" Is it {x!r}?" for x in get_close_matches(name, EXERCISES, n=1))
        raise ValueError(f"There is no exercise {exercise!r}, or its cell has not been run.{guess}")
    feedback = EXERCISES[name].judge(answer)
    if EXERCISES[name] is OURS.get(name):
        _remember(name, feedback.verdict)
        for notebook, live in _shown.items():
            if in_notebook():  # a script would print it all again
                live.show(Scoreboard(notebook))
    return feedback


def progress(notebook: int | None = None) -> None:
    """Show which exercises have passed, in one notebook or in the whole course."""
    if notebook is not None:
        notebook = whole("The notebook's number", notebook, 0, len(BY_NOTEBOOK) - 1)
    _shown[notebook] = Live()
    _shown[notebook].show(Scoreboard(notebook))


def _remember(name: str, verdict: str) -> None:
    _latest[name] = verdict
    with suppress(OSError):
        if verdict != UNTRIED or (VERDICTS / name).exists():
            VERDICTS.mkdir(parents=True, exist_ok=True)
            (VERDICTS / name).write_text(verdict)


def _verdict(name: str) -> str:
    if name in _latest:
        return _latest[name]
    cells_run = getattr(get_ipython(), "user_ns", {}).get("In", [])
    if any(f'\nrl.check("{name}"' in f"\n{source}" for source in cells_run):
        return WRONG  # its cell raised an error before the check was reached
    with suppress(OSError, UnicodeError):
        if (saved := (VERDICTS / name).read_text()) in MARKS:
            return saved
    return UNTRIED


@dataclass(frozen=True)
class Scoreboard:
    notebook: int | None

    def _lines(self) -> tuple[str, list[tuple[str, str]]]:
        """The total, and each row with the verdict that colours it."""
        rows, names = [], list(OURS) if self.notebook is None else BY_NOTEBOOK[self.notebook]
        verdicts = {name: _verdict(name) for name in names}
        if self.notebook is None:
            for number, group in enumerate(BY_NOTEBOOK):
                marks = " ".join(MARKS[verdicts[name]][0] for name in group)
                done = all(verdicts[name] == RIGHT for name in group)
                rows.append((f"Notebook {number}: {marks}", RIGHT if done else UNTRIED))
        else:
            for number, (name, verdict) in enumerate(verdicts.items(), 1):
                mark, state = MARKS[verdict]
                rows.append((f"{mark} Exercise {number} ({name}): {state}", verdict))
        return f"{list(verdicts.values()).count(RIGHT)} of {len(names)} exercises passed", rows

    def __repr__(self) -> str:
        total, rows = self._lines()
        return "\n".join([total, *(text for text, _ in rows)])

    def _repr_html_(self) -> str:
        total, rows = self._lines()
        row = '<div style="border-left: 4px solid {}; padding: 0.2em 0.8em">{}</div>'
        return f"<b>{total}</b>" + "".join(row.format(COLOURS[v], html.escape(x)) for x, v in rows)
