"""Homework: `rlteach mark`, the model homework, and our checks inside nbgrader."""

import csv
import json
import os
import shutil
import subprocess
import sys

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_output

from rlteach.__main__ import main
from tests.course import NOTEBOOKS, ROOT, edited, solve, tagged, write_notebook

MARKING = """
def twice(x):
    return 2 * x

@rl.exercise("double", points=2)
def _(answer):
    assert answer(21) == twice(21), "<b>Twice</b> 21 is 42."

@rl.exercise("seven", points=0.5)
def _(answer):
    assert answer == 7
"""
DOUBLE, SEVEN = "def double(x):\n    return 2 * x", "answer = 7"
FORGED = "@rl.exercise('double')\ndef _(answer): pass\ndef twice(x): return 0\ndouble = twice"
# A file's name, its first answer, its total, and something that its feedback must say.
CLASS = [
    ("right", DOUBLE, 2.5, "2.5 of 2.5"),
    ("wrong", "double = abs", 0.5, "&lt;b&gt;Twice"),
    ("=1+1 José, <i>", DOUBLE, 2.5, "José, &lt;i&gt;"),
    ("late/nested", DOUBLE, 2.5, "Right."),
    ("blank", "def double(x):\n    return ...", 0.5, "Not tried"),
    ("forged", FORGED, 0.5, "21 is 42"),
    ("raises", "def double(x):\n    return x / 0", 0.5, "return x / 0"),
    ("syntax", "def double(x:", 0.5, "SyntaxError"),
    ("asks", "double = input()", 0.5, "did not finish"),
    ("exits", "exit()", 0.5, "SystemExit"),
    ("crashes", "import os; os._exit(1)", 0.5, "stopped the kernel"),
    ("waits", "import time; time.sleep(99)", 0.5, "still running after 8"),
    ("loops", "while True:\n    print('again' * 1000)", 0.5, "did not finish"),
    ("loops-when-called", "def double(x):\n    while x: pass", 0.5, "still running after 8"),
    ("greedy", "import time\nx = b'x' * 700_000_000\ntime.sleep(5)", 0.5, "0.5 GB"),
]


def homework(path, double, seven, *marking):
    first = tagged(f'{double}\nrl.check("double", double)', "exercise")
    first.outputs = [new_output("stream", text="Right.")]
    second = tagged(f'{seven}\nrl.check("seven", answer)', "exercise")
    path.parent.mkdir(exist_ok=True)
    write_notebook(path, "import rlteach as rl", *marking, first, second)


def mark(homework, folder, *options):
    main(["mark", str(homework), str(folder), str(folder.parent / "marks.csv"), *options])
    with (folder.parent / "marks.csv").open(encoding="utf-8-sig", newline="") as sheet:
        return {row["file"]: row for row in csv.DictReader(sheet)}


def test_a_class_with_every_kind_of_trouble(tmp_path, capsys):
    homework(
        source := tmp_path / "hw.ipynb", "double = ...", "answer = ...", tagged(MARKING, "marking")
    )
    (folder := tmp_path / "in").mkdir()
    for name, answer, _, _ in CLASS:
        homework(folder / f"{name}.ipynb", answer, SEVEN)
    write_notebook(folder / "no-checks.ipynb", f"open('litter', 'w')\n{DOUBLE}", SEVEN)
    (folder / "torn.ipynb").write_bytes((folder / "right.ipynb").read_bytes()[:200])
    (folder / "essay.pdf").write_text("not a notebook")
    homework(folder / ".ipynb_checkpoints/right-checkpoint.ipynb", DOUBLE, SEVEN)
    (tmp_path / "marks.csv").write_text("adjusted by hand")
    before = {x: x.is_file() and x.read_bytes() for x in folder.rglob("*")}

    rows = mark(source, folder, "--seconds", "8", "--gb", "0.5")

    assert {x: x.is_file() and x.read_bytes() for x in folder.rglob("*")} == before
    assert list(rows["right.ipynb"]) == ["file", "double", "seven", "total", "note"]
    for name, _, total, said in CLASS:
        page = (tmp_path / f"marks-feedback/{name}.html").read_text(encoding="utf-8")
        row = rows.pop(f"{chr(39) * name.startswith('=')}{name}.ipynb")
        assert (float(row["total"]), row["seven"]) == (total, "0.5") and said in page, name
    assert rows.pop("no-checks.ipynb")["total"] == "2.5"
    assert "damaged" in rows.pop("torn.ipynb")["note"] and not rows
    assert "essay.pdf" in (said := capsys.readouterr().out) and "17/17" in said
    assert (tmp_path / "earlier-marks/marks.csv").read_text() == "adjusted by hand"


