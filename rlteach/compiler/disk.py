"""Keep machine code from one kernel to the next. Numba stores it, in files that are named here."""

from contextlib import suppress
from functools import cache
from pathlib import Path

from rlteach.compiler.program import Program

MOST_KEPT = 200  # of a learner's programs, since each edit makes one. They take about 40 MB


def name_of(program: Program) -> str:
    """Numba names its files after the function, so each fingerprint gets files of its own."""
    return f"{'package' if program.is_ours else 'learner'}_{program.fingerprint}"


@cache
def is_kept(name: str) -> bool:
    """Whether an earlier kernel compiled this."""
    return any(folder().glob(f"*.{name}-*.nbc"))


def forget_oldest() -> None:
    with suppress(FileNotFoundError):  # another kernel is doing the same
        kept = sorted(folder().glob("*.learner_*.nbi"), key=lambda index: index.lstat().st_mtime)
        for index in kept[:-MOST_KEPT]:
            for file in folder().glob(f"{index.stem}.*"):
                file.unlink()


@cache
def folder() -> Path:
    """Numba chooses one for each folder of source files."""
    import numba

    return Path(numba.njit(name_of, cache=True).stats.cache_path)
