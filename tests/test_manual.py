"""The manual's examples give what it shows."""

import re

import pytest

import rlteach as rl
from rlteach import backgammon, brain
from tests.course import ROOT
from tests.manual import PAGES, run_examples


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_examples_print_what_the_page_shows(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed, shown, _ = zip(*run_examples(page), strict=True)
    assert any(shown) and printed == shown
    text = page.read_text(encoding="utf-8")
    assert sum(map(bool, shown)) == text.count("```text"), "A text block follows no example."


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))], ids=lambda x: x.stem
)
def test_the_names_and_headings_that_a_page_points_to_exist(page):
    text, modules = page.read_text(encoding="utf-8"), {"rl": rl, "bg": backgammon, "brain": brain}
    for module, name in re.findall(r"`(rl|bg|brain)\.(\w+)", text):
        assert hasattr(modules[module], name), f"{module}.{name}"
    for file, anchor in re.findall(r"\]\(([^):#]*)#(.+?)\)", text):
        target = (page.parent / (file or page.name)).read_text(encoding="utf-8")
        headings = re.findall(r"^#+ (.+)", target.lower(), re.MULTILINE)
        assert anchor in [re.sub(r"[^\w -]", "", x).replace(" ", "-") for x in headings]
