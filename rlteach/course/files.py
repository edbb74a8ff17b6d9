"""Find the course's files, read them, and write them without ever losing anyone's work."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import nbformat
from nbformat.v4 import new_raw_cell

PACKAGE = Path(__file__).parent.parent
# A wheel has the notebooks inside the package, and a checkout has them beside it.
COURSE = PACKAGE / "notebooks" if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent / "notebooks"


def lectures(folder: Path) -> list[Path]:
    """The numbered notebooks, in order."""
    found = sorted(folder.glob("[0-9][0-9]-*.ipynb"))
    if not found:
        raise ValueError(f"{folder} has no notebooks with names like 01-topic.ipynb.")
    return found


def notebooks(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*.ipynb") if not path.name.startswith("."))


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


def has_tag(cell: Any, *tags: str) -> bool:
    return not set(tags).isdisjoint(cell.metadata.get("tags", []))
