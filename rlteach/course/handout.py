"""Student copies of notebooks, with no answers in them."""

import ast
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from nbformat.v4 import new_code_cell, new_markdown_cell

from rlteach.course import cells, files
from rlteach.course.editions import fingerprint, fingerprints, is_handout, stamped

# The cells that test an explanation's claims would give it away.
ANSWERS = ("solution", "explanation", "claims", "marking")
FOLDED_SOLUTION = re.compile(r"<summary>\W*(<b>)?\W*(solution|answer)", re.IGNORECASE)
MARKED_SOLUTION = re.compile(r"#+ *BEGIN SOLUTION.*?(#+ *END SOLUTION|\Z)", re.DOTALL | re.I)
PRACTICE = "*The checks in this notebook are for practice. Anyone can read them.*"
MARKED = "*Save this notebook and hand it in. Its answers will be marked by running it.*"


def write_handouts(source: Path, folder: Path) -> str:
    paths, contents, lines = files.notebooks(source), dict[str, bytes](), []
    home = paths[0].parent
    for path in paths:
        notebook, notes = handout(path)
        companions, broken = files.linked(notebook.cells, home)
        contents |= {path.name: files.to_bytes(notebook)} | companions
        notes += [f"{name} is linked, but is not in its folder" for name in broken]
        lines += [f"{path.name}: {note}." for note in notes]
    outdated = [name for name, data in contents.items() if _is_outdated(folder / name, data)]
    for name in outdated:
        files.write(folder / name, contents[name])
    lines += [files.write_new(contents, folder), *(f"Brought up to date: {x}" for x in outdated)]
    if any(files.differs(folder / name, data) for name, data in contents.items()):
        lines.append("Those are not current handouts, and may hold answers. Use an empty folder.")
    return "\n".join([*lines, *files.left_out(source, contents)])


def _is_outdated(path: Path, data: bytes) -> bool:
    """Whether an earlier handout is there, which nobody has written in."""
    with suppress(OSError, ValueError):
        old = files.read(path)
        is_untouched = old.metadata.get("rlteach", {}).get("originals") == fingerprints(old)
        return is_handout(old) and is_untouched and files.differs(path, data)
    return False


def handout(path: Path) -> tuple[Any, list[str]]:
    """The student's copy, and notes for the instructor."""
    notebook, kept, notes = files.read(path), [], []
    for cell in notebook.cells:
        if not files.has_tag(cell, *ANSWERS) and not FOLDED_SOLUTION.search(cell.source):
            kept.append(cell)
            public = cells.calls(cells.parse(cell), "exercise")
            notes += [
                f"students can read the check {x!r}: its cell is not tagged marking" for x in public
            ]
        elif private := cells.calls(cells.parse(cell), "exercise"):
            names = "".join(f"rl.exercise({name!r})\n" for name in private)
            stub = f"# These will be marked later.\nimport rlteach as rl\n\n{names.rstrip()};"
            kept.append(
                new_code_cell(stub, id=cell.id, metadata={"jupyter": {"source_hidden": True}})
            )
    notes += _remove_answers([cell for cell in kept if cell.cell_type == "code"])
    explanations = [cell for cell in notebook.cells if files.has_tag(cell, "explanation")]
    terms, undefined = _definitions(_in_bold(explanations) - _in_bold(kept), path.parent)
    kept += [new_markdown_cell("\n\n".join(["## Terms", *terms]), id="terms")] if terms else []
    notes += [f"only an explanation defined {term!r}: add it to glossary.md" for term in undefined]
    is_marked = any(files.has_tag(cell, "marking") for cell in notebook.cells)
    notebook.cells = [cell for cell in kept if cell.id != "practice"]
    notebook.cells.insert(1, new_markdown_cell(MARKED if is_marked else PRACTICE, id="practice"))
    notebook.metadata = {k: v for k, v in notebook.metadata.items() if k == "kernelspec"}
    return stamped(notebook), notes


def _in_bold(some: list[Any]) -> set[str]:
    return {x.casefold() for cell in some for x in re.findall(r"\*\*(.+?)\*\*", cell.source)}


def _definitions(terms: set[str], folder: Path) -> tuple[list[str], list[str]]:
    """The glossary's lines for some terms, and those that it lacks."""

    def stems(term: str) -> str:
        return " ".join(word[:5] for word in term.casefold().split())  # "blocked" is "blocking"

    glossary = next(x for x in (folder / "glossary.md", files.COURSE / "glossary.md") if x.exists())
    rows = re.findall(r"^\| \*\*(.+?)\*\* \| (.+?) \|", glossary.read_text("utf-8-sig"), re.M)
    found = {
        term: [
            f"**{names}.** {meaning}."
            for names, meaning in rows
            if any(
                f"{stems(term)} ".startswith(f"{stems(x)} ") for x in re.split(", | and ", names)
            )
        ]
        for term in sorted(terms)
    }
    return sorted({x for lines in found.values() for x in lines}), [
        x for x in found if not found[x]
    ]


