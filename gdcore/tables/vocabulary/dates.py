"""Which cells look like dates, and whether the day comes first. pandas does the reading."""

import re
import warnings

import numpy as np
import pandas as pd
from pandas.tseries.api import guess_datetime_format

from gdcore.tables.questions import Question
from gdcore.tables.vocabulary.cells import Cells

MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
DAY, YEAR = r"\d\d?(st|nd|rd|th)?", r"(\d{4}|\d\d)"
SPELLINGS = [
    r"\d{4}[-/.]\d\d?[-/.]\d\d?|\d{4}-\d\d",
    rf"\d\d?[-/]\d\d?[-/]{YEAR}|\d\d?\. ?\d\d?\. ?\d{{4}}|\d\d\.\d\d\.\d\d",
    rf"([a-z]+,? )?({DAY}\.?[-/ ]?{MONTH}|{MONTH}[-/ ]{DAY}(?=\W)),?[-/ ]?{YEAR}",
    rf"({MONTH}|Q[1-4])([- ]\d{{4}}|-\d\d)|\d{{4}}[- ]?Q[1-4]",
]
# What pandas cannot read as it stands: quarters, a month such as Jan-24, EST, and GMT+1.
REWRITES = {r"(?<=\d)Q": "-Q", "Q1": "Jan", "Q2": "Apr", "Q3": "Jul", "Q4": "Oct"}
REWRITES |= {r"^(\D+-\d\d)$": r"1-\1", r"(:.*) [A-Z]{2,3}T$": r"\1", "(GMT|UTC)(?=.)": ""}
DATE = re.compile(rf"({'|'.join(SPELLINGS)})((,? +|T)\d\d?:\d\d.{{0,25}})?", re.I)
DAY_AND_MONTH = re.compile(r"^(\d\d?)([-/.]) ?(\d\d?)[-/.]", re.M)


def proved_order(cells: Cells) -> bool | None:
    """Whether the day comes first, if a value shows it. With points between, it does by custom."""
    texts = cells.texts.tolist() if cells.mostly(DATE.fullmatch) else []
    fields = set(DAY_AND_MONTH.findall("\n".join(texts)))
    lead = sum((int(first) > 12) - (int(second) > 12) for first, _, second in fields)
    return lead > 0 if lead else any(mark == "." for _, mark, _ in fields) or None


def lack_years(cells: Cells) -> bool:
    """Jan-24 is a month, as Excel writes one, unless Jan-25 and Jan-26 follow it."""
    months = [text[:3] for text in cells.texts[:9] if re.fullmatch(r"\D+-([0-2]\d|3[01])", text)]
    return 2 * len(set(months)) < len(months)


def check_order(cells: Cells) -> None:
    for text in cells.texts:
        if (match := DAY_AND_MONTH.match(text)) and int(match[1]) != int(match[3]):
            question = f"Column {cells.name!r} has dates such as {text!r}. Which comes first?"
            raise Question(question, {"Day": {"day_first": True}, "Month": {"day_first": False}})


def read(cells: Cells, day_first: bool) -> np.ndarray:
    """A date for each of the texts, or NaT. Times with a zone are given in UTC."""
    dates = np.full(len(cells.texts), np.datetime64("NaT", "us"))
    for shape in filter(DATE.fullmatch, cells.shapes):
        texts = cells.texts[cells.shapes[shape]]
        if re.search(r"Q|T$|GMT|UTC|^\D+-\d\d$", shape):
            for written, readable in REWRITES.items():
                texts = np.array([re.sub(written, readable, text) for text in texts], object)
        order = day_first and bool(DAY_AND_MONTH.match(shape))
        example = DAY_AND_MONTH.sub(r"01\g<2>02\g<2>", texts[0])  # one that pandas cannot swap
        with warnings.catch_warnings(action="ignore"):
            form = guess_datetime_format(example, dayfirst=order) or "mixed"
            found = pd.to_datetime(texts, format=form, dayfirst=order, errors="coerce", utc=True)
        if "1111" not in shape:  # a year written 65 is 1965
            found = found.where(found.year < 2050, found - pd.DateOffset(years=100))
        dates[cells.shapes[shape]] = found.tz_localize(None).as_unit("us")
    return dates
