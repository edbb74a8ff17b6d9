"""Mark a large class."""

import csv
import os
import shutil
import tempfile
import time
from pathlib import Path

from benchmarks.report import report
from rlteach.__main__ import main as rlteach
from tests.course import NOTEBOOKS, edited, solve

COPIES = 100


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        (folder := Path(scratch, "submissions")).mkdir()
        for number in range(COPIES):
            solve(path := shutil.copy(NOTEBOOKS[4], folder / f"{number}.ipynb"), NOTEBOOKS[4])
            with edited(path) as notebook:  # so that no student's compiled code serves another
                for cell in notebook.cells:
                    cell.source = cell.source.replace("future", f"future_{number}")
        began, before = time.perf_counter(), sum(os.times()[:4])
        rlteach(["mark", str(NOTEBOOKS[4]), str(folder), f"{scratch}/marks.csv"])
        report(f"Marking {COPIES} copies of notebook 4", time.perf_counter() - began, "s", most=600)
        report("    CPU for each", (sum(os.times()[:4]) - before) / COPIES, "s")
        rows = csv.DictReader(Path(scratch, "marks.csv").read_text().splitlines())
        report("    with full marks", sum(x["total"] == "4" for x in rows), "", least=COPIES)
