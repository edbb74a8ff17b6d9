"""The starting points learn. Readers will change every cell, so the notebook asserts nothing."""

from tests.course import ROOT, run_notebook


def test_each_starting_point_learns_on_another_seed():
    names = run_notebook(ROOT / "notebooks/your-project.ipynb", seed=1)
    assert names["runs"].policy["worn"] == "repair"
    assert names["drives"].returns[:, -20:].mean() > -180  # −200 is never getting there
    won, lost = names["shares"].values()
    assert lost[-1] < 0.02 < lost[0] and won[-1] > 0.8
