"""Fill the compile cache by running the notebooks, so that a first Run All has nothing to compile.

`python -m rlteach.course.warming PID FOLDER` does it in the background, for as long as PID lasts.
"""

import hashlib
import linecache
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil
from tqdm import tqdm

from rlteach.course import files

POOLS = ["NUMBA_NUM_THREADS", "OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"]


def warm(source: Path) -> str:
    """Run those of the notebooks that have not been run for this cache. Returns a report."""
    stamps = _stamps(files.notebooks(source.absolute()))
    cold = [path for path, stamp in stamps.items() if not stamp.exists()]
    for path in tqdm(cold, "Compiling", unit="notebook", leave=False, disable=None):
        # Each has a process of its own, since Numba never gives back the memory that it compiles
        # in, and a folder of its own, since progress is saved in the working folder.
        code = f"from rlteach.course.warming import run; run({str(path)!r})"
        command = [sys.executable, "-X", "utf8", "-c", code]
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            done = subprocess.run(command, cwd=scratch, capture_output=True)
        if done.returncode:
            raise ValueError(f"{path.name} failed.\n{done.stderr.decode(errors='replace')}")
        stamps[path].touch()
    return f"Ran {len(cold)} of {len(stamps)} notebooks. The compile cache is warm."


def warm_in_background(source: Path) -> "subprocess.Popen[bytes]":
    """It ends with this process, however that ends."""
    command = [sys.executable, "-m", __name__, str(os.getpid()), str(source.absolute())]
    # Python would import from the learner's folder, if it were started there.
    return subprocess.Popen(command, cwd=files.PACKAGE.parent, stdin=subprocess.DEVNULL)


def run(notebook: str) -> None:
    """Run its cells here. A kernel would take longer, and would not keep our priority."""
    namespace: dict[str, Any] = {"__name__": "__main__"}
    for number, cell in enumerate(files.read(Path(notebook)).cells, 1):
        if cell.cell_type == "code":
            name = f"<cell {number}>"
            linecache.cache[name] = (0, None, cell.source.splitlines(keepends=True), name)
            expected = [Exception] if files.has_tag(cell, "raises-exception") else []
            with suppress(*expected):
                exec(compile(cell.source, name, "exec"), namespace)


def _stamps(notebooks: list[Path]) -> dict[Path, Path]:
    """For each, a file in the cache whose name changes with anything that makes the cache stale."""
    import numba
    from numba.core.registry import cpu_target

    from rlteach.compiler import disk

    edits = [path.stat().st_mtime for path in sorted(files.PACKAGE.rglob("*.py"))]
    processor = cpu_target.target_context.codegen().magic_tuple()
    setting = repr((edits, processor, numba.__version__, sys.version)).encode()
    names = {x: hashlib.sha256(setting + x.read_bytes()).hexdigest()[:16] for x in notebooks}
    return {path: disk.folder() / f"{name}.warm" for path, name in names.items()}


def _give_way() -> None:
    """Use one thread, and only time that nothing else wants."""
    os.environ.update(dict.fromkeys(POOLS, "1"))
    psutil.Process().nice(getattr(psutil, "IDLE_PRIORITY_CLASS", 19))  # the first is Windows's
    if psutil.POSIX:
        os.setsid()
        # Linux may share time equally among sessions, whatever the priorities within them, and each
        # kernel is a session. See "The autogroup feature" in sched(7).
        with suppress(OSError):
            Path("/proc/self/autogroup").write_text("19")


def _warm_while(lab: psutil.Process, source: Path) -> None:
    """It may stop at any moment: Numba renames each file into place, so none is half written."""
    with ThreadPoolExecutor(1) as pool:
        work = pool.submit(warm, source)
        while wait([work], 0.2).not_done:
            for notebook in [] if lab.is_running() else psutil.Process().children(recursive=True):
                with suppress(psutil.NoSuchProcess):
                    notebook.kill()  # which makes `warm` tidy up and fail
    if (error := work.exception()) and lab.is_running():
        sys.exit(f"rlteach: The warm-up stopped, so a first Run All may be slow. {error}")


if __name__ == "__main__":
    _give_way()
    with suppress(psutil.NoSuchProcess):
        _warm_while(psutil.Process(int(sys.argv[1])), Path(sys.argv[2]))
