"""How a column reads. `read_table`, `prepare` and `predict` all ask here, so they agree."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from gdcore.engine.inputs import Array
from gdcore.tables.vocabulary import dates, numbers
from gdcore.tables.vocabulary.cells import NO, YES, Cells

NUMBER, DATE, DURATION = "a number", "a date", "a length of time"
YES_NO, CODE, TEXT = "yes or no", "a code", "text"
KINDS = {"i": NUMBER, "u": NUMBER, "f": NUMBER, "b": YES_NO, "M": DATE, "m": DURATION}  # by dtype
TRUTHS = dict.fromkeys([*YES, "1"], 1.0) | dict.fromkeys([*NO, "0"], 0.0)
FEW_VALUES = 10  # more different numbers than this are measurements
MOSTLY = 0.8  # the share of a column of measurements that must be readable
EPOCH, DAY = np.datetime64(0, "us"), np.timedelta64(1, "D")
EXACT = 2**53  # from here on, a float drops the last digits of a whole number


@dataclass(frozen=True)
class Reading:
    """How one column reads. Its methods read any further cells in the same way."""

    kind: str
    decimal: str = "."
    unit: str = ""
    day_first: bool | None = None
    words: Sequence[str] = ("False", "True")  # the column's own no and yes
    strays: Sequence[str] = ()  # words in a column that is mostly numbers or dates

    @property
    def description(self) -> str:
        if self.kind == YES_NO:
            return f"yes or no ({self.words[1]} or {self.words[0]})"
        if self.kind == DATE and self.day_first is not None:
            return f"a date, {'day' if self.day_first else 'month'} first"
        if self.unit == "%":
            return "a percentage (40% is 0.4)"
        unit = f" in {self.unit}" if self.unit else ""
        return self.kind + unit + (", with a decimal comma" if self.decimal == "," else "")

    def numbers(self, column: pd.Series) -> Array:
        """Floats, or NaN for a gap or a stray. Yes is 1; times are in days, dates since 1970."""
        if column.dtype.kind in "biuf" and self.kind in (NUMBER, YES_NO):
            return np.asarray(column.to_numpy(float, na_value=np.nan))
        if column.dtype.kind == "M" and self.kind == DATE:
            return np.asarray((pd.to_datetime(column, utc=True).to_numpy("M8[us]") - EPOCH) / DAY)
        return self.read(Cells(column))

    def read(self, cells: Cells) -> Array:
        if self.kind == DATE:
            found = (dates.read(cells, bool(self.day_first)) - EPOCH) / DAY
        elif self.kind == DURATION:
            found = pd.to_timedelta(cells.texts, errors="coerce").to_numpy() / DAY
        elif self.kind in numbers.COMPOUNDS:
            found = np.array([numbers.compound(text, self.kind) for text in cells.texts])
        elif self.kind == YES_NO:
            found = np.array([TRUTHS.get(text.lower(), np.nan) for text in cells.texts])
        else:
            found = numbers.read(cells, self.decimal, self.unit)
        return np.asarray(found[cells.codes])

    def labels(self, column: pd.Series) -> pd.Series:
        """Categories, with spellings that differ only in case merged into the commonest."""
        cells = Cells(column)
        rows = pd.Series(cells.as_text()[cells.codes], column.index, object, column.name)
        usual: dict[str, str] = {}
        counted = rows.value_counts().index.drop("", errors="ignore")
        merged = {text: usual.setdefault(text.casefold(), text) for text in counted}
        return rows.map(merged).astype(pd.CategoricalDtype(pd.Index([*usual.values()], object)))


def reading_of(table: pd.DataFrame, name: object) -> Reading:
    """How a column reads, with the unit and the words that its file had, if it came from one."""
    column = table[name]
    noted = Reading(**json.loads(table.attrs.get("readings", {}).get(name, '{"kind": ""}')))
    if column.dtype.kind == "O" and (noted.kind == CODE or noted.strays):
        return noted
    kind = TEXT if column.dtype == "category" else KINDS.get(column.dtype.kind)
    reading = Reading(kind) if kind else recognise_cells(Cells(column), None, None, "")
    return noted if noted.kind == reading.kind else reading


def recognise_cells(cells: Cells, mark: str | None, order: bool | None, doubted: str) -> Reading:
    """The file's decimal `mark` and date `order` settle what the cells themselves do not."""
    if words := cells.yes_and_no():
        return Reading(YES_NO, words=words)
    if cells.mostly(numbers.is_number):
        if _are_codes(cells):
            return Reading(CODE)
        unit, mark = numbers.shared_unit(cells), numbers.proved_mark(cells) or mark
        read = cells.having(numbers.fitting(cells, mark or ".", unit))
        reading = _with_strays(Reading(NUMBER, mark or ".", unit), cells, read)
        if not mark and reading.kind == NUMBER:
            numbers.check_mark(cells, unit, doubted)
        return reading
    if cells.mostly(dates.DATE.fullmatch) and not dates.lack_years(cells):
        if (proved := dates.proved_order(cells)) is None and order is None:
            dates.check_order(cells)
        order = order if proved is None else proved
        read = ~np.isnat(dates.read(cells, bool(order)))
        return _with_strays(Reading(DATE, day_first=order), cells, read)
    for kind in numbers.COMPOUNDS:
        sampled = np.array([numbers.compound(text, kind) for text in cells.sample])
        if 2 * np.isfinite(sampled).sum() > len(sampled):
            early, late, last = np.nanquantile(sampled, [0.1, 0.9, 1])
            if kind != numbers.NIGHT or (-6 <= early < 0 <= last < 12 and late < 6):  # bedtimes
                read = np.isfinite([numbers.compound(text, kind) for text in cells.texts])
                return _with_strays(Reading(kind), cells, read)
    return Reading(TEXT)


def _are_codes(cells: Cells) -> bool:
    """01234 is a code, but 01 to 12 are months. Rounding would merge very long identifiers."""
    whole = [shape for shape in cells.shapes if shape.isdecimal()]
    long = cells.texts[cells.having([shape for shape in whole if len(shape) > 15])]
    padded = any(shape[0] == "0" and len(shape) > 2 for shape in whole)
    has_decimals = any("." in shape or "," in shape for shape in cells.shapes)
    return (padded and not has_decimals) or any(float(text) >= EXACT for text in long)


def _with_strays(reading: Reading, cells: Cells, read: np.ndarray) -> Reading:
    """A few words among measurements are gaps. Among 1, 2 and 3, "4+" is one more category."""
    given = cells.having(cells.shapes)
    strays = tuple(dict.fromkeys(cells.texts[given & ~read]))
    share = read[cells.codes].sum() / given[cells.codes].sum()
    if not strays or (share >= MOSTLY and read.sum() > max(FEW_VALUES, 2 * len(strays))):
        return replace(reading, strays=strays)
    return Reading(TEXT, strays=strays if share >= 1 / 2 else ())
