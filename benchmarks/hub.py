"""A class on a real JupyterHub, by the recipe in hub/: they log in, Run All, and move a slider."""

import os
import secrets
import shutil
import socket
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Any

import psutil
from playwright.sync_api import sync_playwright

from benchmarks.report import report
from tests import browser
from tests.course import NOTEBOOKS, ROOT

NOTEBOOK, ROUNDS = NOTEBOOKS[4], 20


def install(folder: Path) -> dict[str, str]:
    """One copy of the package and its warm cache, which nobody may write to."""
    shared = folder / "shared"
    quietly = {"check": True, "capture_output": True}
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--target", shared, ROOT]
    subprocess.run(pip, **quietly)
    subprocess.run(["npm", "install", "--prefix", folder, "configurable-http-proxy"], **quietly)
    for name in ("hub", "binder"):
        shutil.copytree(ROOT / name, shared / name)
    path = f"{Path(sys.executable).parent}:{folder}/node_modules/.bin:{os.environ['PATH']}"
    environment = os.environ | {"PATH": path, "PYTHONPATH": str(shared)}
    subprocess.run(["bash", shared / "hub/warm", "--from", NOTEBOOK], env=environment, **quietly)
    subprocess.run(["chmod", "-R", "a-w", shared], check=True)
    return environment


@contextmanager
def hub(folder: Path, password: str) -> Iterator[tuple[str, psutil.Process]]:
    """The recipe's hub, except that its students share one account and one password."""
    environment = install(folder)
    with ExitStack() as stack:
        sockets = [stack.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(3)]
        public, inner, proxy = (x.getsockname()[1] for x in sockets)
    settings = {
        "JupyterHub.port": public,
        "JupyterHub.hub_port": inner,
        "ConfigurableHTTPProxy.api_url": f"http://127.0.0.1:{proxy}",
        "JupyterHub.authenticator_class": "dummy",
        "DummyAuthenticator.password": password,
        "JupyterHub.spawner_class": "simple",
        "SimpleLocalProcessSpawner.home_dir_template": f"{folder}/home/{{username}}",
        "Spawner.env_keep": ["PYTHONPATH", "LANG"],
        "Spawner.args": ["--allow-root", "--LabApp.expose_app_in_browser=True"],
    }
    settings["Spawner.args"] += ["--LabApp.news_url=", "--LabApp.extension_manager=readonly"]
    recipe = f"load_subconfig({str(folder / 'shared/hub/jupyterhub_config.py')!r})\n"
    changes = "".join(f"c.{name} = {value!r}\n" for name, value in settings.items())
    (folder / "jupyterhub_config.py").write_text(recipe + changes)
    with (log := folder / "hub.log").open("w") as file:
        command = [sys.executable, "-m", "jupyterhub"]
        server = psutil.Popen(command, cwd=folder, env=environment, stdout=file, stderr=file)
    try:
        while "JupyterHub is now running" not in log.read_text():
            if server.poll() is not None:
                raise RuntimeError(log.read_text())
            time.sleep(0.2)
        yield f"http://127.0.0.1:{public}", server
    finally:
        server.terminate()  # the hub stops its proxy and the students' servers
        server.wait(120)


def usage(server: psutil.Process) -> tuple[float, float]:
    """The CPU seconds and the MB of the students' servers and kernels, with shared pages shared."""
    servers = [x for x in server.children() if "jupyterhub.singleuser" in x.cmdline()]
    seconds = size = 0.0
    for process in (y for x in servers for y in (x, *x.children(recursive=True))):
        with suppress(psutil.NoSuchProcess):
            seconds += sum(process.cpu_times()[:4])
            size += process.memory_full_info().pss / 1e6
    return seconds, size


def move_together(cells: list[Any], key: str) -> list[float]:
    for cell in cells:
        cell.evaluate(browser.AWAIT_PICTURE)
    for cell in cells:
        cell.page.keyboard.press(key)
    return [cell.page.evaluate("window.redrawn") for cell in cells]


def main(students: int = 10) -> None:
    password = secrets.token_hex()
    with (
        tempfile.TemporaryDirectory() as scratch,
        hub(folder := Path(scratch), password) as (address, server),
        sync_playwright() as playwright,
    ):
        chromium = playwright.chromium.launch(executable_path=browser.CHROMIUM)
        pages, began = [chromium.new_page() for _ in range(students)], time.perf_counter()
        for number, page in enumerate(pages):
            page.set_default_timeout(300_000)
            page.goto(f"{address}/hub/user-redirect/lab/tree/course/{NOTEBOOK.name}")
            page.fill("#username_input", f"student{number}")
            page.fill("#password_input", password)
            page.click("#login_submit", no_wait_after=True)
        for page in pages:
            browser.wait_until_idle(page, 600)
        report(f"{students} students log in and open a notebook", time.perf_counter() - began, "s")
        at_login, began = usage(server), time.perf_counter()
        for page in pages:
            page.evaluate(
                "() => { window.ran = jupyterapp.commands.execute('notebook:run-all-cells') }"
            )
        for page in pages:
            page.evaluate("async () => { await window.ran }")
        report("They all choose Run All", time.perf_counter() - began, "s")
        after_run, cells = usage(server), []
        for page in pages:
            browser.run_cell(page, "def step_size(")
            cells.append(cell := page.locator(".jp-CodeCell", has_text="def step_size("))
            cell.locator(browser.PICTURE).wait_for()
            cell.locator(".noUi-handle").first.focus()
        before = usage(server)
        waits = [x for _ in range(ROUNDS) for x in move_together(cells, "ArrowRight")]
        after = usage(server)
        report("They all move a slider at once: the median wait", statistics.median(waits), "ms")
        report("    the longest wait", max(waits), "ms")
        for what, total, unit in [
            ("CPU to log in", at_login[0], "s"),
            ("CPU to Run All", after_run[0] - at_login[0], "s"),
            ("CPU for one move of a slider", 1000 * (after[0] - before[0]) / ROUNDS, "ms"),
            ("memory after logging in", at_login[1], "MB"),
            ("memory at the end", after[1], "MB"),
        ]:
            report(f"Each student's {what}", total / students, unit)
        compiled = [x for x in folder.glob("home/*/.cache/**/*.nbc") if not x.is_symlink()]
        report("Programs compiled although the shared cache was warm", len(compiled), "", most=0)
        report("The machine's load average", os.getloadavg()[0], f"on {os.cpu_count()} cores")
