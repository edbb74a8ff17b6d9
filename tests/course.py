"""Read the notebooks, and run their cells without a kernel."""

import linecache
import re
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import nbformat

ROOT = Path(__file__).parent.parent
NOTEBOOKS = sorted((ROOT / "notebooks").glob("[0-9]*.ipynb"))
_numbers = count()


def cells(path, tag=None):
    found = nbformat.read(path, as_version=4).cells
    return [cell for cell in found if tag is None or tag in cell.metadata.get("tags", [])]


@contextmanager
def edited(path):
    notebook = nbformat.read(path, as_version=4)
    yield notebook
    nbformat.write(notebook, path)


def run_cell(source, namespace):
    """As IPython does, keep the source where tracebacks and `inspect` can find it."""
    name = f"<cell {next(_numbers)}>"
    linecache.cache[name] = (len(source), None, source.splitlines(keepends=True), name)
    namespace.setdefault("__name__", "__main__")
    exec(compile(source, name, "exec"), namespace)
    return namespace


def solutions(path):
    """The code in each folded solution, by the id of its exercise's cell."""
    pairs = zip(cells(path, "exercise"), cells(path, "solution"), strict=True)
    return {e.id: re.search(r"```python\n(.*?)```", s.source, re.DOTALL)[1] for e, s in pairs}


def run_notebook(path, seed=0, solved=False, edits=None):
    namespace, answers = {}, solutions(path) if solved else {}
    for cell in cells(path):
        if cell.cell_type == "code":
            source = answers.get(cell.id, cell.source)
            for old, new in {"SEED = 0": f"SEED = {seed}", **(edits or {})}.items():
                source = source.replace(old, new)
            run_cell(source, namespace)
    return namespace


def solve(path, source):
    """Type the solutions from `source` into a copy of it, as a learner would."""
    answers = solutions(source)
    with edited(path) as notebook:
        for cell in (cell for cell in notebook.cells if cell.id in answers):
            cell.source = f"{answers[cell.id]}{cell.source.splitlines()[-1]}"


def tagged(source, *tags):
    return nbformat.v4.new_code_cell(source, metadata={"tags": list(tags)})


def write_notebook(path, *sources):
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3", "language": "python"}}
    made = [tagged(x) if isinstance(x, str) else x for x in sources]
    nbformat.write(nbformat.v4.new_notebook(cells=made, metadata=kernel), path)
