"""Export the whole site, with every lab drawn along its main control."""

import tempfile
import time
from pathlib import Path

from benchmarks.report import report
from rlteach.__main__ import main as rlteach


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch:
        began = time.perf_counter()
        rlteach(["site", str(site := Path(scratch, "site"))])
        report("Exporting the site", time.perf_counter() - began, "s")
        report("    its size", sum(x.stat().st_size for x in site.rglob("*")) / 1e6, "MB", most=60)
