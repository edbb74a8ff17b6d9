"""Find the course's files, read them, and write them without ever losing anyone's work."""

import os
import re
from collections.abc import Iterable, Mapping
from itertools import count
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import nbformat
from nbformat.v4 import new_markdown_cell, new_notebook, new_raw_cell

PACKAGE = Path(__file__).parent.parent
# A wheel has the notebooks inside the package, and a checkout has them beside it.
COURSE = PACKAGE / "notebooks" if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent / "notebooks"
LINK = re.compile(
    r"\]\(<([^>#]+)|\]\(((?:[^\s()#]|\(\S*?\))+)"  # [text](<a name>) and [text](name)
    r"""|\b(?:src|href)=["']([^"'#]+)|^\[.+\]: +([^\s#]+)""",
    re.MULTILINE,
)
QUOTED = re.compile(r"""["']([\w ./-]{1,100}\.\w{1,5})["']""")


def notebooks(source: Path) -> list[Path]:
    """Those in a folder, in order, or the one that is named."""
    found = sorted(path for path in source.glob("*.ipynb") if not path.name.startswith("."))
    if not found and not source.is_file():
        raise ValueError(f"{source} has no notebooks.")
    return found or [source]


def pages(folder: Path) -> list[Path]:
    """The reference pages that go with them."""
    return sorted(folder.glob("*.md"))


def read(path: Path) -> Any:
    """A valid notebook in the current format, in which every cell has an id."""
    try:
        text = path.read_text(encoding="utf-8-sig")
        notebook = nbformat.convert(nbformat.reader.reads(text), 4)
        notebook.nbformat_minor = max(5, notebook.nbformat_minor)
        ids = {None}
        for cell in notebook.cells:  # older editors give no ids, and merging by hand repeats them
            cell.id = new_raw_cell().id if cell.get("id") in ids else cell.id
            ids.add(cell.id)
        nbformat.validate(notebook, relax_add_props=True)
    except (ValueError, AttributeError, TypeError, KeyError, nbformat.ValidationError) as error:
        reason = str(error).partition("\n")[0][:200]
        raise ValueError(f"{path} is not a notebook, or is damaged: {reason}") from error
    return notebook


def as_notebook(markdown: bytes) -> Any:
    return new_notebook(cells=[new_markdown_cell(markdown.decode("utf-8-sig", "replace"))])


def to_bytes(notebook: Any) -> bytes:
    return f"{nbformat.writes(notebook)}\n".encode()


def write(path: Path, data: bytes) -> None:
    """An interruption leaves the old file or the new one, and never half of either."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{path.name}.{os.getpid()}.part")
    try:
        with draft.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def differs(path: Path, data: bytes) -> bool:
    """Whether something other than `data` is there."""
    return os.path.lexists(path) and not (path.is_file() and path.read_bytes() == data)


def write_new(contents: Mapping[str, bytes], folder: Path) -> str:
    """Write each file that is not there yet. Returns a report of what was written and kept."""
    missing = [name for name in contents if not os.path.lexists(folder / name)]
    differing = [name for name, data in contents.items() if differs(folder / name, data)]
    for name in missing:
        write(folder / name, contents[name])
    lines = [f"Wrote {len(missing)} of {len(contents)} files to {folder}."]
    if differing:
        lines += ["Kept your own version of these:", *(f"  {name}" for name in differing)]
    return "\n".join(lines)


def keep(names: Iterable[str], folder: Path, label: str) -> Path:
    """Copy files that are about to be replaced to a subfolder with no other version of them."""
    old = {name: (folder / name).read_bytes() for name in names}
    shelves = (folder / f"{label}{f'-{n}' if n > 1 else ''}" for n in count(1))
    shelf = next(x for x in shelves if not any(differs(x / name, old[name]) for name in old))
    write_new(old, shelf)
    return shelf


def linked(cells: Iterable[Any], folder: Path) -> tuple[dict[str, bytes], list[str]]:
    """The images, pages and data that some cells name, and the links that lead to no such file."""
    found, broken, waiting = dict[str, bytes](), set(), [(cell, "") for cell in cells]
    for cell, within in waiting:
        is_code = cell.cell_type == "code"
        for link in map("".join, (QUOTED if is_code else LINK).findall(cell.source)):
            name = Path(os.path.normpath(Path(within, unquote(link)))).as_posix()
            if ":" in link or name.endswith(".ipynb") or name in found:
                continue
            if name.startswith(("/", "../")) or not os.path.isfile(folder / name):
                broken |= set() if is_code else {name}
                continue
            found[name] = (folder / name).read_bytes()
            if name.endswith(".md"):
                waiting.append((as_notebook(found[name]).cells[0], os.path.dirname(name)))
    return found, sorted(broken)


def has_tag(cell: Any, *tags: str) -> bool:
    return not set(tags).isdisjoint(tag.strip().casefold() for tag in cell.metadata.get("tags", []))


def left_out(source: Path, used: Iterable[str]) -> list[str]:
    """A line for each thing in a folder that an export did not use."""
    names = {x.name for x in source.glob("[!.]*")} - {name.partition("/")[0] for name in used}
    return [f"Left out: {name}" for name in sorted(names) if source != COURSE]