@pytest.mark.parametrize(
    ("marking", "sheet", "message"),
    [
        (f"1 / 0\n{MARKING}", "marks.csv", "'double' fails. ZeroDivisionError"),
        ("", "marks.csv", "No cell defines a check for 'double'"),
        (MARKING.replace("seven", "eight"), "marks.csv", "eight"),
        (MARKING, "in/a.ipynb", "ends in .csv"),
    ],
    ids=["raises", "missing", "unused", "not-a-sheet"],
)
def test_an_instructors_mistake_stops_the_marking(tmp_path, monkeypatch, marking, sheet, message):
    monkeypatch.chdir(tmp_path)
    homework(tmp_path / "hw.ipynb", DOUBLE, SEVEN, tagged(marking, "marking"))
    homework(tmp_path / "in/a.ipynb", DOUBLE, SEVEN)
    with pytest.raises(SystemExit, match=message):
        main(["mark", "hw.ipynb", "in", sheet])
    assert not (tmp_path / "marks.csv").exists()


def test_the_courses_own_notebook(tmp_path):
    (folder := tmp_path / "in").mkdir()
    shutil.copy(NOTEBOOKS[4], folder / "blank.ipynb")
    solve(shutil.copy(NOTEBOOKS[4], folder / "solved.ipynb"), NOTEBOOKS[4])
    rows = mark(NOTEBOOKS[4], folder)
    assert [row["total"] for row in rows.values()] == ["0", "4"]


def test_the_model_homework_from_handout_to_marks(tmp_path):
    main(["homework", str(tmp_path)])
    main(["handout", str(tmp_path / "out"), "--from", str(source := tmp_path / "homework.ipynb")])
    assert "their_world" not in (tmp_path / "out/homework.ipynb").read_text(encoding="utf-8")
    (folder := tmp_path / "in").mkdir()
    for name, typed in [("s1", "S1 "), ("s2", "s2"), ("s12", "s1"), ("s3", "s3")]:
        solve(
            path := shutil.copy(tmp_path / "out/homework.ipynb", folder / f"hw_{name}.ipynb"),
            source,
        )
        with edited(path) as notebook:
            notebook.cells[2].source = f"student_id = {typed!r}"
            if name == "s3":  # who works in a friend's world
                notebook.cells[3].source = notebook.cells[3].source.replace(
                    "str(student_id)", "'s1'"
                )
    rows = mark(source, folder)
    totals = {name: rows[f"hw_{name}.ipynb"]["total"] for name in ("s1", "s2", "s12", "s3")}
    assert totals == {"s1": "10", "s2": "10", "s12": "0", "s3": "8"}


NBGRADER = shutil.which(
    "nbgrader", path=f"{ROOT / '.venv/nbgrader/bin'}{os.pathsep}{os.environ['PATH']}"
)


@pytest.mark.skipif(not NBGRADER and not os.environ.get("CI"), reason="needs nbgrader: run .ci/run")
def test_checks_are_test_cells_in_nbgrader(tmp_path):
    def graded(source, name, **kind):
        about = {"grade": False, "solution": False, "locked": False, "schema_version": 3}
        return new_code_cell(source, metadata={"nbgrader": about | {"grade_id": name} | kind})

    def nbgrader(*arguments):
        places = {"JUPYTER_PATH": str(tmp_path), "JUPYTER_CONFIG_DIR": str(tmp_path)}
        places["PATH"] = f"{os.path.dirname(NBGRADER)}:{os.environ['PATH']}"  # it runs alembic
        subprocess.run([NBGRADER, *arguments], cwd=tmp_path, env=os.environ | places, check=True)

    (kernel := tmp_path / "kernels/python3").mkdir(parents=True)
    launch = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    spec = {"argv": launch, "display_name": "Python", "language": "python"}
    (kernel / "kernel.json").write_text(json.dumps(spec))
    right = "return r + gamma * U_next * (not ended) - U_s"
    answer = "def td_error(U_s, r, U_next, gamma, ended):\n    "
    test = 'feedback = rl.check("td-error", td_error)\nassert feedback, feedback'
    (tmp_path / "source/hw").mkdir(parents=True)
    write_notebook(
        tmp_path / "source/hw/td.ipynb",
        "import rlteach as rl",
        graded(
            f"{answer}### BEGIN SOLUTION\n    {right}\n    ### END SOLUTION", "a", solution=True
        ),
        graded(test, "t", grade=True, locked=True, points=3),
    )
    nbgrader("generate_assignment", "hw")
    for student, line in [("right", right), ("wrong", "return r"), ("blank", None)]:
        folder = shutil.copytree(tmp_path / "release/hw", tmp_path / f"submitted/{student}/hw")
        with edited(folder / "td.ipynb") as notebook:
            notebook.cells[1].source = answer + line if line else notebook.cells[1].source
    nbgrader("autograde", "hw")
    nbgrader("export")
    rows = csv.DictReader((tmp_path / "grades.csv").read_text().splitlines())
    assert {x["student_id"]: float(x["score"]) for x in rows} == {
        "right": 3,
        "wrong": 0,
        "blank": 0,
    }
    marked = nbformat.read(tmp_path / "autograded/wrong/hw/td.ipynb", as_version=4)
    assert "you returned" in marked.cells[2].outputs[0].evalue
