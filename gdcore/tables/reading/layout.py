"""Find the table among a file's rows: it lies between titles, headers, totals and notes."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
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
Suspects = tuple[list[int], float]  # rows by number, and how often data would look like them
HEAD_ROWS = 200
LAST_ROWS, LONGEST_GROUP = 8, 10_000
# How unlikely a row must be, as data, to be asked about, and to be left out unasked.
SUSPECT, CERTAIN = 8e-3, 1e-7
COUNTING = 0.03  # how often a few rows add up for no reason, as 10, 20, 30 do
NOTE = re.compile(r"[^\W\d]\W* |^\W\W+$")  # a phrase, or a line of dashes
YEAR = re.compile(r"(19|20)\d\d([^\d.,].*)?")
LABEL = re.compile(r"(grand |sub-?)?(totals?|sum|average|mean)\W*(\(.*\))?", re.I)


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
    # Lines such as "Author,Ana" are as wide as a table of two columns. A gap sets them apart.
    last = next((i - 1 for i in range(at, len(rows)) if any(map(is_number, rows[i]))), 0)
    if len(body) == 2 and last > at and not filled[last - 1] and sum(map(is_word, rows[last])) == 2:
        at = last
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
    numbers = table.select_dtypes("number").to_numpy(float)
    downwards, upwards = (body, numbers), (body[::-1], numbers[::-1])
    found = [_subtotals(*downwards), *_endings(*downwards, LAST_ROWS)]
    found += [_subtotals(*upwards), *_endings(*upwards, 1)]
    rows, chance = min(found, key=lambda suspects: suspects[1])
    if CERTAIN < chance <= SUSPECT:
        label = next(filter(None, map(spelled, body.loc[min(rows)])), "")
        yes, no = {"skip_rows": sorted(known + rows)}, {"last_row": int(body.index[-1])}
        question = f"Row {min(rows)}, {label!r}, looks like a total or a note. Is it?"
        raise Question(question, {"Yes": yes, "No": no | {"skip_rows": known} if known else no})
    return sorted(known + rows) if chance <= CERTAIN else []


def _endings(body: pd.DataFrame, numbers: Array, most: int) -> Iterator[Suspects]:
    """The last few rows, if each is a note or sums up all the rows above them."""
    cells = [list(filter(None, map(spelled, row))) for row in body.tail(most).to_numpy()]
    notes = [len(row) == 1 < body.shape[1] and bool(NOTE.search(row[0])) for row in cells]
    for count in range(min(most, len(body) - 2), 0, -1):
        above, *rows = body.index[-count - 1 :].tolist()
        chances = (_chance(body, numbers, k, slice(-count)) for k in range(-count, 0))
        if all(notes[-count:]):
            yield rows, CERTAIN if rows[0] > above + 1 else SUSPECT
        elif (chance := next(chances)) <= SUSPECT:
            closes = all(notes[k] or p <= SUSPECT for k, p in enumerate(chances, 1 - count))
            yield rows, chance if closes else 1


def _subtotals(body: pd.DataFrame, numbers: Array) -> Suspects:
    """Rows that each add up all those since the one before, or since the start."""
    rows: list[int] = []
    chance, start = 1.0, 0
    while len(group := numbers[start : start + LONGEST_GROUP]) > 1:
        group = np.where(np.isfinite(group), group, 0)
        is_sum = np.isclose(group[1:], group.cumsum(axis=0)[:-1], rtol=1e-3) & (group[1:] != 0)
        share = is_sum.sum(axis=1) / np.count_nonzero(group[1:], axis=1).clip(1)
        size = len(share) - int(share[::-1].argmax())
        link = size * _chance(body, numbers, start + size, slice(start, start + size))
        if not share.any() or (link >= 1 and not (rows and share.max() == 1)):
            break
        chance *= link if size > 3 else max(link, COUNTING)
        rows.append(int(body.index[start + size]))
        start += size + 1
    return rows, chance


def _chance(body: pd.DataFrame, numbers: Array, at: int, group: slice) -> float:
    """Roughly how often data would look as much like a summary of `group` as row `at` does."""
    given = [cells for cells in numbers.T if np.isfinite(cells[at]) and (cells[at] or cells.any())]
    matches = [p for column in given if (p := _match(column[at], column[group])) < 1]
    chance = float(np.prod(matches))
    if 2 * len(matches) < len(given):
        chance = SUSPECT if min(matches, default=1) <= CERTAIN else 1  # a sum among ratios: ask
    label, *labels = map(spelled, [body.iat[at, 0], *body.iloc[group, 0].iloc[:HEAD_ROWS]])
    if LABEL.fullmatch(label) and label not in labels:
        return min(chance, CERTAIN if matches else SUSPECT)
    is_odd = not any(map(is_word, labels)) if is_word(label) else not label and all(labels)
    if not is_odd:  # a number may start a series such as 8, 4, 2, 1, …
        return max(chance, SUSPECT) if is_number(label) else chance
    is_set_apart = at < 0 and body.index[at] > body.index[at - 1] + 1
    return min(chance / 100, SUSPECT if is_set_apart else 1)


def _match(value: float, column: Array) -> float:
    """The chance of coming this close to the column's sum or mean; 1 if it is not close."""
    column = column[np.isfinite(column)]
    if (terms := np.count_nonzero(column != 0)) < 2:
        return 1
    total = column.sum()
    from_mean = abs(value - total / len(column))
    decimals = len(np.format_float_positional(value, 9, fractional=False).partition(".")[2])
    step = 10.0**-decimals
    is_sum = abs(value - total) <= step * (0.5 if decimals == 0 else terms**0.5)
    if not is_sum and from_mean > 0.5001 * step:
        return 1
    spread = max(column.std(), from_mean)
    chance = min(1, 4 * max(step / (spread or step), np.mean(column == value)))
    towers = is_sum and abs(value) > abs(column).max()
    return float(chance * 0.1 ** (terms - 1) if towers else chance)
