"""What nbval cannot see: the saved files, the controls, and other seeds."""

import re
import subprocess
import sys

import nbformat
import numpy as np
import pytest

import rlteach as rl
from rlteach import backgammon as bg
from tests.course import NOTEBOOKS, cells, run_notebook, write_notebook

every_notebook = pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)


@every_notebook
def test_it_is_saved_executed_with_pictures_and_no_widgets(path):
    assert "widget" not in str(nbformat.read(path, as_version=4).metadata)
    code = [cell for cell in cells(path) if cell.cell_type == "code"]
    assert [cell.execution_count for cell in code] == list(range(1, len(code) + 1))
    outputs = [output for cell in code for output in cell.outputs]
    assert not [o for o in outputs if o.output_type == "error" or o.get("name") == "stderr"]
    kinds = [kind for output in outputs for kind in output.get("data", {})]
    assert kinds.count("image/png") >= 3 and not [kind for kind in kinds if "widget" in kind]
    assert not [o for cell in cells(path, "claims") for o in cell.outputs if o.get("data", True)]
    for lab in cells(path, "lab"):
        assert lab.outputs[-1].metadata["image/png"]["alt"] and "image/png" in lab.outputs[-1].data


@every_notebook
def test_it_has_labs_exercises_and_working_links(path):
    text = "\n".join(cell.source for cell in cells(path))
    labs = sum(map(text.count, ["@rl.lab(", "bg.watch(", "bg.play("]))
    assert labs == len(cells(path, "lab")) >= 2
    assert labs == text.count("**Predict first.**") == len(cells(path, "explanation"))
    assert not [cell.id for cell in cells(path, "explanation") if "\n## " in cell.source]
    assert len(cells(path, "exercise")) == len(cells(path, "hint")) >= 3
    links = set(re.findall(r"\]\((\S+\.ipynb)\)", text))
    assert all((path.parent / link).exists() for link in links)
    here = NOTEBOOKS.index(path)
    assert {
        other.name for other in NOTEBOOKS[max(0, here - 1) : here + 2] if other != path
    } <= links


@every_notebook
def test_once_solved_claims_hold_on_another_seed_and_controls_work_at_both_ends(path):
    names = run_notebook(path, 1, solved=True)
    CLAIMS_ABOUT_SOLUTIONS.get(path.name[:2], dict)(**names)
    labs = [x for x in names.values() if isinstance(x, rl.Lab)]
    assert len(labs) == sum("bg.watch(" not in cell.source for cell in cells(path, "lab"))
    for lab in labs:
        runs = {c.runs for panel in lab.picture.panels for c in getattr(panel, "curves", ())}
        fewest = {"09": 3, "13": 10}.get(path.name[:2], 30)
        assert min(runs - {1}, default=30) >= fewest, lab.experiment
        sliders = [x for x in lab.controls.values() if "Slider" in type(x.widget).__name__]
        assert not (lab.button and sliders), "Every slider must redraw at once."
        # The buttons of a backgammon game have no ends. test_backgammon_play.py presses them.
        controls = {name: control for name, control in lab.controls.items() if control.ends}
        for name, control in controls.items():
            assert changes_the_picture(lab, control), f"{lab.experiment.__name__}: {name}"
        for end in (0, -1):
            for control in controls.values():
                move(lab, control, control.ends[end])


def changes_the_picture(lab, control):
    """A slider may matter only at some settings of another, so each end of those is tried."""
    others = [c for c in lab.controls.values() if c is not control]
    for other, choice in [(None, None), *((c, x) for c in others for x in c.ends)]:
        before = {c: c.widget.value for c in (other, control) if c}
        if other:
            move(lab, other, choice)
        pictures = {move(lab, control, end) for end in control.ends}
        for moved, value in before.items():
            move(lab, moved, value)
        if len(pictures) > 1:
            return True
    return False


def move(lab, control, value):
    control.widget.value = value
    if lab.button:
        lab.button.click()
    if lab.report.error:  # only typed text can be refused
        assert "map" in lab.controls and isinstance(lab.report.error, ValueError), (
            lab.report.trouble
        )
    assert not re.search(r"\bnan\b| 1 (trial|time|second|game)s|\de\+\d", repr(lab.picture))
    return lab.picture.svg


