"""A handout holds no answer, whatever state its source is in."""

import re
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_markdown_cell, new_output

import rlteach as rl
from rlteach.__main__ import main
from tests.course import NOTEBOOKS, cells, edited, run_notebook, solve, tagged, write_notebook


def handout(source, folder):
    main(["handout", str(folder), "--from", str(source)])
    return folder


@pytest.fixture(scope="module")
def handouts(tmp_path_factory):
    """From a course in which every exercise has been solved."""
    source = shutil.copytree(NOTEBOOKS[0].parent, tmp_path_factory.mktemp("in") / "course")
    for path in NOTEBOOKS:
        solve(source / path.name, path)
    return handout(source, tmp_path_factory.mktemp("out"))


@pytest.mark.parametrize("path", NOTEBOOKS, ids=lambda path: path.stem)
def test_it_has_the_lesson_but_no_answers(handouts, path):
    nbformat.validate(nbformat.read(handouts / path.name, as_version=4))
    hidden = {cell.id for tag in ("solution", "explanation", "claims") for cell in cells(path, tag)}
    kept = [cell for cell in cells(handouts / path.name) if cell.id not in ("practice", "terms")]
    assert [x.source for x in kept] == [x.source for x in cells(path) if x.id not in hidden]
    text = (handouts / path.name).read_text(encoding="utf-8")
    assert not re.search("<b>Solution|What happens, and|output_type", text)


def test_every_term_is_still_defined(handouts, tmp_path, capsys):
    main(["handout", str(tmp_path)])
    assert "glossary.md" not in capsys.readouterr().out
    assert "**Deadly triad.** Function approx" in cells(handouts / NOTEBOOKS[8].name)[-1].source
    explanation = new_markdown_cell("A **frob**.", metadata={"tags": ["explanation"]})
    write_notebook(tmp_path / "own.ipynb", explanation)
    handout(tmp_path / "own.ipynb", tmp_path / "out")
    assert "only an explanation defined 'frob'" in capsys.readouterr().out


def test_it_needs_nothing_from_the_cells_that_were_removed(handouts):
    undefined_names = ["check", "--isolated", "--no-cache", "--select", "F821"]
    subprocess.run([sys.executable, "-m", "ruff", *undefined_names, handouts], check=True)
    assert any(isinstance(x, rl.Lab) for x in run_notebook(handouts / NOTEBOOKS[5].name).values())
    assert (handouts / "glossary.md").exists() and (handouts / "algorithms.md").exists()


CHECK = 'rl.check("own", f)'
PRIVATE = '@rl.exercise("own", points=2)\ndef _(answer):\n    assert answer(1) == 4242'


@pytest.mark.parametrize(
    "sources",
    [
        [f"def f(x):\n    return 4242\n{CHECK}"],
        [f"# 4242\nhelper = 4242\nf = lambda x: helper\n{CHECK}"],
        [f"class f(rl.TD):\n    k = 4242\n    def learn(self): return 4242\n{CHECK}"],
        [f"def f(x):\n    return ...\ndef f(x):\n    return 4242\n{CHECK}"],
        [f"def f(x):\n    return x[..., 4242]\n{CHECK}"],
        [f"def f(x):\n    ### BEGIN SOLUTION\n    return 4242\n    ### END SOLUTION\n{CHECK}"],
        [f"def f(x:\n    return 4242\n{CHECK}"],
        ['rl.check("own", lambda x: 4242)'],
        ["f = 4242", CHECK],
        [f"f = ...\n{CHECK}", "def f(x):\n    return 4242"],
        [f"f = ...\n{CHECK}", "f = lambda x: 4242"],
    ],
)
def test_an_instructors_own_answer_is_removed_however_it_was_left(tmp_path, sources):
    picture = tagged("print('a picture')")
    picture.outputs = [new_output("stream", text="4242")]
    given = ["import rlteach as rl", tagged(PRIVATE, "Marking"), *sources, picture]
    write_notebook(
        tmp_path / "homework1.ipynb",
        *given,
        new_markdown_cell("<details><summary>Solution</summary>4242"),
    )
    made = handout(tmp_path, tmp_path / "out") / "homework1.ipynb"
    assert not [x for x in cells(made) if "4242" in x.source or x.get("outputs")]
    run_notebook(made)
    assert "marked later" in rl.check("own", abs).message


def test_an_instructors_blank_is_kept_as_written(tmp_path):
    blank = f"values = [1, 2]  # given\ndef f(x):\n    total = ...\n    return total\n{CHECK}"
    write_notebook(tmp_path / "a.ipynb", blank)
    assert cells(handout(tmp_path, tmp_path / "out") / "a.ipynb")[0].source == blank


def test_an_edited_lab_that_asks_for_a_verdict_is_not_taken_for_an_answer(tmp_path):
    lab = tagged('mine = rl.check("td-error", td_error) and 1', "lab")
    write_notebook(tmp_path / "a.ipynb", lab)
    assert cells(handout(tmp_path, tmp_path / "out") / "a.ipynb")[0].source == lab.source


def test_what_is_linked_comes_along_and_the_rest_is_named(tmp_path, capsys):
    (source := tmp_path / "in").mkdir()
    text = (
        '![](<my figure.png>) [notes](notes.md#top) <img src="gone.png"> [web](https://a.b/c.png)'
    )
    write_notebook(source / "week5.ipynb", new_markdown_cell(text), "open('data.csv')")
    (source / "notes.md").write_text('![](art/b%20(1).png "A title")')
    (source / "art").mkdir()
    for name in ("my figure.png", "art/b (1).png", "data.csv", "exam-solutions.md", "week5.md"):
        (source / name).write_text("x")
    out = handout(source, tmp_path / "out")
    shipped = {x.relative_to(out).as_posix() for x in out.rglob("*.*")}
    assert shipped == {"week5.ipynb", "my figure.png", "notes.md", "art/b (1).png", "data.csv"}
    said = capsys.readouterr().out
    assert all(x in said for x in ("out: exam-solutions.md", "out: week5.md", "gone.png"))


def test_an_earlier_handout_is_replaced_unless_someone_wrote_in_it(tmp_path, capsys):
    made = tmp_path / "out/a.ipynb"
    for source in ("first", "second"):
        write_notebook(tmp_path / "a.ipynb", source)
        handout(tmp_path, made.parent)
        assert cells(made)[0].source == source
    with edited(made) as notebook:
        notebook.cells[0].source = "mine"
    capsys.readouterr()
    handout(tmp_path, made.parent)
    assert cells(made)[0].source == "mine" and "not current" in capsys.readouterr().out
