"""Find the table among a file's rows: it lies between titles, headers, totals and notes."""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import islice, zip_longest
from typing import Any

import numpy as np
import pandas as pd

from gdcore.engine.inputs import Array
from gdcore.tables.questions import Question
from gdcore.tables.reading import Options
from gdcore.tables.vocabulary.cells import GAP_IN_NUMBERS, spelled
from gdcore.tables.vocabulary.dates import DATE
from gdcore.tables.vocabulary.numbers import is_number

Sheet = tuple[list[str], pd.DataFrame]  # a header, and the rows below it by number
Suspects = tuple[float, list[int]]  # the evidence, and the rows by position
SUSPECT, CERTAIN = 1.5, 7  # evidence enough to ask, and to leave out unasked
PATIENCE = 20  # so many subtotals must make a sure case
HEAD_ROWS, LAST_ROWS, LONGEST_GROUP = 200, 8, 10_000
BLANKS = ["", "\u00a0", np.nan]
ROUNDING, NEAR_MEAN = 1e-3, 0.05  # as shares of a total, and of a standard deviation
NOTE = re.compile(r"[^\W\d]\W* |^\W\W+$")  # a phrase, or a line of dashes
SUMMARY = re.compile(r"(?i)((.{,20} |sub-?)?totals?|(?!above|below)\S+ (average|mean))\W*(\(.*\))?")
YEAR = re.compile(r"(19|20)\d\d([^\d.,].*)?")


def head_of(rows: Iterable[Iterable[object]], options: Options) -> list[list[str]]:
    head = islice(islice(rows, options.last_row), HEAD_ROWS + (options.header_row or 0))
    return [[spelled(cell) for cell in row] for row in head]


def is_word(cell: str) -> bool:
    return not (GAP_IN_NUMBERS.fullmatch(cell) or is_number(cell) or DATE.fullmatch(cell))


def find_header(rows: list[list[str]], options: Options) -> tuple[list[str], int]:
    """The header's cells (none if there is no header), and how many rows precede the data."""
    filled = [{i for i, cell in enumerate(row) if cell} for row in rows]
    if not any(filled):
        raise ValueError(f"The file is empty, or its table starts below row {HEAD_ROWS}.")
    if header_row := options.header_row:
        if not any(filled[header_row - 1 : header_row]):
            raise ValueError(f"header_row={header_row} is an empty row. Rows count from 1.")
        return rows[header_row - 1], header_row

    # The table's columns are those in regular use. Titles and notes reach few of them.
    uses = Counter(i for row in filled for i in row)
    regular = min(max(2, sum(map(bool, filled)) / 4), max(uses.values()))
    body = {i for i, count in uses.items() if count >= regular}
    labelled = body - {min(body)} or body  # pandas and R leave the row labels' column unnamed
    wide = max(2, len(body) / 2)
    spanning = (at for at, row in enumerate(filled) if labelled <= row or len(row & body) > wide)
    at = next(spanning, next(at for at, row in enumerate(filled) if row))
    if header_row == 0:
        return [], at
    # The names may have a blank among them. And a line such as "Author,Ana" can be as wide as they.
    above = next((i - 1 for i in range(at, len(rows)) if any(map(is_number, rows[i]))), 0)
    is_set_apart = len(body) == 2 and above > at and not filled[above - 1]
    is_passed = 0 <= above < at and _is_data(rows[at], rows[at + 1 :])
    if (is_set_apart or is_passed) and sum(map(is_word, rows[above])) >= max(2, len(body) / 2):
        at = above
    if _is_data(rows[at], rows[at + 1 :]):
        answers: dict[str, Any] = {"Data": {"header_row": 0}, "Names": {"header_row": at + 1}}
        if at and len(body) == 2:
            answers["One column, with decimal commas"] = {"sep": ";"}
        raise Question(f"Row {at + 1} starts {rows[at][0]!r}. Is it data, or names?", answers)
    return rows[at], at + 1


def _is_data(header: list[str], below: list[list[str]]) -> bool:
    columns = list(zip(header, zip_longest(*below, fillvalue=""), strict=False))
    for name, cells in columns:
        if is_word(name) and 2 * sum(map(is_number, cells)) > sum(map(bool, cells)):
            return False
    years = [n for n, cells in columns if YEAR.fullmatch(n) and not YEAR.fullmatch(cells[0])]
    if numbers := [name for name in header if is_number(name) and name not in years]:
        return len(numbers) < 3 or numbers != list(map(str, range(len(numbers))))  # pandas' names
    return not years and 2 * sum(bool(n) and n in cells for n, cells in columns) > len(columns)


def check_top(body: pd.DataFrame) -> None:
    """A second header has words where the rows below have numbers, or a few other words."""
    head = body.head(HEAD_ROWS).map(spelled)
    first, below, row = head.iloc[0], head.iloc[1:], int(head.index[0])
    words = {name: set(filter(is_word, below[name])) for name in head if is_word(first[name])}
    if any(map(is_number, first)) or any(first[name] in words[name] for name in words):
        return
    odd = sum(3 * len(words[name]) < below[name].ne("").sum() for name in words)
    if odd and odd + first.eq("").sum() > 1:
        answers = {"A header or note": {"first_row": row + 1}, "Data": {"first_row": row}}
        question = f"Row {row}, with {max(first, key=len)!r}, is unlike those below. What is it?"
        raise Question(question, answers | {"The column names": {"header_row": row}})


