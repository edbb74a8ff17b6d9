"""Tell the course's own cells from a learner's, by fingerprints of the cells as they were given."""

import hashlib
import json
from pathlib import Path
from typing import Any

FORMAT = 1
FIRST_EDITION = Path(__file__).with_name("edition-0.1.0.json")  # whose copies have no stamp


def fingerprint(cell: Any) -> str:
    text = "\n".join(line.rstrip() for line in cell.source.strip().splitlines())
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()[:10]


def fingerprints(notebook: Any) -> dict[str, str]:
    return {cell.id: fingerprint(cell) for cell in notebook.cells}


def stamped(notebook: Any) -> Any:
    """The notebook, with its cells' fingerprints in its metadata."""
    notebook.metadata.rlteach = {"format": FORMAT, "originals": fingerprints(notebook)}
    return notebook


def is_handout(notebook: Any) -> bool:
    return any(cell.id == "practice" for cell in notebook.cells)


def originals(notebook: Any, name: str, current: Any) -> dict[str, str]:
    """The fingerprints of the edition that a learner's notebook began as."""
    if stamp := notebook.metadata.get("rlteach"):
        if stamp.get("format") != FORMAT:
            raise ValueError(f"{name} is from a later rlteach. Install that one.")
        return dict(stamp["originals"])
    # A copy from a clone or from Binder has no stamp either, so take the edition that fits best.
    first = json.loads(FIRST_EDITION.read_text(encoding="utf-8")).get(name, fingerprints(current))
    if is_handout(notebook):  # later ones are all stamped
        return dict(first)
    have = set(fingerprints(notebook).values())
    return min(first, fingerprints(current), key=lambda x: len(have ^ set(x.values())))
