"""A student's week in real JupyterLab."""

import base64
import io
import os
import re
import shutil

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from tests import browser
from tests.browser import PICTURE
from tests.course import ROOT, cells, write_notebook
from tests.live_coding import play_through

expect.set_options(timeout=30_000)
pytestmark = pytest.mark.skipif(
    not browser.CHROMIUM and not os.environ.get("CI"),
    reason="no Chromium on the PATH: install it to run the browser tests",
)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("course")


@pytest.fixture(scope="module")
def server(folder):
    assert browser.CHROMIUM, "CI needs Chromium on the PATH"
    with browser.jupyterlab(folder) as opener:
        yield opener


@pytest.fixture
def open_notebook(server):
    pages = []
    yield lambda name: pages.append(server(name)) or pages[-1]
    pages[-1].evaluate("() => window.jupyterapp.serviceManager.sessions.shutdownAll()")
    for page in pages:
        page.close()


@pytest.fixture
def run(folder, open_notebook, request):
    """Write a notebook of some cells, open it, and run them all."""

    def run(*sources):
        path = folder / f"{request.node.name}.ipynb"
        write_notebook(path, "import rlteach as rl", *sources)
        page = open_notebook(path.name)
        browser.run_all(page)
        return page, path

    return run


FLOOR = """@rl.lab(slip=(0, 1, 0.1))
def floor(slip=0.2):
    world = rl.four_by_three(slip=slip)
    return rl.Grid(world, rl.solve(world), title=f"<b>slip</b> {slip}")"""
GAME = "from rlteach import backgammon as bg\n_ = bg.play(seed=0)"
TYPED = """@rl.lab(map="S . +1", n=(1, 9))
def typed(map, n): return rl.Text(map, f"n is {n}")"""


def cell_with(page, text):
    return page.locator(".jp-CodeCell").filter(has=page.locator(".cm-content", has_text=text))


def nudge(cell, key="ArrowRight"):
    cell.locator(".noUi-handle").press(key)


def errors(page):
    return page.locator("[data-mime-type='application/vnd.jupyter.stderr']")


def expect_asleep(page, labs, pictures):
    """Saved pictures, a line for each lab that says how to go on, and nothing else."""
    outputs = page.locator(".jp-OutputArea")
    expect(outputs.locator("img:visible")).to_have_count(pictures)
    expect(page.get_by_text("Run All Cells").filter(visible=True)).to_have_count(labs)
    expect(
        outputs.locator(":is(.noUi-handle, .jupyter-button, textarea, .rlteach-screen):visible")
    ).to_have_count(0)
    broken = re.compile("model not found|Loading widget|Error|No renderer|jp-OutputArea")
    expect(outputs.get_by_text(broken).filter(visible=True)).to_have_count(0)


def test_labs_the_game_and_the_progress_list_outlive_a_reload_and_a_closed_tab(run, open_notebook):
    page, path = run(FLOOR, GAME, "rl.progress(0)", "pass")
    browser.command(page, "docmanager:save")
    answers = [("count-states", "64000"), ("pass-it-by", "'+1 S . . +2'")]
    for done, (exercise, answer) in enumerate(answers, 1):
        if done == 1:
            page.reload()
            browser.wait_until_idle(page)
        else:
            page.close()
            page = open_notebook(path.name)
        lab, game = cell_with(page, "def floor"), cell_with(page, "bg.play")
        nudge(lab)
        expect(lab.locator(PICTURE)).to_contain_text(f"<b>slip</b> 0.{2 + done}")
        before = game.locator(PICTURE).inner_html()
        game.locator("#movable, #target").first.click(force=True)
        expect(game.locator(PICTURE)).not_to_have_js_property("innerHTML", before)
        browser.run_cell(page, "pass", replace=("pass", f"rl.check('{exercise}', {answer})\npass"))
        expect(page.get_by_text(f"{done} of 4 ").filter(visible=True)).to_have_count(1)
        expect(page.locator(".jp-OutputArea img:visible")).to_have_count(0)
        expect(page.get_by_text("Run All Cells").filter(visible=True)).to_have_count(0)


