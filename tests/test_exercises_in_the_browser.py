"""Verdicts in real JupyterLab."""

import os
import re

import pytest
from playwright.sync_api import expect

from tests import browser
from tests.course import NOTEBOOKS, cells, tagged, write_notebook


@pytest.mark.skipif(not browser.CHROMIUM and not os.environ.get("CI"), reason="needs Chromium")
def test_run_all_goes_past_answers_that_raise_and_verdicts_outlast_a_restart(tmp_path):
    tags = cells(NOTEBOOKS[7], "exercise")[0].metadata.tags
    answers = [
        'rl.check("pile-up", 1 / 0)',
        'def f(e, s, gamma, lam):\n    return e[s + 9]\n\nrl.check("next-traces", f)',
        'rl.check("one-trace", 0.541)',
    ]
    answered = [tagged(answer, *tags) for answer in answers]
    write_notebook(tmp_path / "a.ipynb", "import rlteach as rl", *answered, "rl.progress(7)")
    write_notebook(tmp_path / "b.ipynb", "import rlteach as rl\nrl.progress(7)", "rl.progress()")
    with browser.jupyterlab(tmp_path) as open_notebook:
        for name, said in [
            ("a", r"line 2:\s+return e.*Right\..*\(pile-up\): not yet"),
            ("b", "1 of 3.*7: ✓ ✗ ○"),
        ]:
            browser.run_all(page := open_notebook(f"{name}.ipynb"))
            shown = page.locator(".jp-Notebook:visible")
            expect(shown).to_contain_text(re.compile(said, re.DOTALL), timeout=60_000)
