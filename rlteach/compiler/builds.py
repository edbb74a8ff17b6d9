"""Compile each program once, on another thread, so that an interrupt cannot break off Numba."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from typing import Any

from rlteach.compiler import disk
from rlteach.compiler.errors import NeedsPython
from rlteach.compiler.program import Program

PAUSE_SECONDS = 0.3

_builds: dict[str, Future[Callable[..., Any]]] = {}  # by fingerprint
_starting = threading.Lock()


def machine_code(program: Program) -> Callable[..., Any]:
    """The compiled function, which takes the address of a row. It may raise NeedsPython."""
    if isinstance(refusal := _building(program).exception(), NeedsPython):
        raise NeedsPython(*refusal.args)
    return _building(program).result()


def is_built(program: Program) -> bool:
    return program.fingerprint in _builds and _builds[program.fingerprint].done()


def was_built_earlier(program: Program) -> bool:
    """Whether its machine code is on disk. Asking takes a moment, as it loads Numba."""
    return disk.is_kept(disk.name_of(program))


def build_soon(program: Program) -> None:
    """Compile in the background, once the work in hand has had a moment to finish."""
    timer = threading.Timer(PAUSE_SECONDS, _building, [program])
    timer.daemon = True
    timer.start()


def _building(program: Program) -> Future[Callable[..., Any]]:
    with _starting:
        if program.fingerprint not in _builds:
            compiler = ThreadPoolExecutor(1)
            _builds[program.fingerprint] = compiler.submit(_build, program)
            compiler.shutdown(wait=False)
    return _builds[program.fingerprint]


def _build(program: Program) -> Callable[..., Any]:
    from rlteach.compiler.pipeline import build  # Numba takes half a second to import

    return build(program)