def test_with_no_kernel_behind_it_the_page_shows_pictures_and_says_how_to_go_on(
    run, open_notebook, folder
):
    page, path = run(FLOOR, "rl.cliff()", GAME, "rl.progress(0)")
    lab = cell_with(page, "def floor")
    nudge(lab)
    expect(lab.locator(".rlteach-saved")).to_contain_text("chance of a slip = 0.3")
    browser.command(page, "docmanager:save")
    saved = cells(path)[1].outputs[-1]
    assert "slip</b> 0.3" in saved.metadata["image/png"]["alt"]
    pixels = Image.open(io.BytesIO(base64.b64decode(saved.data["image/png"])))
    assert pixels.width == 2 * saved.metadata["image/png"]["width"]

    browser.kernel(page, "restart")
    expect_asleep(page, labs=2, pictures=3)
    browser.wait_until_idle(page)
    browser.run_all(page)
    nudge(lab)
    expect(lab.locator(PICTURE)).to_contain_text("0.3")
    browser.command(page, "docmanager:save")
    browser.command(page, "notebook:shutdown-kernel")
    expect_asleep(page, labs=2, pictures=3)

    # The next day; and then on a classmate's computer, which does not trust the file.
    untrusted = folder / "untrusted.ipynb"
    untrusted.write_text(path.read_text().replace("import rlteach", "import  rlteach"))
    for name in (path.name, untrusted.name):
        page = open_notebook(name)
        page.wait_for_timeout(1500)  # the widgets' error comes late
        expect_asleep(page, labs=2, pictures=3)


def test_settings_outlast_a_rerun_and_typed_text_a_restart(run):
    page, _ = run(TYPED)
    lab = cell_with(page, "def typed")
    box, picture = lab.locator("textarea"), lab.locator(PICTURE)
    box.fill("S # . +5")
    nudge(lab)
    expect(picture).to_contain_text("n is 2")
    browser.run_cell(page, "def typed", replace=("n is", "n equals"))
    expect(picture).to_contain_text(re.compile(r"S # \. \+5\s+n equals 2"))
    browser.run_cell(page, "def typed", replace=("(map, n)", "(map, n=7)"))
    expect(picture).to_contain_text(re.compile(r"S # \. \+5\s+n equals 7"))

    browser.kernel(page, "restart")
    browser.wait_until_idle(page)
    browser.run_all(page)
    expect(box).to_be_visible()
    expect(box).to_have_value("S # . +5")
    browser.run_cell(page, "def typed", replace=("S . +1", "S +3"))
    expect(box).to_have_value("S +3")
    expect(lab.locator(".rlteach-status")).to_contain_text("you had typed:\nS # . +5")
    box.fill("S +4")
    lab.get_by_text("reset").click()
    expect(picture).to_contain_text("S +3")
    expect(lab.locator(".rlteach-status")).to_contain_text("you had typed:\nS +4")


AGENT = """class Mine(rl.PassiveAgent):
    def learn(self, s, a, r, s_next, ended):
        self.U[s] += rr"""
RACE = """@rl.lab(n=(1, 50))
def race(n):
    runs = rl.train(rl.random_walk(), Mine(), episodes=n, runs=2)
    return rl.error_curves(runs, title=f"n is {n}")"""


def test_a_typo_is_shown_briefly_and_the_mended_agent_prints_in_the_lab(run):
    page, _ = run(AGENT, RACE)
    lab = cell_with(page, "def race")
    lines = lab.locator(".rlteach-alert").inner_text().splitlines()
    assert "self.U[s] += rr" in lines[0] and "NameError" in lines[1] and len(lines) <= 4
    assert "mono" in lab.locator(".rlteach-alert").evaluate("x => getComputedStyle(x).fontFamily")
    browser.run_cell(page, "class Mine", replace=("rr", "r; print('<i>paid</i>', r)"))
    nudge(lab)
    expect(lab.locator(PICTURE)).to_contain_text("n is 2")
    expect(lab.locator(".rlteach-status")).to_contain_text("<i>paid</i> 0")
    expect(lab.get_by_text("NameError").filter(visible=True)).to_have_count(0)
    expect(errors(page)).to_have_count(0)


