"""Put the rows of a file together as a DataFrame: name the columns, and read each one."""

import json
import reprlib
from dataclasses import asdict, replace
from typing import Any

import numpy as np
import pandas as pd

from gdcore.tables import vocabulary
from gdcore.tables.questions import Question
from gdcore.tables.reading import Options, layout
from gdcore.tables.vocabulary import CODE, DATE, NUMBER, TEXT, YES_NO, Reading, dates, numbers
from gdcore.tables.vocabulary.cells import Cells, spelled

FEW_STRAYS = 3  # more different words than this make a column one of labels, like ticket numbers


def table(header: list[str], rows: pd.DataFrame, options: Options) -> pd.DataFrame:
    rows = rows.loc[options.first_row : options.last_row]
    body = _named(header, rows.drop(options.skip_rows, errors="ignore"), options)
    if not options.first_row and options.header_row != 0:
        layout.check_top(body)
    columns = {name: Cells(body[name], options.missing) for name in body.select_dtypes(object)}
    readings = _readings(list(body), columns, options)
    result = body.reset_index(drop=True)
    for name, cells in columns.items():
        result[name] = _values(readings[name], cells)
    if not options.last_row and (extra := layout.extra_rows(body, result, [*options.skip_rows])):
        return table(header, rows, replace(options, skip_rows=extra))
    for name, cells in columns.items():
        _check_strays(readings[name], cells, body.index, options)
    result = result.dropna(how="all", ignore_index=True)
    for name, values in result.select_dtypes(float).items():  # a workbook cannot tell 4 from 4.0
        if ((values.abs() < vocabulary.EXACT) & (values == np.trunc(values))).all():
            result[name] = values.astype(np.int64)
    # As text, and only where there is something to say, since pandas copies these at every step.
    noted = {n: json.dumps(asdict(r)) for n, r in readings.items() if r != Reading(NUMBER)}
    skipped = reprlib.repr(options.skip_rows).strip("[]")
    left_out = [f"Totals or notes were left out, at row {skipped}."] if skipped else []
    result.attrs = {"readings": noted, "left_out": left_out}
    return result


def _named(header: list[str], body: pd.DataFrame, options: Options) -> pd.DataFrame:
    """The rows and columns that hold something, under their names."""
    given = dict(enumerate(header))
    body = body[[i for i, cells in body.items() if given.get(i) or any(map(spelled, cells))]]
    names = [given.get(i) or f"column {place}" for place, i in enumerate(body, 1)]
    idle = np.arange(len(body))  # rows that are empty, or repeat the header as joined files do
    repeats = given if any(map(layout.is_word, header)) else {}  # 0, 1, 2 may also be data
    for i, column in body.items():
        as_number = pd.to_numeric(blanks := [*layout.BLANKS, repeats.get(i, "")], errors="coerce")
        idle = idle[column.iloc[idle].isin(blanks if column.dtype == object else as_number)]
    body = body.drop(body.index[idle])
    if body.empty:
        raise ValueError(f"The file has no rows of data below {names[:5]}.")
    if options.names is not None and len(options.names) != len(names):
        raise ValueError(f"names must name {len(names)} columns; it has {len(options.names)}.")
    names = list(options.names or names)
    is_shared = pd.Index(names).duplicated(keep=False)
    names = [f"{name} ({at + 1})" if is_shared[at] else name for at, name in enumerate(names)]
    if unknown := [name for name in options.text if name not in names]:
        raise ValueError(f"text lists {unknown}, but the columns are {names[:50]}.")
    return body.set_axis(names, axis=1)


def _readings(names: list[Any], written: dict[Any, Cells], options: Options) -> dict[Any, Reading]:
    """A column that reads two ways follows the rest of the file, if that agrees with itself."""
    judged = {name: cells for name, cells in written.items() if name not in options.text}
    mark = options.decimal or numbers.file_mark(judged.values())
    orders = set(map(dates.proved_order, judged.values())) - {None}
    order = orders.pop() if len(orders) == 1 and options.day_first is None else options.day_first
    has_commas = options.sep == ";" or "," in map(numbers.proved_mark, judged.values())
    doubted = ".," if has_commas else ","  # the marks that leave 1,234 or 1.234 in doubt
    found = {n: vocabulary.recognise_cells(c, mark, order, doubted) for n, c in judged.items()}
    found |= dict.fromkeys(options.text, Reading(CODE))
    return {name: found.get(name, Reading(NUMBER, mark or ".")) for name in names}


def _values(reading: Reading, cells: Cells) -> Any:
    kind = TEXT if reading.strays else reading.kind  # no word is lost; `prepare` makes them gaps
    if kind == DATE:
        return dates.read(cells, bool(reading.day_first))[cells.codes]
    if kind in (NUMBER, YES_NO):
        return pd.Series(reading.read(cells), dtype=float if kind == NUMBER else "boolean")
    texts = cells.texts if kind == CODE else cells.as_text()
    return pd.Series(np.where(texts == "", np.nan, texts).tolist()).array.take(cells.codes)


def _check_strays(reading: Reading, cells: Cells, rows: pd.Index, options: Options) -> None:
    if not (strays := reading.strays):
        return
    at = rows[pd.Index(cells.texts, object).isin(strays)[cells.codes]]
    are_few = len(strays) <= FEW_STRAYS and len(at) <= max(2, len(rows) / 20)
    if are_few or (reading.kind == NUMBER and any(map(numbers.is_number, strays))):
        question = f"Column {cells.name!r} has {strays[0]!r} in row {at[0]}, unlike the rest. Why?"
        listed = reprlib.repr([*strays]).strip("[]")
        answers: dict[str, Any] = {
            f"A gap is written {listed}": {"missing": [*options.missing, *strays]},
            "The whole column is text": {"text": [*options.text, cells.name]},
            f"Row {at[0]} is not data": {"skip_rows": [*options.skip_rows, int(at[0])]},
        }
        raise Question(question, answers)
