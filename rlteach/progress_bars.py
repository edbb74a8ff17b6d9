"""Show how long work is going."""

import html
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

QUIET_SECONDS = 1.0  # shorter work is over before a bar could be read
TICK_SECONDS = 0.1

# A lab sets this while it runs, so that progress appears beside its controls.
lab_report: ContextVar[Callable[[str], None] | None] = ContextVar("lab_report", default=None)


@contextmanager
def progress(describe: Callable[[], str]) -> Iterator[Callable[[], None]]:
    """Yield a `tick` to call often. Once the work has proved long, it shows `describe()`."""
    due = time.monotonic() + QUIET_SECONDS
    report: Callable[[str], None] | None = None

    def tick() -> None:
        nonlocal due, report
        if time.monotonic() >= due:
            report = report or lab_report.get() or _new_line()
            report(describe())
            due = time.monotonic() + TICK_SECONDS

    try:
        yield tick
    finally:
        if report:
            report("")


def counted(n: int, label: str) -> Iterator[int]:
    """`range(n)`, with a progress bar if it takes long."""
    i = 0
    with progress(lambda: f"{label} {bar(i / n)}") as tick:
        for i in range(n):
            yield i
            tick()


def bar(fraction: float, width: int = 20) -> str:
    done = round(fraction * width)
    return f"{'█' * done}{'░' * (width - done)} {fraction:.0%}"


def _new_line() -> Callable[[str], None]:
    """A line to write on again and again. Writing "" removes it."""
    ipython: Any = sys.modules.get("IPython")
    if ipython and hasattr(ipython.get_ipython(), "kernel"):
        output = ipython.display.display({"text/html": ""}, raw=True, display_id=True)
        return lambda text: output.update(
            {"text/html": html.escape(text)} if text else {}, raw=True
        )
    from tqdm import tqdm

    line = tqdm(bar_format="{desc}  [{elapsed}]", leave=False, disable=None)  # only in a terminal
    return lambda text: line.set_description_str(text) if text else line.close()
