"""Time things, and print each figure beside its target."""

import statistics
import time
from collections.abc import Callable

MISSED: list[str] = []


def cpu_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The median CPU time of all threads together, after one run to compile and warm up."""
    work()
    return statistics.median(_timed(work) for _ in range(repeats))


def cpu_ratio(
    work: Callable[[], object], baseline: Callable[[], object], repeats: int = 7
) -> float:
    """The two take turns, so that a machine whose speed drifts slows both alike."""
    work(), baseline()
    return statistics.median(_timed(work) / _timed(baseline) for _ in range(repeats))


def _timed(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def report(
    what: str, value: float, unit: str, least: float | None = None, most: float | None = None
) -> None:
    missed = (least is not None and value < least) or (most is not None and value > most)
    target = f"at least {least:g}" if least else f"at most {most:g}" if most else ""
    figure = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    print(f"{what:<66} {figure:>9} {unit:<14} {target} {'MISSED' if missed else ''}", flush=True)
    if missed:
        MISSED.append(what)
