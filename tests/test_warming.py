"""Filling the compile cache ahead of the first Run All."""

import os
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from rlteach.__main__ import main
from rlteach.course import files, warming
from rlteach.course.kernels import Kernel
from tests.course import ROOT, tagged, write_notebook

WARM = [sys.executable, "-m", "rlteach", "warm", "--from", "."]
TRAIN = "import rlteach as rl\nrl.train(rl.random_walk(), rl.TD()).compiled"


@pytest.fixture
def course(tmp_path, monkeypatch):
    """An empty folder to work in, with an empty cache beside it."""
    (folder := tmp_path / "my course").mkdir()
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(tmp_path / "cache"))
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    monkeypatch.chdir(folder)
    return folder


def warm(**variables):
    return subprocess.run(WARM, env=os.environ | variables, capture_output=True, text=True)


def programs(course):
    return {x: x.stat().st_mtime_ns for x in course.parent.glob("cache/*/*.nbc")}


def test_a_kernel_compiles_nothing_after_two_warm_ups_at_once(course):
    exercise = tagged("1 + ...", "raises-exception")
    write_notebook(course / "a.ipynb", exercise, TRAIN, "open('notes.txt', 'w').close()")
    both = [subprocess.Popen(WARM) for _ in range(2)]
    assert [process.wait() for process in both] == [0, 0]
    assert [x.name for x in course.iterdir()] == ["a.ipynb"]
    before = programs(course)
    with Kernel().started({}) as kernel:
        assert kernel.run(TRAIN)[-1].data["text/plain"] == "True"
    assert before and programs(course) == before


def test_a_notebook_runs_again_only_if_it_failed_or_something_changed(course):
    write_notebook(course / "a.ipynb", "print('noise')")
    write_notebook(course / "b.ipynb", "1 / 0")
    failed = warm()
    assert failed.returncode and "b.ipynb failed" in failed.stderr and "<cell 1>" in failed.stderr
    write_notebook(course / "b.ipynb", "1 / 1")
    assert warm().stdout.startswith("Ran 1 of 2")
    write_notebook(course / "c.ipynb", "2 / 1")
    assert warming.warm_in_background(course).wait() == 0
    assert warm().stdout.startswith("Ran 0 of 3")
    assert warm(NUMBA_CPU_NAME="generic").stdout.startswith("Ran 3 of 3")


@pytest.mark.skipif(not psutil.LINUX, reason="it reads /proc")
def test_the_warm_up_gives_way_and_ends_when_its_lab_is_killed(course):
    note = course.parent / "pid"
    write_notebook(
        course / "a.ipynb",
        "import os, pathlib, time\nfrom rlteach.engine.threads import usable_cores",
        f"pathlib.Path({str(note)!r}).write_text(f'{{os.getpid()}} {{usable_cores()}}')",
        "time.sleep(600)",
    )
    (course / "random.py").write_text("raise SystemExit('The course folder is on the path.')")
    start = f"import rlteach.course.warming as w; w.warm_in_background(w.Path({str(course)!r}))"
    command = [sys.executable, "-P", "-c", f"{start}; input()"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as lab:
        deadline = time.monotonic() + 120
        while not (note.exists() and note.read_text()) and time.monotonic() < deadline:
            time.sleep(0.1)
        pid, threads = map(int, note.read_text().split())
        process = psutil.Process(pid)
        scratch, group = Path(process.cwd()), Path(f"/proc/{pid}/autogroup")
        assert (threads, process.nice()) == (1, 19) and os.getsid(pid) != os.getsid(lab.pid)
        family = [process, process.parent()]
        assert not group.exists() or group.read_text().endswith("nice 19\n")
        lab.kill()
    assert psutil.wait_procs(family, 120)[1] == [] and not scratch.exists()


def test_the_lab_warms_up_from_the_package_and_not_from_the_learners_copy(course, monkeypatch):
    started = []
    monkeypatch.setattr(warming, "warm_in_background", started.append)
    monkeypatch.setattr("jupyterlab.labapp.LabApp.launch_instance", started.append)
    main(["lab", ".", "--no-browser"])
    assert started == [files.COURSE, ["00-start-here.ipynb", "--no-browser"]]
