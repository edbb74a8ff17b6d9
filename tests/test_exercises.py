"""Each check passes right answers however they are written, and fails every wrong one."""

import copy
import re
import subprocess
import sys

import numpy as np
import pytest

import rlteach as rl
from rlteach import backgammon as bg
from rlteach import brain
from rlteach.course.exercises import scoreboard
from tests.course import NOTEBOOKS, cells, run_cell, solutions
from tests.exercise_answers import ALSO_RIGHT, EDITS, MISTAKES, PROBES
from tests.mutants import mutants

EXERCISES = {
    re.search(r'rl\.check\("(.+?)"', exercise.source)[1]: (
        exercise.source,
        solutions(path)[exercise.id],
    )
    for path in NOTEBOOKS
    for exercise in cells(path, "exercise")
}


@pytest.fixture(autouse=True)
def fresh_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def answer_of(name, typed=""):
    """Run the exercise's cell, with something typed in above its last line."""
    *blank, check = EXERCISES[name][0].splitlines()
    source = "\n".join([*blank, typed, f"_, answer = {check.removeprefix('rl.check')}"])
    return run_cell(source, {"rl": rl, "np": np, "bg": bg, "brain": brain})["answer"]


def test_every_check_has_an_exercise_and_some_tested_mistakes():
    assert scoreboard.OURS.keys() == EXERCISES.keys() == MISTAKES.keys()
    # These two accept whatever code reaches a goal, and so does the schedule's.
    code = {name for name, (blank, _) in EXERCISES.items() if re.match("def |class ", blank)}
    assert code - PROBES.keys() == {"few-features", "beat-the-odds", "a-good-schedule"}
    assert all(len(ALSO_RIGHT[name]) >= 2 for name in code)


@pytest.mark.parametrize("name", EXERCISES)
def test_the_solution_passes_and_the_blank_does_not(name):
    assert (result := rl.check(name, answer_of(name, EXERCISES[name][1]))).passed, result
    assert rl.check(name, answer_of(name)).verdict == "Not tried yet."


@pytest.mark.parametrize("name", MISTAKES)
def test_the_usual_mistakes_are_named(name):
    for answer, diagnosis in MISTAKES[name]:
        result = rl.check(name, answer)
        assert result.verdict == "Not yet." and diagnosis in result.message, result


@pytest.mark.parametrize(("name", "old", "new", "diagnosis"), EDITS)
def test_a_slip_in_the_solution_is_named(name, old, new, diagnosis):
    assert old in EXERCISES[name][1]
    result = rl.check(name, answer_of(name, EXERCISES[name][1].replace(old, new)))
    assert result.verdict == "Not yet." and diagnosis in result.message, result


@pytest.mark.parametrize("name", ALSO_RIGHT)
def test_other_right_answers_pass(name):
    for answer in ALSO_RIGHT[name]:
        answer = answer_of(name, answer) if str(answer).startswith(("def", "class")) else answer
        assert (result := rl.check(name, answer)).passed, result


def behaviour(name, answer):
    """What an answer does on inputs that the check has never seen."""
    try:
        with np.errstate(all="ignore"):
            return [PROBES[name](answer, np.random.default_rng([7, i])) for i in range(12)]
    except Exception as error:
        return repr(error)


def alike(first, second):
    if isinstance(first, str) or isinstance(second, str):
        return first == second
    if isinstance(first, list | tuple):
        return len(first) == len(second) and all(map(alike, first, second))
    return np.shape(first) == np.shape(second) and np.allclose(first, second)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("name", PROBES)
def test_every_mutant_that_behaves_differently_fails(name):
    blank, solution = EXERCISES[name]
    right = behaviour(name, answer_of(name, solution))
    assert not isinstance(right, str), right
    answers = {source: answer_of(name, source) for source in mutants(solution, blank)}
    passed = [source for source, answer in answers.items() if rl.check(name, answer)]
    assert len(answers) - len(passed) > 20
    missed = [x for x in passed if not alike(right, behaviour(name, answers[x]))]
    assert not missed, "\n\n".join(missed)


@pytest.mark.parametrize(
    "name",
    [name for name in EXERCISES if "equals" in scoreboard.OURS[name].check.__code__.co_names],
)
def test_every_mutant_of_a_sum_fails_unless_it_comes_to_the_same(name):
    right = answer_of(name, EXERCISES[name][1])
    for source in mutants(EXERCISES[name][1]):
        try:
            with np.errstate(all="ignore"):
                answer = answer_of(name, source)
        except (TypeError, AttributeError, ArithmeticError):
            continue
        is_same = isinstance(answer, int | float | np.number) and abs(answer - right) < 6e-4
        assert rl.check(name, answer).passed == is_same, source


@pytest.mark.parametrize("name", EXERCISES)
@pytest.mark.parametrize("nonsense", ["<b>", (0, 5), [], float("nan"), None], ids=repr)
def test_nonsense_is_an_attempt_and_its_feedback_stays_text(name, nonsense):
    result = rl.check(name, nonsense)
    assert result.verdict == "Not yet." and "<b>'" not in result._repr_html_().casefold()


def test_feedback_gives_the_numbers_that_the_code_received():
    received = []
    result = rl.check("td-error", lambda *step: received.append(copy.deepcopy(step)) or 7)
    assert eval(f"dict({re.match('For (.*), you returned 7;', result.message)[1]})") == dict(
        zip(["U_s", "r", "U_next", "gamma", "ended"], received[0], strict=True)
    )


@pytest.mark.parametrize("line", ["return int('x')", "assert 1 > 2", "raise SystemExit"])
def test_an_answer_that_raises_shows_its_line(line):
    result = rl.check("td-error", run_cell(f"def f(*step):\n    {line}", {})["f"])
    assert result.verdict == "Not yet." and result.message.endswith(f"at line 2:  {line}")


def test_an_instructor_defines_a_check(monkeypatch):
    monkeypatch.setattr("rlteach.course.exercises.checking.EXERCISES", defined := {})
    monkeypatch.setattr(scoreboard, "EXERCISES", defined)
    rl.exercise("Big one")
    assert "marked later" in rl.check("big-one", 3).message and not rl.check("big-one", 3)
    rl.exercise("big_one")(lambda answer: answer > 5)
    assert rl.check("Big one", 6) and not rl.check("Big one", np.int64(3))
    with pytest.raises(ValueError, match="Is it 'big-one'"):
        rl.check("big-on", 6)
    with pytest.raises(TypeError, match="needs a name"):
        rl.exercise(print)


def test_verdicts_outlast_the_kernel():
    rl.check("one-trace", 0.541), rl.check("next-traces", 1)
    program = "import rlteach as rl; rl.progress(7); rl.progress()"
    said = subprocess.check_output([sys.executable, "-X", "utf8", "-c", program], encoding="utf-8")
    assert "✓ Exercise 1 (one-trace)" in said and "✗ Exercise 2" in said and "○ Exercise 3" in said
    assert f"1 of {len(EXERCISES)} exercises passed" in said and "Notebook 7: ✓ ✗ ○" in said


def test_a_folder_that_cannot_be_written_to_still_gets_its_verdicts(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr(scoreboard, "_latest", {})
    (tmp_path / ".rlteach").write_text("in the way")
    assert rl.check("one-trace", 0.541)
    rl.progress(7)
    assert "1 of 3" in capsys.readouterr().out
