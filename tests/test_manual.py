"""The manual's examples give what it shows."""

import pytest

from tests.manual import PAGES, run_examples


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_the_examples_print_what_the_page_shows(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    printed, shown, _ = zip(*run_examples(page), strict=True)
    assert any(shown) and printed == shown
    text = page.read_text(encoding="utf-8")
    assert sum(map(bool, shown)) == text.count("```text"), "A text block follows no example."