def extra_rows(body: pd.DataFrame, table: pd.DataFrame, known: list[int]) -> list[int]:
    """The `known` rows and more that are not data, or none. `table` is `body` once it is read."""
    numbers = table.select_dtypes("number").astype(float).where(np.isfinite)
    cells, places = numbers.fillna(0).to_numpy(), range(len(body))
    labels = body.iloc[:LONGEST_GROUP, :2].map(spelled).to_numpy()  # a name only raises a question
    named = [at for at, row in enumerate(labels) if any(map(SUMMARY.fullmatch, row))]
    found = [_notes(body), _last_row(body, numbers, known), (_evidence(cells[0], cells[1:]), [0])]
    found += [(_evidence(cells[at], cells[:at]), [at]) for at in places[-LAST_ROWS:]]
    found += [_subtotals(cells, places), _subtotals(cells[::-1], places[::-1]), (SUSPECT, named)]
    evidence, extra = max(found)
    rows = sorted(body.index[extra].tolist())
    if rows and evidence < CERTAIN:
        label = max(filter(None, map(spelled, body.loc[rows[0]])), key=is_word, default="")
        yes, no = {"skip_rows": sorted(known + rows)}, {"last_row": int(body.index[-1])}
        question = f"Row {rows[0]}, {label!r}, looks like a total or a note. Is it?"
        raise Question(question, {"Yes": yes, "No": no | {"skip_rows": known} if known else no})
    return sorted(known + rows) if evidence >= CERTAIN else []


def _evidence(row: Array, group: Array) -> float:
    """The more numbers add up to a row's, the less it can be chance. 1 + 2 = 3 says little."""
    is_sum = np.isclose(row, group.sum(axis=0), rtol=ROUNDING) & (row != 0)
    sums, terms = row[is_sum], group[:, is_sum]
    counts = np.count_nonzero(terms, axis=0)[(terms != sums).all(axis=0)]
    evidence = float(np.maximum(counts - 1.5, 0).sum())
    towers = (abs(sums) > 2.01 * abs(terms).max(axis=0, initial=0)).any()  # 1, 2, 4, 8 does not
    if 2 * len(sums) <= np.count_nonzero(row):  # the other columns may hold ratios
        return SUSPECT if evidence >= CERTAIN and towers else 0
    return evidence if towers or len(group) <= 3 else min(evidence, SUSPECT)


def _subtotals(cells: Array, places: range) -> Suspects:
    """Rows that each add up all those since the one before, or since the start."""
    rows: list[int] = []
    start, evidence = 0, {}  # by sum: doses of 1, 2, 3 over and over are a single coincidence
    while len(group := cells[start : start + LONGEST_GROUP]) > 1:
        is_sum = np.isclose(group[1:], group.cumsum(axis=0)[:-1], rtol=ROUNDING) & (group[1:] != 0)
        size = len(is_sum) - int(is_sum.sum(axis=1)[::-1].argmax())  # the last of the best
        sums = tuple(group[size, is_sum[size - 1]])
        evidence[sums] = _evidence(group[size], group[:size])
        adds_up = evidence[sums] or 0 < len(sums) == np.count_nonzero(group[size])
        if not adds_up or (len(rows) == PATIENCE and sum(evidence.values()) < CERTAIN):
            break
        rows.append(places[start + size])
        start += size + 1
    total = sum(evidence.values())
    reaches_the_end = start >= len(cells) - (len(rows) > 1)  # a grand total may follow
    return total if reaches_the_end else SUSPECT * (total > 2 * CERTAIN), rows


def _notes(body: pd.DataFrame) -> Suspects:
    """Last rows that hold just a phrase. Below an empty row, they are surely not data."""
    found: Suspects = 0, []
    for at in range(2, len(body))[: -LAST_ROWS - 1 : -1]:
        cells = list(filter(None, map(spelled, body.iloc[at])))
        if not (len(cells) == 1 < body.shape[1] and NOTE.search(cells[0])):
            break
        found = CERTAIN if body.index[at] - 1 not in body.index else SUSPECT, [at, *found[1]]
    return found


def _last_row(body: pd.DataFrame, numbers: pd.DataFrame, known: list[int]) -> Suspects:
    """One sign that it sums up the rest raises a question. Its means and another settle it."""
    *labels, label = map(spelled, body.iloc[-LONGEST_GROUP:, 0])
    is_named = label.lower() in ("sum", "average", "mean", "max", "min") and label not in labels
    is_odd = not is_number(label) and all(map(is_number, labels)) if label else all(labels)
    is_apart = bool(labels) and body.index[-1] - 1 not in body.index
    above = numbers.iloc[: -1 : 1 + len(body) // LONGEST_GROUP]
    distances = ((numbers.iloc[-1] - above.mean()).abs() / above.std()).dropna()
    near = distances[distances < NEAR_MEAN]
    has_means = 2 * len(near) > len(distances) and (is_odd or near.prod() < NEAR_MEAN**2)
    is_sure = has_means and (is_named or body.index[-1] - 1 in known)  # as it follows a total
    return CERTAIN if is_sure else SUSPECT * (has_means or is_named or (is_odd and is_apart)), [-1]