@cache
def _course_cells(course: Path) -> tuple[dict[str, str], set[str]]:
    """Each exercise's blank, and every cell's fingerprint."""
    ours = [cell for path in files.notebooks(course) for cell in files.read(path).cells]
    blanks = {x: c.source for c in ours if files.has_tag(c, "exercise") for x in cells.checked(c)}
    return blanks, set(map(fingerprint, ours))


def _remove_answers(code: list[Any]) -> list[str]:
    blanks, ours = _course_cells(files.COURSE)
    own = {name for cell in code for name in cells.calls(cells.parse(cell), "exercise")}
    # Each name that is handed to rl.check. Before the cell that gives it its value, if that is the
    # same cell, it may stand for something else.
    answers = {
        x: n * (x in _defined(cell)) for n, cell in enumerate(code, 1) for x in _handed_in(cell)
    }
    notes = []
    for number, cell in enumerate(code, 1):
        cell.update(outputs=[], execution_count=None)  # a picture may be of an answer at work
        cell.source = before = MARKED_SOLUTION.sub("...", cell.source)
        if fingerprint(cell) in ours:
            continue
        names, defined = cells.checked(cell), _defined(cell)
        if len(names) == 1 and names[0] in blanks.keys() - own:
            cell.source = blanks[names[0]]
        elif names or files.has_tag(cell, "exercise"):
            cell.source = cell.source if _is_blank(cell) else _blank(cell)
        elif any(
            not _has_gap(x) and (number > answers[name] or not isinstance(x, ast.Assign))
            for name in defined.keys() & answers.keys()
            for x in defined[name]
        ):
            cell.source = _blank(cell)
        if cell.source != before:
            notes.append(f"made a blank of code cell {number}, which may have held an answer")
    return notes


def _handed_in(cell: Any) -> list[str]:
    checks = cells.calls(cells.parse(cell), "check").values() if cells.checked(cell) else []
    return [x.id for call in checks for x in cells.arguments(call) if isinstance(x, ast.Name)]


def _defined(cell: Any) -> dict[str, list[ast.stmt]]:
    """The statements that define or change each name."""
    found: dict[str, list[ast.stmt]] = {}
    for x in cells.parse(cell).body:
        if isinstance(x, ast.FunctionDef | ast.ClassDef):
            found.setdefault(x.name, []).append(x)
        elif isinstance(x, ast.Assign | ast.AnnAssign | ast.AugAssign):
            for target in x.targets if isinstance(x, ast.Assign) else [x.target]:
                for name in (name.id for name in ast.walk(target) if isinstance(name, ast.Name)):
                    found.setdefault(name, []).append(x)
    return found


def _has_gap(node: ast.AST) -> bool:
    indices = {
        id(y) for x in ast.walk(node) if isinstance(x, ast.Subscript) for y in ast.walk(x.slice)
    }
    return any(getattr(x, "value", 0) is ... and id(x) not in indices for x in ast.walk(node))


def _is_blank(cell: Any) -> bool:
    """Whether every answer in an instructor's exercise cell still has a `...` in it."""
    tree, defined = cells.parse(cell), _defined(cell)
    typed_in = [cells.arguments(call)[-1] for call in cells.calls(tree, "check").values()]
    parts: list[ast.AST] = [x for x in typed_in if not isinstance(x, ast.Name)]
    parts += [x for name in _handed_in(cell) for x in defined.get(name, [])]
    return all(map(_has_gap, parts or [tree]))


def _blank(cell: Any) -> str:
    """Only the imports, the names that the cell defines, and its checks."""

    def outline(x: ast.stmt) -> list[str]:
        if isinstance(x, ast.FunctionDef):
            return [f"def {x.name}({ast.unparse(x.args)}):", "    return ...", ""]
        if isinstance(x, ast.ClassDef):
            methods = [y for y in x.body if isinstance(y, ast.FunctionDef)]
            body = [f"    {line}".rstrip() for y in methods for line in outline(y)] or ["    ..."]
            return [f"class {x.name}({', '.join(map(ast.unparse, x.bases))}):", *body]
        if isinstance(x, ast.Import | ast.ImportFrom):
            return [ast.unparse(x)]
        names = [name for name, where in defined.items() if ast.dump(where[0]) == ast.dump(x)]
        return [f"{name} = ..." for name in names]

    tree, defined = cells.parse(cell), _defined(cell)
    lines, checks = [line for x in tree.body for line in outline(x)], cells.calls(tree, "check")
    for name in cells.checked(cell):
        answer = cells.arguments(checks[name])[-1] if name in checks else None
        lines.append(f'rl.check("{name}", {answer.id if isinstance(answer, ast.Name) else "..."})')
    return "\n".join(lines)
