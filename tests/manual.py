"""Run the examples in the manual. `make pictures` draws their pictures again.

A page's `python` blocks run in order. What one prints follows it in a `text` block, and its last
expression may follow as a picture in docs/pictures/. An `sh` block runs if a `text` block follows.
"""

import ast
import io
import os
import re
import subprocess
import sys
import tempfile
from contextlib import chdir, redirect_stdout
from pathlib import Path

from PIL import Image

import rlteach as rl
from tests.course import ROOT, run_cell

NAMES = "worlds agents features further gymnasium backgammon brain teaching"
PAGES = [ROOT / "README.md", *(ROOT / f"docs/{name}.md" for name in NAMES.split())]
EXAMPLE = re.compile(
    r"```(python|sh)\n((?s:.*?))```\n"
    r"(?:\n```text\n([^`]*)```\n)?"
    r"(?:\n!\[.*\]\(((?:docs/)?pictures/.*)\))?"
)


def run_examples(page):
    """Yields what each printed, what the page says that it prints, and its picture by path."""
    namespace = {}
    for language, code, shown, image in EXAMPLE.findall(page.read_text(encoding="utf-8")):
        if language == "python":
            *_, last = ast.parse(code).body
            if image:
                lines = code.splitlines()
                lines[last.lineno - 1] = f"_ = {lines[last.lineno - 1]}"
                code = "\n".join(lines)
            with redirect_stdout(io.StringIO()) as printed:
                run_cell(code, namespace)
            pictures = {page.parent / image: rl.show(namespace["_"])} if image else {}
            yield printed.getvalue(), shown, pictures
        elif shown:
            path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
            where = os.environ | {"PATH": path}
            yield subprocess.check_output(["sh", "-ec", code], env=where, text=True), shown, {}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch, chdir(scratch):
        for page in PAGES:
            for *_, pictures in run_examples(page):
                for path, picture in pictures.items():
                    image = Image.open(io.BytesIO(picture.png)).convert("RGB")
                    small = image.quantize(128, Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
                    small.save(path, optimize=True)
