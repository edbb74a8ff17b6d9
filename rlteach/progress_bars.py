"""Show how long work is going."""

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
    """`range(n)`, with a progress bar if it takes long.

    >>> list(counted(3, "Seeds"))
    [0, 1, 2]
    """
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
    if not (ipython and hasattr(ipython.get_ipython(), "kernel")):
        return lambda text: print(f"\r{text:<70}\r", end="", file=sys.stderr, flush=True)
    from rlteach.display.labs.status import PassingLine

    return PassingLine().write