def test_one_press_of_stop_frees_the_kernel_from_a_dragged_slider(run):
    endless = """@rl.lab(n=(1, 50))
def hang(n):
    while n > 2: pass
    return rl.Text(f"n is {n}")"""
    page, _ = run(endless, "print('free' + 'dom')")
    lab = cell_with(page, "def hang")
    for _ in range(6):
        nudge(lab)
        page.wait_for_timeout(150)
    browser.command(page, "notebook:interrupt-kernel")
    expect(lab.locator(".rlteach-alert")).to_contain_text("while n > 2: pass")
    page.wait_for_timeout(500)
    browser.wait_until_idle(page, seconds=5)
    expect(lab.locator(".rlteach-stale")).to_have_count(1)
    nudge(lab, "Home")
    expect(lab.locator(PICTURE)).to_contain_text("n is 1")
    expect(lab.locator(".rlteach-stale, .rlteach-alert")).to_have_count(0)


def test_long_training_shows_progress_and_the_stop_button_stops_it(folder, open_notebook):
    source = "import rlteach as rl\nrl.train(rl.random_walk(999), rl.TD(), 10_000, runs=100)"
    write_notebook(folder / "long.ipynb", source)
    page = open_notebook("long.ipynb")
    page.evaluate("() => { window.jupyterapp.commands.execute('notebook:run-all-cells') }")
    output = page.locator(".jp-OutputArea").first
    expect(output).to_contain_text(re.compile("Training [█░]"), timeout=60_000)
    browser.command(page, "notebook:interrupt-kernel")
    expect(output).to_contain_text("KeyboardInterrupt")
    expect(output).not_to_contain_text(re.compile("Training [█░]"))


def test_pictures_answer_the_pointer_and_follow_the_theme(run):
    page, _ = run(FLOOR, "rl.source(rl.train)")
    number = page.locator(PICTURE).get_by_text("0.705")
    number.hover(force=True)
    expect(page.locator(".rlteach-tip")).to_have_text("(1, 1): 0.7053, up")
    page.mouse.move(0, 0)
    expect(page.locator(".rlteach-tip")).to_be_empty()
    expect(page.locator(".highlight pre")).to_have_css("white-space", "pre")

    def brightness():
        return np.median(Image.open(io.BytesIO(page.locator(PICTURE).screenshot())).convert("L"))

    assert brightness() > 170
    browser.command(page, "apputils:change-theme", theme="JupyterLab Dark")
    try:
        expect(number).to_have_css("fill", "rgb(238, 238, 238)")
        expect(page.locator("#jupyterlab-splash")).to_have_count(0)
        assert brightness() < 90
    finally:
        browser.command(page, "apputils:change-theme", theme="JupyterLab Light")


def test_a_course_notebook_is_readable_before_it_runs_and_alive_after(folder, open_notebook):
    path = shutil.copy(ROOT / "notebooks/04-temporal-difference.ipynb", folder)
    shutil.copy(ROOT / "notebooks/algorithms.md", folder)
    page = open_notebook(os.path.basename(path))
    lab = cell_with(page, "def step_size")
    expect(lab.locator("img:visible")).to_have_count(1)
    browser.run_all(page)
    browser.press(lab, lab.locator(".noUi-handle"), "ArrowRight")
    expect(lab.locator(".widget-readout")).to_have_text("0.11")
    expect(page.locator(".jp-OutputArea img:visible")).to_have_count(0)
    expect(errors(page)).to_have_count(0)
    browser.command(page, "docmanager:open", path="algorithms.md")
    expect(page.locator(".jp-MarkdownViewer table").first).to_be_visible()