# A notebook's own claims never run a learner's code, so those about the solutions are tested here.
def race_as_ours_do(world, answers, make):
    """Their claims are tested in the notebook, on our answers."""
    for exercise, solution in answers.items():
        (name, yours), (_, ours) = rl.yours_or_ours(exercise, solution), rl.yours_or_ours(exercise)
        assert name.startswith("your") and yours is solution is not ours
        one, other = (rl.train(world, make(x), 20, runs=2).history for x in (yours, ours))
        assert np.allclose(one, other), exercise


def claims_about_td(world, policy, MyTD, **_):
    race_as_ours_do(world, {"your-own-agent": MyTD}, lambda method: method(policy))


def claims_about_curiosity(world, curious, **_):
    race_as_ours_do(world, {"curious-rule": curious}, rl.ActiveADP)


def claims_about_three_agents(cliff, ExpectedSarsa, DoubleQ, DynaQ, **_):
    answers = {"expected-sarsa": ExpectedSarsa, "double-q": DoubleQ, "dyna-q": DynaQ}
    race_as_ours_do(cliff, answers, lambda method: method(0.5, rl.EpsilonGreedy(0.1)))


def claims_about_thompson(sampling, guesses, **_):
    assert np.allclose(sampling(guesses), sampling(rl.yours_or_ours("thompson")[1]))


def claims_about_double_dqn(world, DoubleDQN, **_):
    runs = rl.train(world, DoubleDQN(), 150, compiled=True)
    assert runs.returns[0, -30:].mean() > 3 * runs.returns[0, :30].mean()


CLAIMS_ABOUT_SOLUTIONS = {
    "04": claims_about_td,
    "05": claims_about_curiosity,
    "06": claims_about_three_agents,
    "12": claims_about_thompson,
    "13": claims_about_double_dqn,
}


def test_a_map_of_ones_own_does_not_fail_the_claims():
    edit = {"S   .    .    .    +10": "S   .    #    .    +2"}
    lab = run_notebook(NOTEBOOKS[1], edits=edit)["your_world"]
    assert "pays +2" in lab.picture.description


def test_a_corridor_or_features_of_ones_own_do_not_fail_the_claims():
    names = run_notebook(NOTEBOOKS[3], edits={"S  .  .  .  .  .": "S  .  .  .  .  -1"})
    assert len(names["corridor"].exits) == 2
    edit = {"(abs(x - 8) + abs(y - 8)) / 14": "max(abs(x - 8), abs(y - 8)) / 7"}
    assert run_notebook(NOTEBOOKS[8], edits=edit)["distance_to_exit"]((1, 8)) == [1, 1]


def test_a_loaded_network_that_is_stopped_early_does_not_fail_the_claims(tmp_path):
    bg.save(bg.train(300, network=bg.Network(hidden=5)), file := tmp_path / "mine.npz")
    edits = {
        "bg.Training(seed=SEED)": f"bg.Training(network=bg.load({str(file)!r}))",
        "games=15_000)": "games=37)",
    }
    names = run_notebook(NOTEBOOKS[9], edits=edits)
    assert names["late_before_early"].controls["games"].ends == ["300", "337"]
    assert names["ours"].games == 15_000


@pytest.mark.parametrize(
    ("source", "passes"), [("print(1)", True), ("print(2)", False), ("print(1); assert 0", False)]
)
def test_nbval_fails_a_broken_notebook(tmp_path, pytestconfig, source, passes):
    path = tmp_path / "broken.ipynb"
    write_notebook(path, source)
    notebook = nbformat.read(path, as_version=4)
    notebook.cells[0].update(
        execution_count=1, outputs=[nbformat.v4.new_output("stream", text="1\n")]
    )
    nbformat.write(notebook, path)
    command = [sys.executable, "-m", "pytest", "-c", pytestconfig.inipath, path]
    result = subprocess.run(command, capture_output=True, text=True)
    assert ("1 passed" if passes else "1 failed") in result.stdout
