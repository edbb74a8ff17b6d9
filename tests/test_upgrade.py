"""`rlteach upgrade`, on version 0.1.0's notebooks (less their outputs) with a learner's work."""

import shutil
import zipfile

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell

from rlteach.__main__ import main
from rlteach.course import files
from tests.course import ROOT, cells, edited, solve

TD, NOTE = "04-temporal-difference.ipynb", "My note: δ is a surprise."


@pytest.fixture
def course(tmp_path, monkeypatch):
    """Today's notebooks, with changes that make sure of each kind of difference from 0.1.0."""
    folder = shutil.copytree(ROOT / "notebooks", tmp_path / "course")
    monkeypatch.setattr(files, "COURSE", folder)
    with edited(folder / TD) as notebook:
        notebook.cells[1].source += "\nNEW = 1"
        notebook.cells.insert(2, new_markdown_cell("A new paragraph."))
    return folder


@pytest.fixture
def folder(tmp_path, course):
    folder = tmp_path / "mes études"
    zipfile.ZipFile(ROOT / "tests/data/course-0.1.0.zip").extractall(folder)
    return folder


@pytest.fixture
def worked(folder):
    for path in folder.glob("[0-9]*.ipynb"):
        solve(path, path)
    with edited(folder / TD) as notebook:
        notebook.cells[1].source += "\nMINE = 2"
        after = [cell.id for cell in notebook.cells].index(cells(folder / TD, "exercise")[0].id)
        notebook.cells[after + 1 : after + 1] = [new_markdown_cell(NOTE), new_code_cell("1 + 1")]
        notebook.cells.insert(0, new_markdown_cell("My name"))
    return folder


def sources(path, tag=None):
    return [cell.source for cell in cells(path, tag)]


def contents(folder):
    return {x.relative_to(folder): x.read_bytes() for x in folder.rglob("*") if x.is_file()}


def upgrade(folder):
    main(["upgrade", str(folder)])


def test_an_untouched_folder_becomes_the_current_course(folder, course, capsys):
    (folder / "live-coding.ipynb").unlink()
    (folder / "glossary.md").write_text("older")
    main(["copy", str(folder)])
    assert "rlteach upgrade '" in capsys.readouterr().out
    upgrade(folder)
    for path in course.glob("*.ipynb"):
        assert sources(folder / path.name) == sources(path)
    assert (folder / "glossary.md").read_bytes() == (course / "glossary.md").read_bytes()
    assert (folder / "before-upgrade/glossary.md").read_text() == "older"
    capsys.readouterr()
    main(["copy", str(folder)])
    assert "upgrade" not in capsys.readouterr().out.replace(str(folder), "")


def test_all_the_work_is_carried_over_and_the_old_files_are_kept(worked, course, capsys):
    before, answers = contents(worked), {x: sources(x, "exercise") for x in worked.glob("*.ipynb")}
    upgrade(worked)
    said = next(x for x in capsys.readouterr().out.splitlines() if x.startswith(TD))
    assert "added cells: 3" in said and "answers: 4" in said and "new version: 1" in said
    for path, answered in answers.items():
        nbformat.validate(nbformat.read(path, as_version=4))
        assert set(answered) <= set(sources(path, "exercise"))
        assert len(cells(path)) == len(cells(course / path.name)) + 5 * (path.name == TD)
    now = sources(worked / TD)
    assert now[0] == "My name" and now[2].endswith("NEW = 1") and now[4].endswith("MINE = 2")
    assert now[now.index(NOTE) - 1 :][:3] == [answers[worked / TD][0], NOTE, "1 + 1"]
    after = contents(worked)
    assert all(data in (after[x], after.get("before-upgrade" / x)) for x, data in before.items())
    upgrade(worked)
    assert contents(worked) == after and "up to date" in capsys.readouterr().out


def test_a_later_upgrade_needs_only_the_stamp(tmp_path, course):
    main(["copy", str(folder := tmp_path / "mine")])
    for edition in ("second", "third"):
        with edited(folder / TD) as notebook:
            notebook.cells[1].source += f"\n# {edition}"
        with edited(course / TD) as notebook:
            notebook.cells[2].source = edition
        mine, old = sources(folder / TD), (folder / TD).read_bytes()
        upgrade(folder)
        assert sources(folder / TD) == [*mine[:2], edition, *mine[3:]]
    assert (folder / "before-upgrade-2" / TD).read_bytes() == old


def test_cells_that_lost_their_ids_are_known_by_their_text(worked, course):
    answers = sources(worked / TD, "exercise")
    with edited(worked / TD) as notebook:
        notebook.nbformat_minor = 4
        for cell in notebook.cells:
            del cell["id"]
    upgrade(worked)
    assert sources(worked / TD, "exercise") == answers
    assert len(cells(worked / TD)) == len(cells(course / TD)) + 4


def test_a_handout_stays_a_handout(tmp_path, course):
    main(["handout", str(folder := tmp_path / "mine"), "--from", str(ROOT / "notebooks")])
    upgrade(folder)
    assert "A new paragraph." in sources(folder / TD) and not cells(folder / TD, "solution")


def test_so_does_one_from_the_first_edition(folder, course):
    with edited(folder / TD) as notebook:
        answers = ("solution", "explanation", "claims")
        notebook.cells = [cell for cell in notebook.cells if not files.has_tag(cell, *answers)]
        notebook.cells.insert(1, new_markdown_cell("An older note.", id="practice"))
    (folder / "live-coding.ipynb").unlink()
    upgrade(folder)
    main(["handout", str(folder / "new")])
    assert sources(folder / TD) == sources(folder / "new" / TD)
    assert not (folder / "live-coding.ipynb").exists()


@pytest.mark.parametrize("damage", [b"", b'{"cells": [', b"[]", b'{"nbformat": 4}', b"\xff\xfe"])
def test_a_damaged_notebook_is_named_and_left_alone(folder, capsys, damage):
    (folder / TD).write_bytes(damage)
    upgrade(folder)
    assert (folder / TD).read_bytes() == damage
    assert f"{TD} is not a notebook" in capsys.readouterr().out


@pytest.mark.parametrize("spared", [0, 1, 2, 3])
def test_an_interruption_loses_nothing(worked, monkeypatch, spared):
    (worked / "glossary.md").write_text("older")
    for path in set(worked.glob("*.ipynb")) - {worked / TD}:
        path.unlink()
    before, allowed = (worked / TD).read_bytes(), iter(range(spared))

    def interrupt(_):
        if next(allowed, None) is None:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises((KeyboardInterrupt, SystemExit)):
        patch.setattr(files.os, "fsync", interrupt)
        upgrade(worked)
    upgrade(worked)
    assert (worked / "before-upgrade" / TD).read_bytes() == before
    assert (worked / "before-upgrade/glossary.md").read_text() == "older"
    assert sources(worked / TD).count(NOTE) == 1 and "A new paragraph." in sources(worked / TD)
