"""Share out work among threads, and stop them all together."""

import os
import threading
import traceback
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait

from rlteach.progress_bars import TICK_SECONDS

Tick = Callable[[], None]


def usable_cores() -> int:
    """NUMBA_NUM_THREADS if it is set, as it is on Binder, and otherwise every core."""
    return int(os.environ.get("NUMBA_NUM_THREADS") or os.cpu_count() or 1)


def on_threads(jobs: Sequence[Callable[[Tick], None]], tick: Tick) -> None:
    """Each job is given a function to call often. The first job runs here, and is given `tick`."""
    stopped = threading.Event()

    def stop_if_asked() -> None:
        if stopped.is_set():
            raise CancelledError

    with ThreadPoolExecutor(max(1, len(jobs) - 1), "rlteach-run") as pool:
        try:
            others = [pool.submit(job, stop_if_asked) for job in jobs[1:]]
            for job in jobs[:1]:
                job(tick)
            while wait(others, TICK_SECONDS).not_done:
                tick()
        except KeyboardInterrupt as interrupt:
            stopped.set()
            for other in others:  # it may be that another thread was the one in an endless loop
                if (error := other.exception()) and not _has_line(interrupt):
                    interrupt.__traceback__ = error.__traceback__
            raise
        finally:
            stopped.set()
    for other in others:
        other.result()


def _has_line(error: BaseException) -> bool:
    """Whether it ends in a learner's code."""
    *_, (frame, _) = traceback.walk_tb(error.__traceback__)
    return not frame.f_globals.get("__name__")


def drain(todo: deque[int]) -> Iterator[int]:
    while True:
        try:
            yield todo.popleft()
        except IndexError:  # testing for it first would race with the other threads
            return
