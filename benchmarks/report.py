"""Time things, and print each figure beside its target."""

import statistics
import time
from collections.abc import Callable

MISSED: list[str] = []


def cpu_seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The median CPU time of all threads together, after one run to compile and warm up."""
    work()
    times = []
    for _ in range(repeats):
        began = time.process_time()
        work()
        times.append(time.process_time() - began)
    return statistics.median(times)


def cpu_ratio(
    work: Callable[[], object], baseline: Callable[[], object], repeats: int = 7
) -> float:
    """The two take turns, so that a machine whose speed drifts slows both alike."""

    def once(timed: Callable[[], object]) -> float:
        began = time.process_time()
        timed()
        return time.process_time() - began

    work(), baseline()
    return statistics.median(once(work) / once(baseline) for _ in range(repeats))


def report(
    what: str, value: float, unit: str, least: float | None = None, most: float | None = None
) -> None:
    missed = (least is not None and value < least) or (most is not None and value > most)
    target = f"at least {least:g}" if least else f"at most {most:g}" if most else ""
    figure = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
    print(f"{what:<66} {figure:>9} {unit:<14} {target} {'MISSED' if missed else ''}", flush=True)
    if missed:
        MISSED.append(what)
