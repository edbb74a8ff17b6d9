"""Which of a notebook's exercises have passed."""

import html
from collections.abc import Mapping
from dataclasses import dataclass

from rlteach.course.exercises.feedback import COLOURS, Feedback

MARKS = {"Right.": ("✓", "passed"), "Not yet.": ("✗", "not yet")}
UNTRIED = ("○", "not tried")


@dataclass(frozen=True)
class Scoreboard:
    latest: Mapping[str, Feedback]  # for each exercise, in order

    def _rows(self) -> list[tuple[str, str]]:
        rows = []
        for number, (name, feedback) in enumerate(self.latest.items(), 1):
            mark, state = MARKS.get(feedback.verdict, UNTRIED)
            rows.append((f"{mark} Exercise {number} ({name}): {state}", COLOURS[feedback.verdict]))
        return rows

    def _total(self) -> str:
        return f"{sum(map(bool, self.latest.values()))} of {len(self.latest)} exercises passed"

    def __repr__(self) -> str:
        return "\n".join([self._total(), *(text for text, _ in self._rows())])

    def _repr_html_(self) -> str:
        row = '<div style="border-left: 4px solid {}; padding: 0.2em 0.8em">{}</div>'
        rows = (row.format(colour, html.escape(text)) for text, colour in self._rows())
        return f"<b>{self._total()}</b>{''.join(rows)}"
