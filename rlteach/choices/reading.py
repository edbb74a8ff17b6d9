"""Read an experiment's trials from a CSV file, as spreadsheets save them."""

import codecs
import csv
import io
import math
import re
import warnings
from os import PathLike
from pathlib import Path

import pandas as pd

LARGEST_FILE = 50_000_000  # bytes
MISSED = {"", "na", "n/a", "#n/a", "nan", "none", "null"}


def read_choices(
    path: str | PathLike[str], choice: str = "choice", reward: str = "reward"
) -> pd.DataFrame:
    """A row for each trial, with the two named columns as `choice` and `reward`.

    Other columns, such as a participant's name, are kept as text. Headings and choices are put in
    lower case. Trials with no choice are left out, with a warning.
    """
    path = Path(path).expanduser()
    text = re.sub(r"\Asep=.[\r\n]+", "\n", _text(path))  # Excel's note of its separator
    first = next((line for line in text.splitlines() if line.strip(" ,;\t")), "")
    reader = csv.reader(io.StringIO(text, ""), delimiter=max(",;\t", key=first.count))
    try:
        rows = [
            (reader.line_num, [x.strip() for x in row]) for row in reader if "".join(row).strip()
        ]
    except csv.Error as error:
        raise ValueError(f"{path.name} is not a CSV file: {error}.") from None
    if len(rows) < 2:
        raise ValueError(f"{path.name} needs a row of headings, and then a row for each trial.")
    headings = [_plain(x) for x in rows.pop(0)[1]]
    for wanted in (choice, reward):
        if headings.count(_plain(wanted)) != 1:
            raise ValueError(
                f"{path.name} needs one column headed {wanted!r}, and its headings are {headings}. "
                'Name yours, as in read_choices(path, choice="key", reward="points").'
            )
    trials = []
    for line, row in rows:
        where = f"Line {line} of {path.name}"
        if any(row[len(headings) :]):
            raise ValueError(f"{where} has more cells than there are headings.")
        cells = dict(zip(headings, row + [""] * len(headings), strict=False))
        chosen, paid = _plain(cells.pop(_plain(choice))), cells.pop(_plain(reward), "")
        if chosen not in MISSED:
            chosen = re.sub(r"(?<=\d)[.,]0+$", "", chosen)
            trials.append(cells | {"choice": chosen, "reward": _reward(paid, where)})
    if not trials:
        raise ValueError(f"The column {choice!r} of {path.name} is empty.")
    if missed := len(rows) - len(trials):
        warnings.warn(
            f"{missed} of {len(rows)} trials had no choice, and are left out.", stacklevel=2
        )
    return pd.DataFrame(trials).drop(columns="", errors="ignore")


def _text(path: Path) -> str:
    if path.stat().st_size > LARGEST_FILE:
        raise ValueError(f"{path.name} is larger than the limit of {LARGEST_FILE // 10**6} MB.")
    data = path.read_bytes()
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16")
    if b"\0" in data:
        raise ValueError(f"{path.name} is not text. In the spreadsheet, choose Save As, and CSV.")
    try:
        return data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return data.decode("cp1252", errors="replace")  # Excel's plain "CSV" on Windows


def _plain(text: str) -> str:
    return " ".join(text.casefold().split())


def _reward(text: str, where: str) -> float:
    if re.fullmatch(r"[-+−]?[1-9]\d{0,2},\d{3}", text):
        raise ValueError(f"{where} has the reward {text!r}. Is that comma a decimal point?")
    digits = {"true": "1", "false": "0"}.get(text.casefold(), text)
    try:
        value = float(digits.replace("−", "-").replace(",", "."))
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError(f"{where} has the reward {text!r}, which is not a plain number.")
    return value
