"""What becomes of each column of a table: an input, the target, or nothing."""

import re
from typing import Any

import numpy as np
import pandas as pd

from gdcore.engine.inputs import Array
from gdcore.engine.wording import counted, figure
from gdcore.tables.preparation import split
from gdcore.tables.vocabulary import CODE, DATE, DURATION, NUMBER, TEXT, YES_NO, Reading, reading_of
from gdcore.tables.vocabulary.cells import spelled
from gdcore.tables.vocabulary.numbers import CLOCK

LARGEST = 1e100  # squares of larger numbers, and their sums, come close to overflowing
MOSTLY_DISTINCT = 0.6  # with more different values per row than this, a column names its rows
MANY_VALUES, FEWEST_ROWS = 30, 5
QUARTER_HOURS = 96  # in a day
MANY_GAPS, SHARE_OF_GAPS = 20, 0.05  # with this many, that a value is missing may itself tell
LABEL_KINDS = (TEXT, CODE)
OTHER, MISSING = "(other)", "(missing)"
CONSTANT = "it is empty, or the same in every training row that has it"
HOW_TO_KEEP = "(name it in keep=[…] to use it)"
NAME_OF_A_CODE = re.compile(  # customer_id, ZIP Code, Ticket no., PassengerId; not Week number
    r"(?i:(^|[\W_])(p?id|key|(zip|post|pin)?code|zip|fips)\.?$|^id[\W_]"
    r"|^(s|sl|sr|row|obs|seq|sequence|serial|roll|case|record|ticket|order|invoice|fl|flight"
    r"|account|customer|student|phone)[\W_]*(no|nr|num|number|#)\.?$)|[a-z]I[dD]$"
)
COUNTER = re.compile(r"(?i)(no|nr|number|.*#|index|idx|row(names)?|obs|serial|order|unnamed.*|)\.?")


class LeftOut(Exception):
    """A column is of no use, for this reason."""


class Numbers:
    """An input with the training mean in its gaps. The first `training` rows are for training."""

    def __init__(self, reading: Reading, column: pd.Series, training: int) -> None:
        numbers = as_numbers(reading, column)
        known = pd.Series(numbers[:training]).dropna()
        if not known.min() < known.max():
            raise LeftOut(CONSTANT)
        self.reading, self.mean, self.inputs = reading, known.mean(), [str(column.name)]
        unit = {DATE: ", as days since 1970", DURATION: ", in days"}.get(reading.kind, "")
        self.note = f"{reading.description}{unit}, standardised"
        if gaps := int(np.isnan(numbers).sum()):
            self.note += f"; {counted(gaps, 'gap')}{unreadable(column, numbers)}"
            self.note += f" filled with the training mean, {figure(self.mean)}"
        if training - len(known) >= max(MANY_GAPS, SHARE_OF_GAPS * training):
            self.inputs.append(f"{column.name}_{MISSING}")
            self.note += ", and marked by a 0/1 input"

    def __call__(self, column: pd.Series) -> tuple[Array, Any]:
        """The numbers, and which rows needed a stand-in."""
        numbers = as_numbers(self.reading, column)
        gaps = np.isnan(numbers)
        return np.column_stack([np.where(gaps, self.mean, numbers), gaps][: len(self.inputs)]), gaps


class Categories:
    """A 0/1 input for each of the `most` commonest values, bar the reference."""

    def __init__(self, reading: Reading, training: pd.Series, keep: bool, most: int) -> None:
        labels = reading.labels(training)
        counts = labels.value_counts().to_dict()
        if not keep and len(counts) > max(2, MOSTLY_DISTINCT * labels.count()):
            raise LeftOut(f"most rows have their own value, as names do {HOW_TO_KEEP}")
        self.note = f"{reading.description} with {counted(len(counts), 'value')}, one-hot encoded"
        if gaps := int(labels.isna().sum()):
            counts[MISSING] = counts.get(MISSING, 0) + gaps
            self.note += f", with gaps as {MISSING}"
        if len(counts) < 2:
            raise LeftOut(CONSTANT)
        values = sorted(counts, key=lambda value: (-counts[value], value))
        if len(values) > most:
            self.note += f"; the rarest {len(values) - most:,} grouped as {OTHER}"
        if len(values) > MANY_VALUES:  # the penalty pulls each towards the reference
            values = [OTHER, *values[:most]]
        self.note += f"; the reference is {values[0]}"
        self.places = dict.fromkeys(map(str.casefold, counts), 0)
        self.places |= {value.casefold(): place for place, value in enumerate(values)}
        self.reading, self.inputs = reading, [f"{training.name}_{value}" for value in values[1:]]

    def __call__(self, column: pd.Series) -> tuple[Any, Any]:
        """The 0/1 columns, and which rows have a new value. That counts as the reference."""
        labels = self.reading.labels(column).cat
        found = [self.places.get(label.casefold(), -1) for label in [*labels.categories, MISSING]]
        places = np.array(found)[labels.codes]
        return places[:, None] == 1 + np.arange(len(self.inputs)), places < 0


