"""Real JupyterLab in real Chromium, for the browser tests and the slider benchmark."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager

from playwright.sync_api import sync_playwright

from tests.course import ROOT

CHROMIUM = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "chrome"])), None)
SERVER = os.environ.get("JUPYTERLAB_PYTHON", sys.executable)  # see `make test-binder`
SETTINGS = {
    # An installation takes these as its defaults.
    **json.loads((ROOT / "jupyterlab-settings.json").read_text()),
    # Keep every cell in the page, so that it can be found without scrolling to it.
    "@jupyterlab/notebook-extension:tracker": {"windowingMode": "none"},
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
}
PANEL = "window.jupyterapp.shell.currentWidget"
PICTURE = ".rlteach-screen svg"
# Resolves, with the time taken, once a key or a click has put a new picture in the cell.
AWAIT_PICTURE = """cell => {
    const latest = () => [...cell.querySelectorAll('.rlteach-screen svg')].pop()
        ?? [...cell.querySelectorAll('.jp-OutputArea img')].pop();
    const old = latest();
    let pressed;
    for (const type of ['keydown', 'click'])
        addEventListener(type, event => pressed ??= event.timeStamp, {once: true, capture: true});
    window.redrawn = new Promise((resolve, reject) => {
        setTimeout(() => reject(new Error('the picture did not change')), 30000);
        new MutationObserver(async (_, observer) => {
            const picture = latest();
            if (!picture || picture === old) return;
            observer.disconnect();
            await (picture.decode?.() ?? picture.getBBox());
            resolve(performance.now() - pressed);
        }).observe(cell, {subtree: true, childList: true});
    });
}"""


@contextmanager
def jupyterlab(folder, width=1280, height=900):
    """Serve `folder` on this computer only, and yield a function that opens a notebook in it."""
    home, token = folder / ".jupyter", secrets.token_hex()
    for name, values in SETTINGS.items():
        file = home / "settings" / f"{name.replace(':', '/')}.jupyterlab-settings"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(json.dumps(values))
    kernel = home / "data/kernels/python3/kernel.json"  # this Python, whichever serves the page
    kernel.parent.mkdir(parents=True, exist_ok=True)
    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    kernel.write_text(json.dumps({"argv": argv, "display_name": "Python 3", "language": "python"}))
    places = {
        "JUPYTER_PATH": home / "data",
        "JUPYTER_RUNTIME_DIR": home / "runtime",
        "JUPYTER_CONFIG_DIR": home / "config",
        "JUPYTERLAB_SETTINGS_DIR": home / "settings",
        "JUPYTERLAB_WORKSPACES_DIR": home / "workspaces",
    }
    command = [SERVER, "-m", "jupyterlab", "--no-browser", "--allow-root", "--ip=127.0.0.1"]
    command += ["--port=0", "--expose-app-in-browser", f"--IdentityProvider.token={token}"]
    command += ["--LabApp.extension_manager=readonly", "--LabApp.news_url="]
    with (home / "server.log").open("w") as log:
        environment = os.environ | {name: str(path) for name, path in places.items()}
        server = subprocess.Popen(command, cwd=folder, env=environment, stdout=log, stderr=log)
    try:
        port = _port(home, server)
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=CHROMIUM)

            def open_notebook(name):
                page = browser.new_page(viewport={"width": width, "height": height})
                page.goto(f"http://127.0.0.1:{port}/doc/tree/{name}?token={token}")
                wait_until_idle(page)
                return page

            yield open_notebook
    finally:
        server.terminate()
        server.wait(30)


def _port(home, server):
    deadline = time.monotonic() + 60
    while time.monotonic() < deadline and server.poll() is None:
        for file in home.glob("runtime/jpserver-*-open.html"):  # written after the .json
            return json.loads(file.with_name(file.name.replace("-open.html", ".json")).read_text())[
                "port"
            ]
        time.sleep(0.1)
    raise RuntimeError((home / "server.log").read_text())


def wait_until_idle(page, seconds=90):
    status = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.status"
    page.wait_for_function(f"{status} === 'idle'", timeout=1000 * seconds)


def kernel(page, method):
    """Restart, interrupt or shut down the kernel, with no dialog."""
    page.evaluate(f"() => {PANEL}.sessionContext.session.kernel.{method}()")


def command(page, name, **arguments):
    page.evaluate(
        "async ([n, a]) => { await window.jupyterapp.commands.execute(n, a) }", [name, arguments]
    )


def run_all(page):
    command(page, "notebook:run-all-cells")


def run_cell(page, containing, replace=("", "")):
    """Run the first code cell that has some text in it, after an edit if one is given."""
    script = f"""([text, [before, after]]) => {{
        const notebook = {PANEL}.content;
        notebook.activeCellIndex = notebook.widgets.findIndex(
            cell => cell.model.type === 'code' && cell.model.sharedModel.source.includes(text));
        const model = notebook.activeCell.model.sharedModel;
        if (before) model.source = model.source.replace(before, after);
    }}"""
    page.evaluate(script, [containing, replace])
    command(page, "notebook:run-cell")


def lab_cells(page):
    return page.locator(".jp-CodeCell").filter(has=page.locator(".widget-slider")).all()


def press(cell, slider, key):
    """Press a key on a slider. Returns the milliseconds until the cell shows a new picture."""
    slider.focus()
    cell.evaluate(AWAIT_PICTURE)
    cell.page.keyboard.press(key)
    return cell.page.evaluate("window.redrawn")
