"""Read an experiment's trials from a CSV file, as spreadsheets save them."""

import csv
import io
import math
import re
import unicodedata
import warnings
from os import PathLike
from pathlib import Path

import pandas as pd
from bs4.dammit import UnicodeDammit

LARGEST_FILE = 50_000_000  # bytes
GROUPED = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
MISSED = {"", "na", "n/a", "#n/a", "nan", "none", "null"}

Row = tuple[int, list[str]]  # its line in the file, and its cells


def read_choices(
    path: str | PathLike[str], choice: str = "choice", reward: str = "reward"
) -> pd.DataFrame:
    """A row for each trial, with the two named columns as `choice` and `reward`.

    Other columns, such as a participant's name, are kept as text. Headings and choices are put in
    lower case. Trials with no choice are left out, with a warning.
    """
    path, choice, reward = Path(path).expanduser(), _plain(choice), _plain(reward)
    if choice == reward:
        raise ValueError("The choice and the reward must be in different columns.")
    headings, rows = _table(path, choice, reward)
    written = [_plain(x) for _, row in rows for x in row[headings.index(reward) :][:1]]
    grouping = "." if any("," in x and not GROUPED.fullmatch(x) for x in written) else ","
    trials = []
    for line, row in rows:
        where = f"Line {line} of {path.name}"
        if any(row[len(headings) :]):
            raise ValueError(f"{where} has more cells than there are headings.")
        cells = dict(zip(headings, row + [""] * len(headings), strict=False))
        chosen, paid = _plain(cells.pop(choice)), cells.pop(reward)
        if chosen not in MISSED:
            chosen = re.sub(r"(?<=\d)[.,]0+$", "", chosen)
            trials.append(cells | {"choice": chosen, "reward": _reward(paid, grouping, where)})
    if not trials:
        raise ValueError(f"{path.name} has headings, but no trial with a choice.")
    if missed := len(rows) - len(trials):
        warnings.warn(
            f"{missed} of {len(rows)} trials had no choice, and are left out.", stacklevel=2
        )
    return pd.DataFrame(trials).drop(columns="", errors="ignore")


def _table(path: Path, *wanted: str) -> tuple[list[str], list[Row]]:
    """The first row that has the wanted headings, and those below it. Above may be a title."""
    if path.stat().st_size > LARGEST_FILE:
        raise ValueError(f"{path.name} is larger than the limit of {LARGEST_FILE // 10**6} MB.")
    if not path.stat().st_size:
        raise ValueError(f"{path.name} is empty.")
    text = UnicodeDammit(path.read_bytes(), user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if "\0" in text:
        raise ValueError(f"{path.name} is not text. In the spreadsheet, choose Save As, and CSV.")
    for separator in ",;\t":
        reader = csv.reader(io.StringIO(text, ""), delimiter=separator, skipinitialspace=True)
        rows = ((reader.line_num, [x.strip() for x in row]) for row in reader)
        try:
            for _, row in rows:
                headings = [_plain(x) for x in row]
                if all(headings.count(name) == 1 for name in wanted):
                    return headings, [(line, cells) for line, cells in rows if any(cells)]
        except csv.Error as error:
            raise ValueError(f"{path.name} is not a CSV file: {error}.") from None
    raise ValueError(
        f"{path.name} needs one column headed {wanted[0]!r} and one headed {wanted[1]!r}, and it "
        f'begins {text[:80]!r}. Name yours, as in choice="key", reward="points".'
    )


def _plain(text: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _reward(text: str, grouping: str, where: str) -> float:
    """`grouping` is the mark that may set off thousands in this file."""
    digits = _plain(text).replace("−", "-")
    if grouping in digits and GROUPED.fullmatch(digits):
        raise ValueError(
            f"{where} has the reward {text!r}. Is that a decimal point, or does it mark "
            "thousands? Save the rewards with two or four decimal places."
        )
    try:
        value = float({"true": "1", "false": "0"}.get(digits, digits).replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f"{where} has the reward {text!r}, which is not a plain number.")
    return value