def reading_as(asked: dict[str, set[str]], table: pd.DataFrame, name: str) -> Reading:
    """Numbers may only name things: codes, a file's row numbers, or the slots of a timetable."""
    column = table[name]
    reading = Reading(TEXT) if name in asked["categories"] else reading_of(table, name)
    if reading.kind == NUMBER and name not in asked["keep"]:
        is_counter = COUNTER.fullmatch(name) and column.nunique() > MOSTLY_DISTINCT * len(column)
        is_index = name == "column 1" and np.median(np.diff(reading.numbers(column))) == 1
        if is_counter or is_index or NAME_OF_A_CODE.search(name.strip()):
            return reading if any(as_numbers(reading, column) % 1 > 0) else Reading(CODE)
    is_timetable = reading.kind == CLOCK and column.nunique() <= min(QUARTER_HOURS, len(column) / 5)
    return Reading(TEXT) if is_timetable and name not in asked["keep"] else reading


def as_numbers(reading: Reading, column: pd.Series) -> Array:
    """Floats, with NaN for whatever is missing, infinite or unreadable."""
    numbers = reading.numbers(column)
    numbers = np.where(np.isfinite(numbers), numbers, np.nan)
    largest = np.nanmax(np.abs(numbers), initial=0)
    if largest > LARGEST or 0 < largest < 1 / LARGEST:
        units = "larger" if largest > 1 else "smaller"
        raise ValueError(f"{column.name!r} has numbers such as {largest:g}. Use {units} units.")
    return numbers


def unreadable(column: pd.Series, numbers: Array) -> str:
    """A remark on the cells that hold something, and yet gave no number."""
    lost = Reading(TEXT).labels(column[np.isnan(numbers)]).dropna()
    return f" ({len(lost):,} unreadable, such as {lost.iloc[0][:30]!r})" if len(lost) else ""


def read_target(reading: Reading, column: pd.Series, positive: Any) -> tuple[Array, Any]:
    """The target as numbers; and for two classes, the labels that 0 and 1 stand for."""
    if reading.kind in LABEL_KINDS:
        values = reading.labels(column)
        found = labels = sorted(values.cat.categories, key=str.casefold)
        is_wanted = [label.casefold() == spelled(positive).casefold() for label in labels]
    else:
        values = pd.Series(as_numbers(reading, column))
        firsts = values.dropna().drop_duplicates().sort_values()
        if positive is None and len(firsts) != 2:
            return values.to_numpy(), None
        found, labels = firsts.tolist(), column[firsts.index].tolist()
        is_wanted = list(firsts == reading.numbers(pd.Series([positive]))[0])
        if reading.kind == YES_NO and reading != Reading(YES_NO):  # it has words of its own
            labels = [reading.words[int(truth)] for truth in found]
    if len(found) < 2:
        return np.where(values.isna(), np.nan, 0), None  # there is nothing to learn from these
    if len(found) > 2 if positive is None else not any(is_wanted):
        raise ValueError(
            f"One unit tells only two classes apart. Pass one value of {column.name!r} as "
            f"positive=…, to set it against the rest. It has {len(found):,}, such as {labels[:5]}."
        )
    at = 1 if positive is None else is_wanted.index(True)
    other = labels[1 - at] if len(labels) == 2 else f"not {labels[at]}"
    return np.where(values.isna(), np.nan, values == found[at]), (other, labels[at])


def deal(y: Array, name: str, classes: bool, test_size: float, seed: int) -> tuple[Any, Any]:
    """Split the rows that have a target. A side that lacks a class swaps a row with the other."""
    usable = np.flatnonzero(~np.isnan(y))
    if (count := len(usable)) < FEWEST_ROWS:
        raise ValueError(f"{name!r} has a value in {counted(count, 'row')}. Bring {FEWEST_ROWS}.")
    training, test = split(usable, test_size, seed)
    for label in (0, 1) if classes else ():
        for side, other, needed in ((training, test, 1), (test, training, 2)):
            spare = np.flatnonzero(y[other] == label)
            if label not in y[side] and len(spare) >= needed and len(side) > 1:
                side[0], other[spare[0]] = other[spare[0]], side[0]
    if np.ptp(y[training]) == 0:
        raise ValueError(f"{name!r} is the same in every training row: nothing to learn.")
    return training, test
