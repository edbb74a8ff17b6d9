"""Put the course in a learner's folder, and later bring it up to date with their work in it."""

import os
import shlex
import subprocess
from collections import defaultdict
from pathlib import Path
from typing import Any

from nbformat.v4 import new_markdown_cell

from rlteach.course import files
from rlteach.course.cells import checked
from rlteach.course.editions import fingerprint, fingerprints, is_handout, originals, stamped
from rlteach.course.handout import handout

BOTH_CHANGED = (
    "*You changed the cell above, and so has the course. Your version follows: keep the one that "
    "you prefer.*"
)


def copy_course(folder: Path) -> str:
    report = files.write_new(_course(), folder)
    if _upgraded(folder)[0]:
        quote = subprocess.list2cmdline if os.name == "nt" else shlex.join
        command = quote(["rlteach", "upgrade", str(folder)])
        report += f"\nSome notebooks there are out of date. This keeps your work:\n  {command}"
    return report


def upgrade(folder: Path) -> str:
    course = _course()
    if not any((folder / name).exists() for name in course if name.endswith(".ipynb")):
        raise ValueError(f"{folder} has none of the course's notebooks. Name your course folder.")
    changes, lines = _upgraded(folder)
    if changes:
        pages = [x for x in course if x.endswith(".md") and (folder / x).is_file()]
        pages = [name for name in pages if files.differs(folder / name, course[name])]
        lines += [f"{name}: replaced." for name in pages]
        changes = {name: course[name] for name in pages} | changes  # notebooks last: see below
        shelf = files.keep(changes, folder, "before-upgrade")
        # Each notebook says which edition it is, so a second run finishes an interrupted one.
        for name, data in changes.items():
            files.write(folder / name, data)
        lines.append(f"The old files are in {shelf}, unchanged.")
        lines.append("If a notebook is open in JupyterLab, use File > Reload Notebook from Disk.")
    lines = lines or [f"{folder} is up to date."]
    missing = [name for name in course if not os.path.lexists(folder / name)]
    for name in missing if not _has_handouts(folder) else []:  # or it would add solutions
        files.write(folder / name, course[name])
        lines.append(f"{name}: added.")
    others = [path.name for path in files.notebooks(folder) if path.name not in course]
    return "\n".join([*lines, *(f"{name}: your own file; left alone." for name in others)])


def _has_handouts(folder: Path) -> bool:
    return any(b'"id": "practice"' in path.read_bytes() for path in files.notebooks(folder))


def _course() -> dict[str, bytes]:
    notebooks = {x.name: stamped(files.read(x)) for x in files.notebooks(files.COURSE)}
    pages = {path.name: path.read_bytes() for path in files.pages(files.COURSE)}
    return {name: files.to_bytes(notebook) for name, notebook in notebooks.items()} | pages


def _upgraded(folder: Path) -> tuple[dict[str, bytes], list[str]]:
    """The new contents of each notebook that is out of date, and a report. Nothing is written."""
    changes, lines = {}, []
    for source in files.notebooks(files.COURSE):
        if not (path := folder / source.name).exists():
            continue
        try:
            old = files.read(path)
            new = handout(source)[0] if is_handout(old) else stamped(files.read(source))
            base = originals(old, path.name, new)
        except (OSError, ValueError) as error:
            lines.append(f"Left alone: {error}")
            continue
        if base != fingerprints(new):
            lines.append(f"{path.name}: upgraded{_carry_over(old, base, new)}.")
            changes[path.name] = files.to_bytes(new)
    return changes, lines


def _carry_over(old: Any, base: dict[str, str], new: Any) -> str:
    """Put the learner's work into `new`, each cell after the one that it followed. Says what."""
    fresh = {cell.id: cell for cell in new.cells}
    unmatched = dict(fresh)
    cells: dict[str | None, list[Any]] = {None: [], **{key: [x] for key, x in fresh.items()}}
    given = {mark: key for key, mark in base.items()}
    present, done, place = {cell.id for cell in old.cells}, defaultdict[str, int](int), None
    for cell in old.cells:
        # Some editors give cells new ids, and then only the text says which cell this was.
        was = cell.id if cell.id in base else given.get(fingerprint(cell))
        was = None if was != cell.id and was in present else was
        present.add(was)
        twin = unmatched.pop(_counterpart(cell, was, unmatched), None)
        place = twin.id if twin else place
        untouched = fingerprint(cell) in (base.get(was or ""), twin and fingerprint(twin))
        if untouched or not cell.source.strip() or cell.id == "practice":
            continue
        if twin and (_exercise(twin) or fingerprint(twin) == base.get(was or "")):
            cell.id, cell.metadata, cells[place] = twin.id, cell.metadata | twin.metadata, [cell]
            done["answers" if _exercise(twin) else "changed cells"] += 1
        elif twin:
            cell.id = new_markdown_cell().id
            cell.metadata.tags = ["raises-exception"]  # so that an old name cannot stop Run All
            cells[place] += [new_markdown_cell(BOTH_CHANGED), cell]
            done["cells of yours beside the course's new version"] += 1
        else:
            cell.id = new_markdown_cell().id if cell.id in fresh else cell.id
            cells[place].append(cell)
            done["added cells"] += 1
    new.cells = [cell for group in cells.values() for cell in group]
    new.metadata = old.metadata | {"rlteach": new.metadata.rlteach}
    return "".join(f"; {kind}: {number}" for kind, number in done.items())


def _counterpart(cell: Any, was: str | None, fresh: dict[str, Any]) -> str:
    """The id of the new edition's version of a cell, or "" if it has none."""
    if was in fresh:
        return str(was)
    for key, other in fresh.items():
        if _exercise(cell) and _exercise(cell) == _exercise(other):
            return key
        if was and fingerprint(cell) == fingerprint(other):
            return key
    return ""


def _exercise(cell: Any) -> list[str]:
    return checked(cell) if files.has_tag(cell, "exercise") else []
