"""GNU Backgammon's Position IDs, and eXtreme Gammon's XGIDs.

In a Position ID the side not on roll comes first. Each point, and then the bar, is a 1 for every
checker and a 0. An XGID has a letter for each point, with a bar at each end: A is one checker of
the bottom player's, b is two of the top player's. Its fourth field is −1 when the top is on roll.
"""

import base64
import re

import numpy as np

from rlteach.backgammon.rules import BAR, CHECKERS, OFF, Position

BYTES = 10
LONGEST_PASTE = 20_000  # characters: a drawn board with its analysis
LABELLED = re.compile(r"(?:position|gnubg)\s*id\s*[:=]?\s*(.*?)(?=match\s*id|$)", re.I | re.M)
XGID = re.compile(r"(?<![-\w])([-A-Pa-p]{26}):-?\d+:-?[01]:(-?1):")


def write_id(position: Position) -> str:
    bits = "".join("1" * n + "0" for n in position[::-1, 1:].ravel().tolist())
    return base64.b64encode(int(bits[::-1], 2).to_bytes(BYTES, "little")).decode().rstrip("=")


def read_id(text: str) -> Position:
    """The position in an ID, which may come with its label, its Match ID or a drawn board."""
    if not isinstance(text, str) or len(text) > LONGEST_PASTE:
        raise ValueError("A Position ID is a text of 14 letters, such as '4HPwATDgc/ABMA'.")
    text = text.translate(str.maketrans("−–", "--", "\ufeff\u200b\"'“”`")).strip()
    labelled, xgids = LABELLED.findall(text), XGID.findall(text)
    if len(set(labelled)) > 1 or len(set(xgids)) > 1:
        raise ValueError("This text has the IDs of several positions. Give one at a time.")
    position = np.zeros((2, BAR + 1), dtype=np.int64)
    if xgids:
        position[:, 1:] = _xgid_counts(*xgids[0])
    elif "XGID" in text and not labelled and len(text) > 14:
        raise ValueError("An XGID is 26 of -, A to P and a to p, then fields such as :0:0:1:00.")
    else:
        position[:, 1:] = _counts(_letters(labelled[0] if labelled else text))
    position[:, OFF] = CHECKERS - np.minimum(position.sum(axis=1), 127)
    return position


def _xgid_counts(points: str, turn: str) -> list[list[int]]:
    bottom = [ord(x) - ord("A") + 1 if x.isupper() else 0 for x in points[1:]]
    top = [ord(x) - ord("a") + 1 if x.islower() else 0 for x in points[-2::-1]]
    if points[0].isupper() or points[-1].islower():
        raise ValueError("This XGID has a checker on the other side's bar. Is its case wrong?")
    return [bottom, top] if turn == "1" else [top, bottom]


def _counts(letters: str) -> list[list[int]]:
    packed = int.from_bytes(base64.b64decode(letters + "=="), "little")
    counts = [len(ones) for ones in f"{packed:0{8 * BYTES}b}"[::-1].split("0")]
    if len(counts) <= 2 * BAR or any(counts[2 * BAR :]):
        raise ValueError(f"{letters} describes too many checkers. Is a letter, or its case, wrong?")
    return [counts[BAR : 2 * BAR], counts[:BAR]]


def _letters(text: str) -> str:
    letters = re.sub(r"(==)?((:|MatchID:?)\S{12})?$", "", "".join(text.split()), flags=re.I)
    if stray := re.search(r"[^A-Za-z0-9+/]", letters):
        raise ValueError(f"A Position ID has only letters, digits, + and /, not {stray[0]!r}.")
    if len(letters) != 14:
        raise ValueError(f"A Position ID has 14 letters, and {letters!r} has {len(letters)}.")
    if letters[-1] not in "AQgw":  # its last four bits are padding
        raise ValueError(f"A Position ID ends in A, Q, g or w, and {letters} does not.")
    return letters
