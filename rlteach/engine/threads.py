"""Share out runs among threads."""

import os
from collections import deque
from collections.abc import Callable
from concurrent.futures import wait

from rlteach import interrupts

# If one thread gets through this many runs in this time, more would only get in each other's way.
QUICK_RUNS, QUICK_SECONDS = 10, 0.003


def usable_cores() -> int:
    """NUMBA_NUM_THREADS if it is set, as it is on Binder, and otherwise every core."""
    return int(os.environ.get("NUMBA_NUM_THREADS") or os.cpu_count() or 1)


def share_out(
    runs: list[int],
    new_worker: Callable[[], Callable[[int], None]],
    threads: int,
    tick: Callable[[], None],
) -> dict[int, Exception]:
    """Do the runs in the background until all are done or one fails. Returns the failures."""
    todo, failures = deque(runs), dict[int, Exception]()

    def work() -> None:
        do_run = new_worker()
        while not failures and (run := _pop(todo)) is not None:
            try:
                do_run(run)
            except Exception as error:
                failures[run] = error

    try:
        workers = [interrupts.start(work)]
        wait(workers, timeout=QUICK_SECONDS)
        if len(runs) - len(todo) < QUICK_RUNS:
            workers += [interrupts.start(work) for _ in range(min(threads - 1, len(todo)))]
        interrupts.wait_for(workers, tick)
    finally:
        todo.clear()  # after an interrupt, no new run begins
    return dict(sorted(failures.items()))


def _pop(todo: deque[int]) -> int | None:
    try:
        return todo.popleft()
    except IndexError:  # testing for it first would race with the other threads
        return None