def test_live_coding_with_a_redefinition(folder, open_notebook):
    path = shutil.copy(ROOT / "notebooks/live-coding.ipynb", folder)
    agent = next(cell.source for cell in cells(path) if cell.source.startswith("class Mine"))
    assert len(agent.splitlines()) < 10
    page = open_notebook("live-coding.ipynb")
    _, pictures = play_through(page)
    assert pictures["move it"] != pictures["see the change"]
    assert pictures["move it back"] != pictures["and back again"]
    mine = "rl.train(world, Mine(explore), 50, 30, compiled=True)"
    check = f"assert ({mine}.Q == rivals[0].Q).all()"
    browser.run_cell(page, "rl.GridWorld(", replace=("rl.solve(world)", f"{check}; print('same')"))
    expect(page.locator(".jp-OutputArea-output", has_text="same")).to_have_count(1)
    expect(errors(page)).to_have_count(0)


def test_a_projector_enlarges_pictures_and_controls(run):
    page, _ = run(FLOOR, "rl.four_by_three()", "pass")
    parts = page.locator(f"{PICTURE}, .widget-slider, .noUi-handle")
    expect(parts).to_have_count(4)

    def widths():
        page.wait_for_timeout(1000)
        return np.array([part.bounding_box()["width"] for part in parts.all()])

    usual = widths()
    browser.run_cell(page, "pass", replace=("pass", "rl.projector(1.25)"))
    assert np.allclose(widths() / usual, 1.25, atol=0.07)
    browser.run_cell(page, "projector", replace=("1.25", "False"))
    assert np.allclose(widths(), usual, atol=1)


TOUCH = """@rl.lab(rl.Predict("Which?", "This", "That"),
    at=rl.Click(), go=rl.Buttons("a", keys={"g": "a"}))
def touch(go, at=(1, 1)):
    return rl.Grid(rl.four_by_three(), title=f"at {at} after {len(go)}")"""


def test_a_prediction_uncovers_a_picture_that_takes_clicks_and_keys(run):
    page, _ = run(TOUCH, "rl.animate(rl.cliff(), 'right', max_steps=3)", "pass")
    lab, covered = cell_with(page, "def touch"), page.locator("rl-predict[covering]")
    expect(covered).to_have_count(1)
    lab.get_by_role("button", name="That").click()
    browser.run_cell(page, "def touch")
    expect(lab.locator("rl-predict output")).to_have_text("You predicted: That")
    lab.locator(PICTURE).get_by_text("+1").click()
    expect(lab.locator(PICTURE)).to_contain_text("at (4, 3) after 0")
    for key in ("ArrowUp", "ArrowUp", "Enter", "g"):
        page.keyboard.press(key)
    expect(lab.locator(PICTURE)).to_contain_text("at (1, 2) after 1")

    page.locator("rl-player").scroll_into_view_if_needed()
    expect(page.locator("rl-player output")).to_contain_text("−300 (cut off)")
    page.locator("rl-player input").fill("1")
    expect(page.locator("rl-player output")).to_contain_text("Over the cliff")

    browser.run_cell(page, "pass", replace=("pass", "rl.uncover(False)"))
    expect(covered).to_have_count(1)
    browser.run_cell(page, "rl.uncover", replace=("False", ""))
    expect(covered).to_have_count(0)


WATCH = """from rlteach import backgammon as bg, progress_bars
progress_bars.QUIET_SECONDS = 0
bg.watch(bg.Training(test_games=20), 20, ask=rl.Predict("Soon?", "Yes", "No"))"""


def test_training_is_watched_in_one_picture_behind_its_question(run):
    page, _ = run(WATCH)
    expect(page.locator(PICTURE)).to_contain_text("After 20 games")
    expect(page.locator("rl-predict[covering]")).to_have_count(1)
    expect(page.locator(".jp-OutputArea img:visible")).to_have_count(0)


SHUT_OUT = """from rlteach import backgammon as bg
game = bg.play(seed=0)
closed = bg.Board({"bar": 1, 2: 2}, {13: 3} | dict.fromkeys(range(1, 7), 2))
game.controls["move"].duel.begin_turn(closed, (6, 5))
game.click(0)"""


