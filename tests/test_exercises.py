"""Each check accepts the notebook's own solution, and rejects the blank and the usual mistakes."""

import re

import numpy as np
import pytest

import rlteach as rl
from rlteach import backgammon as bg
from rlteach import brain
from rlteach.course.exercises.checking import CHECKS
from tests.course import NOTEBOOKS, cells, run_cell, solutions
from tests.exercise_answers import ALSO_RIGHT, MISTAKES

EXERCISES = {
    re.search(r'rl\.check\("(.+?)"', exercise.source)[1]: (
        exercise.source,
        solutions(path)[exercise.id],
    )
    for path in NOTEBOOKS
    for exercise in cells(path, "exercise")
}


def feedback(name, answer=""):
    """Run the exercise's cell, with `answer` typed in above its last line."""
    *blank, check = EXERCISES[name][0].splitlines()
    source = "\n".join([*blank, answer, f"feedback = {check}"])
    return run_cell(source, {"rl": rl, "np": np, "bg": bg, "brain": brain})["feedback"]


def test_every_check_has_an_exercise_and_some_tested_mistakes():
    assert CHECKS.keys() == EXERCISES.keys() == MISTAKES.keys()


@pytest.mark.parametrize("name", EXERCISES)
def test_the_solution_passes_and_the_blank_does_not(name):
    assert feedback(name, EXERCISES[name][1]).passed
    assert feedback(name).verdict == "Not tried yet."


@pytest.mark.parametrize("name", MISTAKES)
def test_the_usual_mistakes_are_named(name):
    for answer, diagnosis in MISTAKES[name]:
        result = rl.check(name, answer)
        assert result.verdict == "Not yet." and diagnosis in result.message, result


@pytest.mark.parametrize("name", ALSO_RIGHT)
def test_other_right_answers_pass(name):
    for answer in ALSO_RIGHT[name]:
        assert (result := rl.check(name, answer)).passed, result


@pytest.mark.parametrize("name", EXERCISES)
@pytest.mark.parametrize("nonsense", ["<b>", (0, 5), [], float("nan")], ids=repr)
def test_nonsense_gets_feedback_that_stays_text(name, nonsense):
    result = rl.check(name, nonsense)
    assert not result.passed and "<b>'" not in result._repr_html_().casefold()


def test_a_bug_in_an_answer_is_raised_as_it_is():
    with pytest.raises(ValueError, match="invalid literal"):
        rl.check("td-error", lambda *step: int("x"))
