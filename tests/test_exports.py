"""Slides and the site, opened as files in a real browser that can reach no network."""

import os
import re
import shutil
from urllib.parse import unquote

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell
from playwright.sync_api import sync_playwright

from rlteach.__main__ import main
from tests.browser import CHROMIUM
from tests.course import NOTEBOOKS, ROOT, cells, tagged, write_notebook

LIVE_CODING = ROOT / "notebooks/live-coding.ipynb"
# For each slide: how far it reaches past its edges, and how much it had to be shrunk.
MEASURE = """() => [...document.querySelectorAll('section')].map(slide => {
    const edge = slide.getBoundingClientRect();
    const past = [...slide.querySelectorAll('p, pre, img, table, h1, h2, h3, h4, math, input')]
        .filter(part => !part.hidden).map(part => part.getBoundingClientRect()).flatMap(
        b => [edge.top - b.top, -b.left, b.bottom - edge.bottom, b.right - innerWidth]);
    return [Math.max(...past), Number(slide.firstElementChild.style.scale)];
})"""
LAB = """
@rl.lab(walls=False, prize=(1, 40))
def prizes(walls, prize=7):
    return rl.solve(rl.GridWorld(f"S . +{prize}", slip=0))
"""


def export(*arguments):
    main(list(map(str, arguments)))


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM and not os.environ.get("CI"):
        pytest.skip("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def page(browser):
    page, trouble = browser.new_page(viewport={"width": 1280, "height": 720}), []
    page.route(re.compile("^https?:"), lambda route: route.abort())
    page.on("requestfailed", lambda request: trouble.append(request.url))
    page.on("pageerror", lambda error: trouble.append(error))
    yield page
    page.close()
    assert not trouble


def assert_formulas_are_drawn(page):
    prose = page.evaluate("""() => {
        const copy = document.body.cloneNode(true);
        copy.querySelectorAll('pre, code:not(.bad-formula), script').forEach(x => x.remove());
        return copy.textContent;
    }""")
    assert not re.findall(r".{0,20}(?:\\[a-z]|\$).{0,20}", prose)


@pytest.mark.parametrize("path", [*NOTEBOOKS, LIVE_CODING], ids=lambda path: path.stem)
def test_every_slide_fits_the_screen(tmp_path, page, path):
    export("slides", path, tmp_path, "--saved")
    page.goto(next(tmp_path.iterdir()).as_uri())
    outputs = [x for cell in cells(path) for x in cell.get("outputs", [])]
    assert page.locator("img").count() == sum("image/png" in x.get("data", {}) for x in outputs)
    overhangs, scales = zip(*page.evaluate(MEASURE), strict=True)
    assert len(scales) > 5 and max(overhangs) <= 0 and min(scales) > 0.55
    assert_formulas_are_drawn(page)
    assert page.locator("math").count() or "class Mine" in page.inner_text("body")


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    export("site", folder := tmp_path_factory.mktemp("site"), "--saved")
    return folder


def test_the_site_has_every_page_and_no_broken_link(site):
    index = (site / "index.html").read_text(encoding="utf-8")
    assert len(list(site.glob("*.html"))) == len(NOTEBOOKS) + 5 and (site / ".nojekyll").exists()
    for page in site.glob("*.html"):
        text = page.read_text(encoding="utf-8")
        links = {unquote(x) for x in re.findall(r'(?:<a href| src)="([^"#:]+)[#"]', text)}
        assert links and all((site / link).exists() for link in links), page
        assert page.name in index or page.name == "index.html"
        assert "The claims above" not in text and "A saved picture" not in text


def test_every_page_fits_a_phone(site, page):
    page.set_viewport_size({"width": 375, "height": 700})
    for path in site.glob("*.html"):
        page.goto(path.as_uri())
        page.evaluate("document.querySelectorAll('details').forEach(x => x.open = true)")
        assert page.evaluate("document.documentElement.scrollWidth") <= 375, path.name
        assert_formulas_are_drawn(page)


@pytest.mark.parametrize("kind", ["site", "slides"])
def test_a_lab_works_with_no_kernel(tmp_path, page, kind):
    player = "from IPython.display import HTML\nHTML('<script>window.played = 1</script>')"
    question = new_markdown_cell("**Predict first.** What is $U(s_0)$?")
    lab = tagged(LAB, "lab")
    write_notebook(tmp_path / "a.ipynb", "import rlteach as rl", question, lab, player)
    export(kind, *["a"] * (kind == "slides"), tmp_path / "out", "--from", tmp_path)
    moved = shutil.move(tmp_path / "out", tmp_path / "a stick")
    page.goto(next(moved.glob("a.*html")).as_uri())
    shown, slider = page.locator(".film img:visible"), page.locator(".film input")
    assert page.inner_text("output") == "prize = 7" and page.evaluate("window.played")
    assert "At walls = no. The other controls need the notebook." in page.inner_text(".film")
    pictures = set()
    for key, prize in [("End", 40), ("Home", 1), ("ArrowRight", 2)]:
        slider.press(key)
        shown.evaluate("image => image.decode()")
        assert page.inner_text("output") == f"prize = {prize}"
        assert f"{prize - 0.08:.3g}" in shown.get_attribute("alt")
        pictures.add(shown.screenshot())
    assert len(pictures) == 3


MOVING = """@rl.lab(rl.Predict("Will it fall?", "Yes", "No"), steps=(1, 2))
def moving(steps):
    return rl.animate(rl.cliff(), "right", max_steps=steps)"""


@pytest.mark.parametrize("kind", ["site", "slides"])
def test_predictions_and_animations_work_with_no_kernel(tmp_path, page, kind):
    write_notebook(tmp_path / "a.ipynb", "import rlteach as rl", tagged(MOVING, "lab"))
    export(kind, *["a"] * (kind == "slides"), tmp_path / "out", "--from", tmp_path)
    page.goto(next((tmp_path / "out").glob("a.*html")).as_uri())
    assert "blur" in page.locator(".film").evaluate("x => getComputedStyle(x).filter")
    page.get_by_role("button", name="Yes").click()
    page.reload()
    assert page.inner_text("rl-predict output") == "You predicted: Yes"
    page.locator(".film > label input").press("End")
    page.locator("rl-player:visible", has_text="−200 (cut off)").wait_for(timeout=15_000)
    canvas, image = (page.locator(f"rl-player:visible {x}") for x in ("canvas", "img"))
    assert canvas.bounding_box() == pytest.approx(image.bounding_box(), abs=1)


def test_keys_turn_the_slides(tmp_path, page):
    export("slides", 4, tmp_path, "--saved")
    page.goto(next(tmp_path.iterdir()).as_uri())
    for key, slide in [("ArrowRight", 1), (" ", 2), ("PageDown", 3), ("ArrowLeft", 2), ("Home", 0)]:
        page.keyboard.press(key)
        page.wait_for_function(f"scrollY === {720 * slide}", timeout=5000)


def test_odd_names_and_titles(tmp_path, page, capsys):
    (source := tmp_path / "in").mkdir()
    title = "P(s'|s,a) & <b>Q</b> </title>"
    text = rf"# {title}" + "\n\n![](dot.svg) [notes](04-x.md) $\\text{<i>} < 1$ $x^$"
    write_notebook(source / "04-x.ipynb", new_markdown_cell(text))
    write_notebook(source / "é a#b (1).ipynb", "mine = 1")
    write_notebook(source / "exam.ipynb", tagged("secret = 1", "marking"))
    nbformat.write(nbformat.v4.new_notebook(), source / "index.ipynb")
    (source / "dot.svg").write_text(
        '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>'
    )
    for name in ("04-x.md", "index.md", "exam-solutions.md"):
        (source / name).write_text(f"The text of {name}")
    export("site", out := tmp_path / "out", "--from", source, "--saved")
    said = capsys.readouterr().out
    assert "out: exam-solutions.md" in said and "exam.ipynb has marking" in said and "x^" in said
    assert not [x for x in out.glob("*.*") if re.search("secret|of exam", x.read_text("utf-8"))]
    page.goto((out / "index.html").as_uri())
    assert "The text of index.md" in page.inner_text("main")
    page.get_by_text("é a#b (1)").click()
    assert "mine = 1" in page.inner_text("main")
    page.go_back()
    page.get_by_text(title).click()
    assert page.title() == title and page.locator("img").evaluate("x => x.naturalWidth") == 9
    assert page.text_content("mtext") == "<i>"
    page.get_by_text("notes").click()
    assert "The text of 04-x.md" in page.inner_text("main")


def test_an_export_replaces_only_an_earlier_one_that_is_unedited(tmp_path):
    deck = tmp_path / "04-temporal-difference.slides.html"
    for lecture in ("4", "04", "Temporal Difference", NOTEBOOKS[4]):
        export("slides", lecture, tmp_path, "--saved")
    assert list(tmp_path.iterdir()) == [deck]
    for mine in (deck.read_bytes().replace(b"</body>", b"mine</body>"), b"mine"):
        deck.write_bytes(mine)
        with pytest.raises(SystemExit, match="not from rlteach, or was edited"):
            export("slides", 4, tmp_path, "--saved")
        assert deck.read_bytes() == mine
