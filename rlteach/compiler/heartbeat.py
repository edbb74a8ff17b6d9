"""Ask running compiled code, twenty times a second, to let Python in.

Python handles an interrupt only between its own instructions. So every long loop looks at one word
of its row, and when that is set it calls a Python function, in which the interrupt is raised.
"""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from rlteach.compiler.nodes import ATTENTION

BEAT_SECONDS = 0.05

_rows: dict[int, Any] = {}
_threads: list[threading.Thread] = []  # the one that is beating, if any
_lock = threading.Lock()


@contextmanager
def watched(row: Any) -> Iterator[None]:
    try:
        with _lock:
            _rows[id(row)] = row
            if not (_threads and _threads[0].is_alive()):
                _threads[:] = [threading.Thread(target=_beat, daemon=True)]
                _threads[0].start()
        yield
    finally:
        _rows.pop(id(row), None)


def _beat() -> None:
    while True:
        time.sleep(BEAT_SECONDS)
        with _lock:
            if not _rows:
                return _threads.clear()
            for row in list(_rows.values()):
                row[ATTENTION] = 1
