"""Mark a folder of submissions by the checks in the instructor's notebook."""

import ast
import csv
import html
import io
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from rlteach.course import cells, files, pages
from rlteach.course.exercises.checking import WRONG, Feedback
from rlteach.course.kernels import Kernel, Stopped

EXAMINER = "rlteach.course.examiner"
ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("NUMBA", "OMP", "OPENBLAS", "MKL")}
SPARE_RESTARTS = 5  # beyond one for each exercise
LARGEST = 100_000_000  # bytes


@dataclass
class Question:
    cell_id: str
    definitions: list[str]  # the instructor's cells that make its check
    usual_answer: str  # what the instructor's notebook hands to rl.check
    points: float = 0


@dataclass
class Script:
    """What came of one submission."""

    name: str
    feedback: dict[str, Feedback] = field(default_factory=dict)
    code: dict[str, str] = field(default_factory=dict)
    note: str = ""


class Marker:
    def __init__(self, homework: Path, seconds: float, gigabytes: float) -> None:
        notebook = files.read(homework)
        self.questions, self.cancelled = _questions(notebook.cells), threading.Event()
        self.limits = {"seconds": seconds, "gigabytes": gigabytes, "cancelled": self.cancelled}
        self.data = files.linked(notebook.cells, homework.parent)[0]
        if not self.questions:
            raise ValueError(f'{homework} has no exercises: no cell calls rl.check("name", ...).')
        # A broken check would give everyone 0, so the instructor's own notebook goes first.
        self.mark(homework, homework.name, is_trial=True)

    def mark(self, path: Path, name: str, is_trial: bool = False) -> Script:
        script = Script(name)
        try:
            if path.stat().st_size > LARGEST:
                raise ValueError(f"It is over {LARGEST // 10**6} MB. Clear its outputs.")
            steps = self._steps(files.read(path).cells)
        except (OSError, ValueError) as error:
            return Script(name, note=str(error).replace(str(path), "It"))
        # Whatever hangs or kills the kernel is left out, and the rest starts again in a new one.
        stopped: dict[int, str] = {}
        for _ in range(len(self.questions) + SPARE_RESTARTS):
            try:
                if self.cancelled.is_set() or self._attempt(steps, stopped, script, is_trial):
                    return script
            except (Stopped, RuntimeError) as why:  # as when two kernels choose the same port
                script.note = f"A kernel could not start. {why}"
        script.note += " That happened too often, so the rest was not marked."
        if is_trial:
            raise ValueError(f"{path} cannot be marked. {script.note}")
        return script

    def _steps(self, theirs: list[Any]) -> list[tuple[str, list[str]]]:
        """Each cell's code, with the exercises to judge after it, as far as the last of those."""
        code = [x for x in theirs if x.cell_type == "code"]
        code = [x for x in code if cells.checked(x) or not files.has_tag(x, "claims", "progress")]
        steps = [(cell.source, list[str]()) for cell in code] + [("", [])]
        for name, question in self.questions.items():
            by_id = [i for i, cell in enumerate(code) if cell.id == question.cell_id]
            by_call = [i for i, cell in enumerate(code) if name in cells.checked(cell)]
            steps[max(by_call or by_id or [len(code)])][1].append(name)
        while not steps[-1][1]:
            steps.pop()
        return steps

    def _attempt(self, steps: Any, stopped: dict[int, str], script: Script, is_trial: bool) -> bool:
        """Whether it got to the end in one kernel."""
        variables = ONE_THREAD | {"RLTEACH_SUBMISSION": script.name}
        with Kernel(quiet=True, **self.limits).started(self.data, **variables) as kernel:
            kernel.ask(EXAMINER, "begin")
            for number, (source, names) in enumerate(steps):
                try:
                    outputs = [] if number in stopped else kernel.run(source)
                except Stopped as why:
                    stopped[number] = str(why)
                    script.note = "A cell had to be stopped."
                    return False
                errors = [f"{x.ename}: {x.evalue}"[:500] for x in outputs if "ename" in x]
                trouble = stopped.get(number) or "".join(f"It raised {x}" for x in errors)
                for name in (name for name in names if name not in script.feedback):
                    script.code[name] = source
                    try:
                        script.feedback[name] = self._judge(kernel, name, trouble)
                    except Stopped as why:
                        if is_trial:
                            raise ValueError(f"The check for {name!r} fails. {why}") from None
                        script.feedback[name] = Feedback(WRONG, f"It could not be checked. {why}")
                        script.note = f"The check for {name} could not finish."
                        return False
        return True

    def _judge(self, kernel: Kernel, name: str, trouble: str) -> Feedback:
        question = self.questions[name]
        verdict, message, points = kernel.ask(
            EXAMINER, "judge", name, question.definitions, question.usual_answer
        )
        question.points = question.points or points
        if (feedback := Feedback(verdict, message)) or not trouble:
            return feedback
        return Feedback(WRONG, f"The cell did not finish. {trouble}")

    def marks(self, script: Script) -> list[float]:
        return [x.points * bool(script.feedback.get(name)) for name, x in self.questions.items()]

    def page(self, script: Script) -> bytes:
        marks, most = self.marks(script), sum(x.points for x in self.questions.values())
        body = f"<h1>{html.escape(script.name)}: {sum(marks):g} of {most:g}</h1>"
        body += f"<p>{html.escape(script.note)}</p>"
        for (name, question), mark in zip(self.questions.items(), marks, strict=True):
            body += f"<h2>{html.escape(name)}: {mark:g} of {question.points:g}</h2>"
            if name in script.feedback:
                body += pages.code(script.code[name]) + script.feedback[name]._repr_html_()
        return pages.whole(script.name, f"<main>{body}</main>")


