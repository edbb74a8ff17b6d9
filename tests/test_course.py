"""The `rlteach` command, and the wheel."""

import inspect
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

import rlteach as rl
from rlteach.__main__ import main
from rlteach.course.exercises import BY_NOTEBOOK
from tests.course import NOTEBOOKS, ROOT, cells

COURSE = sorted(x.name for x in (ROOT / "notebooks").iterdir() if x.suffix in (".ipynb", ".md"))


def rlteach(*arguments):
    main(list(map(str, arguments)))


def test_copy_never_overwrites_and_says_what_it_kept(tmp_path, capsys):
    folder = tmp_path / "mes études" / "rl course"
    rlteach("copy", folder)
    assert sorted(x.name for x in folder.iterdir()) == COURSE and len(NOTEBOOKS) == 14
    edited, deleted, linked = (folder / path.name for path in NOTEBOOKS[:3])
    edited.write_text("my work")
    deleted.unlink()
    linked.unlink()
    linked.symlink_to(tmp_path / "elsewhere")
    capsys.readouterr()
    rlteach("copy", folder)
    said = capsys.readouterr().out
    assert edited.read_text() == "my work" and not (tmp_path / "elsewhere").exists()
    assert cells(deleted) == cells(NOTEBOOKS[1])
    assert "Wrote 1 of" in said and edited.name in said and deleted.name not in said


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["copy", "a-file"], "a-file"),
        (["upgrade", "."], "none of the course's notebooks"),
        (["site", "--from", "."], "no notebooks"),
        (["slides", "14"], "exactly one"),
        (["slides", "difference", "a-file"], "a-file"),
        (["mark", "a-file", ".", "marks.csv"], "no notebooks"),
        (["slides", "a-file"], "not a notebook"),
    ],
)
def test_mistakes_end_with_a_message(tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a-file").write_text("mine")
    with pytest.raises(SystemExit, match=message):
        main(arguments)
    assert [x.read_text() for x in tmp_path.iterdir()] == ["mine"]


def test_the_wheel_holds_everything_and_works_by_itself(tmp_path):
    source, site = tmp_path / "source", tmp_path / "site"
    ignored = shutil.ignore_patterns(".*", "__pycache__", "build", "*.egg-info")
    shutil.copytree(ROOT, source, ignore=ignored)
    build = f"from hatchling import build; build.build_wheel({str(tmp_path)!r})"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site)
    ours = {x.relative_to(source) for x in (source / "rlteach").rglob("*") if x.is_file()}
    assert [x for x in ours if not (site / x).exists()] == []
    shutil.rmtree(source)
    (site / "rlteach/notebooks/glossary.md").write_text("from the wheel")
    subprocess.run([sys.executable, "-m", "rlteach", "copy", "out"], cwd=site, check=True)
    assert sorted(x.name for x in (site / "out").iterdir()) == COURSE
    assert (site / "out/glossary.md").read_text() == "from the wheel"


def test_each_scoreboard_lists_its_notebooks_exercises_in_order():
    for number, (path, checks) in enumerate(zip(NOTEBOOKS, BY_NOTEBOOK, strict=True)):
        names = [re.search(r'rl\.check\("(.+?)"', x.source)[1] for x in cells(path, "exercise")]
        assert names == list(checks)
        assert cells(path, "progress")[0].source == f"rl.progress({number})"
    assert cells(NOTEBOOKS[0], "progress")[-1].source == "rl.progress()"


def test_the_reference_pages_and_the_guide_leave_nothing_out():
    algorithms = (ROOT / "notebooks/algorithms.md").read_text(encoding="utf-8")
    classes = [
        x
        for x in (getattr(rl, name) for name in rl.__all__)
        if inspect.isclass(x) and issubclass(x, rl.Agent)
    ]
    agents = {x.__name__ for x in classes} - {"Agent", "PassiveAgent", "ActiveAgent"}
    assert agents <= set(re.findall(r"`rl\.(\w+)`", algorithms)) <= set(dir(rl))
    guide = (ROOT / "docs/teaching.md").read_text(encoding="utf-8")
    for path in NOTEBOOKS:
        for cell in cells(path, "lab"):
            name = re.search(
                r"(?:@rl\.lab.*?def |(?=bg\.(?:watch|play)))([\w.]+)", cell.source, re.S
            )[1]
            assert f"`{name}`" in guide, name


def test_links_in_the_docs_lead_somewhere():
    for page in [ROOT / "README.md", *ROOT.glob("docs/*.md"), *ROOT.glob("notebooks/*.md")]:
        for link in re.findall(r"\]\(([^):#]+)[)#]", page.read_text(encoding="utf-8")):
            assert (page.parent / link).exists(), (page, link)
