"""Notebooks as linked HTML pages, for a memory stick or any web server."""

import base64
import hashlib
import html
import mimetypes
import re
from pathlib import Path
from typing import Any
from urllib.parse import quote, unquote

from rlteach.course import files, filming, pages

LINK = re.compile(r'(?<=<a href=")([^":#]+)\.(ipynb|md)(?=["#])')
EMBEDDED = re.compile(r'(?<= src=")data:(image/[\w+]+);base64,([^"]+)')
INTRODUCTION = """# Reinforcement learning

Most pictures here have a slider. To use a lab's other controls, and to check your answers, open
the notebooks in JupyterLab.
"""


def write_site(source: Path, folder: Path, run: bool) -> str:
    paths, lines = files.notebooks(source), []
    home, notebooks = paths[0].parent, {path: files.read(path) for path in paths}
    for path in paths:
        if any(files.has_tag(cell, "marking") for cell in notebooks[path].cells):
            lines.append(f"{path.name} has marking cells, so it is not published.")
            del notebooks[path]
    welcome = source / "index.md"
    intro = files.as_notebook(welcome.read_bytes() if welcome.is_file() else INTRODUCTION.encode())
    contents, broken = files.linked(
        [c for x in (intro, *notebooks.values()) for c in x.cells], home
    )
    lines += [f"{name} is linked, but is not in {home}." for name in broken]
    used = [*contents, welcome.name]
    notebooks |= {
        home / x: files.as_notebook(contents.pop(x)) for x in used[:-1] if x.endswith(".md")
    }
    notebooks.pop(welcome, None)
    names: dict[Path, str] = {}
    for path in notebooks:
        name = path.relative_to(home).as_posix()
        short = f"{name.removesuffix(path.suffix)}.html"
        names[path] = f"{name}.html" if short in ("index.html", *names.values()) else short
    rows = "".join(_entry(names[path], notebook) for path, notebook in notebooks.items())
    names[welcome], notebooks[welcome] = "index.html", intro
    for name in names.values():
        pages.refuse_to_replace(folder / name)
    for path, notebook in notebooks.items():
        notes = []
        if run and path.suffix == ".ipynb":
            print(f"Running {path.name}", flush=True)
            notes = filming.run(notebook, path)
        body, more = pages.with_images("\n".join(map(_cell, notebook.cells)), path.parent)
        lines += [f"{path.name}: {note}." for note in notes + more]
        up = "../" * names[path].count("/")
        body = _with_files(_with_links(body, path, names, up), up, contents)
        back = f'<nav><a href="{up}index.html">Contents</a></nav>'
        body = f"{body}<ul class='contents'>{rows}</ul>" if path == welcome else back + body + back
        page = pages.whole(pages.title_of(notebook, path.stem), f"<main>{body}</main>")
        files.write(folder / names[path], page)
    # GitHub Pages would otherwise hide any name that begins with an underscore.
    files.write_new(contents | {".nojekyll": b""}, folder)
    lines += [f"Kept a different {x}" for x in contents if files.differs(folder / x, contents[x])]
    for picture in folder.glob("rlteach-pictures/*"):
        if picture.relative_to(folder).as_posix() not in contents:
            picture.unlink()
    lines += [
        f"Not part of this export: {x}"
        for x in folder.glob("*.html")
        if x.name not in names.values()
    ]
    lines += files.left_out(source, [*used, *(path.name for path in notebooks)])
    return "\n".join([*lines, f"Wrote {len(names)} pages. Open {folder / 'index.html'}"])


def _entry(name: str, notebook: Any) -> str:
    """Its title, and the question in bold with which it opens."""
    asks = re.search(r"^\*\*(.+\?)\*\*$", "".join(x.source for x in notebook.cells[:1]), re.M)
    title = html.escape(pages.title_of(notebook, name.removesuffix(".html")))
    return f'<li><a href="{quote(name)}">{title}</a>{pages.markdown(asks[1] if asks else "")}</li>'


def _cell(cell: Any) -> str:
    if cell.cell_type == "markdown" and not files.has_tag(cell, "progress"):
        return pages.markdown(cell.source, cell.get("attachments"))
    if cell.cell_type != "code" or files.has_tag(cell, "progress"):
        return ""
    source = pages.code(cell.source) if cell.source.strip() else ""
    if files.has_tag(cell, "exercise"):
        return source
    if files.has_tag(cell, "claims") or cell.metadata.get("jupyter", {}).get("source_hidden"):
        source = ""
    elif files.has_tag(cell, "lab"):
        source = f"<details><summary>The code of this lab</summary>{source}</details>"
    return source + "".join(pages.outputs(cell))


def _with_links(body: str, path: Path, names: dict[Path, str], up: str) -> str:
    known = {source.resolve(): name for source, name in names.items()}

    def page(link: re.Match[str]) -> str:
        target = (path.parent / unquote(html.unescape(link[0]))).resolve()
        return up + quote(known.get(target, "index.html"))

    return LINK.sub(page, body)


def _with_files(body: str, up: str, contents: dict[str, bytes]) -> str:
    """Move the pictures out of the page, so that a phone fetches only those that it shows."""

    def place(image: re.Match[str]) -> str:
        data = base64.b64decode(image[2])
        ending = mimetypes.guess_extension(image[1]) or f".{image[1].removeprefix('image/')}"
        contents[name := f"rlteach-pictures/{hashlib.sha256(data).hexdigest()[:16]}{ending}"] = data
        return up + name

    return EMBEDDED.sub(place, body)