def mark(homework: Path, folder: Path, sheet: Path, jobs: int, seconds: float, gb: float) -> str:
    if sheet.suffix.casefold() != ".csv" or sheet.is_dir():
        raise ValueError(f"The marks go in a file whose name ends in .csv, and not in {sheet}.")
    feedback = sheet.with_name(f"{sheet.stem}-feedback")
    found = {x.relative_to(folder).as_posix(): x for x in sorted(folder.rglob("*")) if x.is_file()}
    found = {name: x for name, x in found.items() if "/." not in f"/{name}"}
    found = {n: x for n, x in found.items() if not x.resolve().is_relative_to(feedback.resolve())}
    notebooks = {name: x for name, x in found.items() if x.suffix.casefold() == ".ipynb"}
    if not notebooks:
        raise ValueError(f"There are no notebooks in {folder}. Unpack any zip files first.")
    feedback.mkdir(parents=True, exist_ok=True)  # better to fail now than after the marking
    many = f"{len(notebooks)} notebook{'s' * (len(notebooks) > 1)}"
    print(f"Running the code in {many}, with your permissions.", flush=True)
    marker, scripts, pool = Marker(homework, seconds, gb), [], ThreadPoolExecutor(jobs)
    try:
        for script in pool.map(marker.mark, notebooks.values(), notebooks):
            scripts.append(script)
            line = f"{script.name!r}: {sum(marker.marks(script)):g}  {script.note}".rstrip()
            print(f"{len(scripts)}/{len(notebooks)}  {line}", flush=True)
    finally:
        marker.cancelled.set()
        pool.shutdown(cancel_futures=True)
    results = {sheet.name: _sheet(marker, scripts)}
    results |= {f"{feedback.name}/{x.name[:-6]}.html": marker.page(x) for x in scripts}
    lines = [f"Wrote {sheet}, and a page for each student in {feedback}."]
    if old := [name for name, data in results.items() if files.differs(sheet.parent / name, data)]:
        lines.append(f"What they replace is in {files.keep(old, sheet.parent, 'earlier-marks')}.")
    for name, data in results.items():
        files.write(sheet.parent / name, data)
    return "\n".join([*lines, *(f"Not a notebook: {x!r}" for x in found if x not in notebooks)])


def _questions(ours: list[Any]) -> dict[str, Question]:
    trees = [cells.parse(cell) for cell in ours]
    defined = [cells.calls(tree, "exercise") for tree in trees]
    private = [x.cell_type == "code" and files.has_tag(x, "marking", "given") for x in ours]
    questions = {}
    for i, cell in enumerate(ours):
        for name, call in cells.calls(trees[i], "check").items():
            if private[i] or name not in cells.checked(cell):
                continue
            last = max([i, *(k for k, names in enumerate(defined) if name in names)])
            sources = [ours[k].source for k in range(last + 1) if private[k] or defined[k]]
            questions[name] = Question(cell.id, sources, ast.unparse(cells.arguments(call)[-1]))
    wanted = {name for x in ours if files.has_tag(x, "exercise") for name in cells.checked(x)}
    if missing := wanted.union(*defined) - questions.keys():
        raise ValueError(f'No cell that can be run calls rl.check("{min(missing)}", ...).')
    return questions


def _sheet(marker: Marker, scripts: list[Script]) -> bytes:
    def as_text(text: str) -> str:
        """A spreadsheet would take some names for formulas."""
        return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text

    rows = csv.writer(sheet := io.StringIO())
    rows.writerow(["file", *map(as_text, marker.questions), "total", "note"])
    for script in scripts:
        marks = [f"{x:g}" for x in (*marker.marks(script), sum(marker.marks(script)))]
        rows.writerow([as_text(script.name), *marks, as_text(script.note)])
    # Excel misreads accents unless the file begins with a byte order mark.
    return sheet.getvalue().encode(
        "ascii" if sheet.getvalue().isascii() else "utf-8-sig", "replace"
    )