def test_a_game_is_played_to_its_end_through_blocked_rolls(run):
    page, _ = run(SHUT_OUT)
    picture, done = page.locator(PICTURE), []
    while "The game is over" not in (title := picture.get_attribute("aria-label")):
        before = picture.inner_html()
        done.append(re.search("Click|Confirm|pass|roll(?!\\. Press)", title)[0].lower())
        if done[-1] == "click":
            picture.locator("#movable, #target").last.click(force=True)
        else:
            page.get_by_role("button", name=done[-1], exact=True).dblclick()
        expect(picture).not_to_have_js_property("innerHTML", before)
    assert done[:4] == ["pass", "roll"] * 2 and "confirm" in done


KEYBOARD = """@rl.lab(rl.Predict("By key?", "This", "That"), map=rl.Paint("S . . +1"))
def by_key(map):
    return rl.GridWorld(map)"""


def test_a_question_a_brush_a_picture_and_a_player_work_from_the_keyboard_alone(run):
    page, _ = run(KEYBOARD, "rl.animate(rl.cliff(), 'up', max_steps=400)")
    lab, player = cell_with(page, "def by_key"), page.locator("rl-player")

    def tab_to(target):
        for _ in range(15):
            if target.evaluate("x => x === document.activeElement"):
                return
            page.keyboard.press("Tab")
        pytest.fail(f"Tab does not reach {target}")

    lab.locator("textarea").focus()
    brush = lab.get_by_role("button", name="cliff")
    tab_to(brush)
    page.keyboard.press("Enter")
    expect(brush).to_have_class(re.compile("mod-active"))
    tab_to(lab.get_by_role("button", name="That"))
    page.keyboard.press("Enter")
    expect(lab.locator("rl-predict output")).to_have_text("You predicted: That")
    tab_to(lab.get_by_role("application"))
    for key in ("ArrowRight", "ArrowRight", " "):
        page.keyboard.press(key)
    expect(lab.locator("textarea")).to_have_value(re.compile(r"S +C +\. +\+1"))

    player.get_by_label("time").press("End")
    expect(player.locator("output")).to_contain_text("step 400")
    tab_to(player.get_by_label("speed"))
    page.keyboard.press("ArrowDown")
    expect(player.get_by_label("speed")).to_have_value("4")
    player.get_by_role("button", name="Play").press("Enter")
    expect(player.get_by_role("button")).to_have_text("Pause")

    stage = lab.get_by_role("application")
    for key in ("d", "d", "Shift+Enter"):  # the first two would delete the cell
        stage.press(key)
    expect(lab.locator(".jp-InputPrompt")).to_have_text("[4]:")


def test_a_slider_that_nobody_has_moved_offers_no_reset(run):
    page, _ = run("@rl.lab(x=(-2.0, -0.01, 0.01))\ndef still(x=-0.04): return rl.Text(f'x is {x}')")
    lab = cell_with(page, "def still")
    for key, x, is_offered in [("ArrowLeft", "0.05", True), ("ArrowRight", "0.04", False)]:
        nudge(lab, key)
        expect(lab.locator(PICTURE)).to_contain_text(x)
        expect(lab.get_by_text("reset")).to_be_visible(visible=is_offered)


def test_a_die_can_be_taken_back_and_a_new_game_asks_first(run):
    page, _ = run(GAME)
    picture = page.locator(PICTURE)
    picture.locator("#movable").last.click(force=True)
    picture.locator("#target").last.dblclick(force=True)
    expect(picture).to_contain_text(re.compile(r"so far: \d+/\d+\s*$"))
    page.get_by_role("button", name="new game").click()
    page.get_by_role("button", name="no, play on").click()
    expect(page.get_by_role("button", name="yes, give up")).to_be_hidden()
    expect(picture).to_contain_text("so far")
    page.get_by_role("application").press("t")
    expect(picture).not_to_contain_text("so far")
