"""Run All as on Binder: one core, code for a generic processor, and a new kernel each time."""

import ast
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat
from nbclient import NotebookClient

from benchmarks.report import report
from tests.course import NOTEBOOKS, ROOT, solutions

PEAK = "import resource; resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1000"


def run(path: Path, environment: dict[str, str], solved: bool = False) -> tuple[float, float]:
    """Seconds, with the kernel's start included, and its peak memory in MB."""
    notebook, answers = nbformat.read(path, as_version=4), solutions(path) if solved else {}
    for cell in notebook.cells:
        cell.source = answers.get(cell.id, cell.source)
    notebook.cells.append(nbformat.v4.new_code_cell(PEAK))
    began = time.perf_counter()
    client = NotebookClient(notebook, shutdown_kernel="immediate")
    client.execute(env=environment, stderr=subprocess.DEVNULL)
    return time.perf_counter() - began, float(notebook.cells[-1].outputs[0].data["text/plain"])


def binder_environment() -> dict[str, str]:
    command = [
        "bash",
        ROOT / "binder/start",
        sys.executable,
        "-c",
        "import os; print(dict(os.environ))",
    ]
    return dict(ast.literal_eval(subprocess.check_output(command, text=True)))


def main() -> None:
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {max(cores)})  # the kernels inherit this
    began = time.perf_counter()
    subprocess.run([sys.executable, "-c", "import rlteach"], check=True)
    report("python -c 'import rlteach'", time.perf_counter() - began, "s", most=1)
    for path in NOTEBOOKS:
        with tempfile.TemporaryDirectory() as cache:
            environment = binder_environment() | {"NUMBA_CACHE_DIR": cache}
            cold, cold_memory = run(path, environment)
            warm, warm_memory = run(path, environment)
            solved, solved_memory = run(path, environment, solved=True)
        limit = 45 if path.name[:2] in ("09", "13") else 15
        report(f"{path.stem}, warm", warm, "s", most=limit)
        for what, figure, unit, most in [
            ("with its exercises solved", solved, "s", limit),
            ("extra, with nothing compiled yet", cold - warm, "s", 40),
            ("peak memory, warm", warm_memory, "MB", 450),
            ("peak memory, solved or cold", max(cold_memory, solved_memory), "MB", 450),
        ]:
            report(f"    {path.stem[:2]} {what}", figure, unit, most=most)
    os.sched_setaffinity(0, cores)
