"""Wait for long work without going deaf: show progress, and let an interrupt through.

Python notices an interrupt only between its own instructions, never inside compiled code. So that
code runs on other threads while the main one waits here.
"""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import Future, wait
from typing import TypeVar

from rlteach.progress_bars import TICK_SECONDS

T = TypeVar("T")


def start(work: Callable[[], T]) -> Future[T]:
    """Begin `work` on a daemon thread, which a learner's endless loop cannot keep alive."""
    future: Future[T] = Future()

    def finish() -> None:
        try:
            future.set_result(work())
        except BaseException as error:
            future.set_exception(error)

    threading.Thread(target=finish, daemon=True).start()
    return future


def wait_for(futures: Sequence[Future[T]], tick: Callable[[], None] = lambda: None) -> list[T]:
    while wait(futures, timeout=TICK_SECONDS).not_done:
        tick()
    return [future.result() for future in futures]


def in_background(work: Callable[[], T]) -> T:
    return wait_for([start(work)])[0]
