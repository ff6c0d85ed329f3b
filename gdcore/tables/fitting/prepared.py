"""Turn a table into numbers that are ready for training, with a report of what was done."""

from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd
from pandas.api.types import is_list_like

from gdcore.calculus.surface import lowest_point
from gdcore.models import Adaline, Model, SigmoidUnit
from gdcore.tables.fitting import columns
from gdcore.tables.fitting.columns import HOW_TO_KEEP, MANY_VALUES, Categories, LeftOut, Numbers
from gdcore.tables.preparation import Standardizer
from gdcore.tables.vocabulary import reading_of

MOST_INPUTS, MOST_NUMBERS = 1_000, 250_000_000
SPARE_INPUTS, SPARE_NUMBERS = 400, 20_000_000  # shared by the columns that have many values
SAMPLE = 10_000  # rows enough for any choice
FEW_VALUES = 3


class Prepared:
    """Training rows (`X`, `y`), held-out rows (`X_test`, `y_test`), and the `model` that suits.

    `notes` says what was done with each column. For two classes, `labels` names 0 and 1.
    """

    def __init__(self, table: Any, target: str, positive: Any, lists: Any, *split: Any) -> None:
        table = checked_table(table)
        self._not_data = table.attrs.get("left_out", [])
        self.target = target = column_name(table, target)
        lists = {wish: each if is_list_like(each) else [each] for wish, each in lists.items()}
        asked = {wish: {column_name(table, name) for name in lists[wish]} for wish in lists}
        self._reading, column = reading_of(table, target), table.pop(target)
        y, self.labels = columns.read_target(self._reading, column, positive)
        self.model: Model = SigmoidUnit() if self.labels else Adaline()
        self.rows_left_out = lost = int(np.isnan(y).sum())
        cause = f"because {target} is missing{columns.unreadable(column, y)}"
        self._lost = f", {lost:,} left out {cause}" if lost else ""
        training, test = columns.deal(y, target, bool(self.labels), *split)
        self.y, self.y_test = (pd.Series(y[rows], rows, name=target) for rows in (training, test))

        self.notes = dict.fromkeys(table, "left out, as you asked")
        self._plan(table.drop(columns=list(asked["drop"])), training, test, asked)
        self.sources: dict[str, str] = {}  # the column that each input comes from
        for name, label in ((n, label) for n, plan in self._plans.items() for label in plan.inputs):
            while label == "bias" or label in self.sources:  # each weight needs its own name
                label += "'"
            self.sources[label] = name
        _check_size(len(training) + len(test), len(self.sources), "Encoded, table makes")
        encoded, _ = self._encode(table.take(training))
        self.standardize = Standardizer(encoded)
        # Scaling up a rare value's few 1s would let its weight slip past the penalty.
        widths = np.array([len(plan.inputs) for plan in self._plans.values()])
        self.standardize.deviation[np.repeat(widths >= FEW_VALUES, widths)] = 1
        self.X = pd.DataFrame(self.standardize(encoded), training, [*self.sources], copy=False)
        self.X_test, _ = self.transform(table.take(test))

    def transform(self, rows: pd.DataFrame) -> tuple[pd.DataFrame, pd.DataFrame]:
        """New rows as the model needs them, and which of their cells needed a stand-in."""
        rows = rows.set_axis([str(name) for name in rows.columns], axis=1)
        if missing := [name for name in self._plans if name not in rows.columns]:
            raise ValueError(f"The rows lack these columns: {missing}. Use None for a gap.")
        encoded, stand_ins = self._encode(checked_table(rows[list(self._plans)]))
        scaled = self.standardize(encoded) if len(encoded) else encoded
        return pd.DataFrame(scaled, rows.index, [*self.sources], copy=False), stand_ins

    def __repr__(self) -> str:
        task = self._reading.description
        if self.labels:
            task = f"{self.labels[1]} (1) or {self.labels[0]} (0)"
        rows = f"{len(self.y):,} for training, {len(self.y_test):,} held out{self._lost}"
        if self.labels and self.y_test.nunique() == 1:
            rows += "; the held-out rows are all of one class, so their score says little"
        width = min(30, max(map(len, self.notes)))
        lines = (f"  {name:{width}}  {note}" for name, note in self.notes.items())
        heading = [f"Target: {self.target}, {task}", f"Rows: {rows}", *self._not_data]
        return "\n".join([*heading, *lines])

    def _plan(self, table: pd.DataFrame, training: Any, test: Any, asked: dict[str, Any]) -> None:
        readings = {name: columns.reading_as(asked, table, name) for name in table}
        texts = [name for name in table if readings[name].kind in columns.LABEL_KINDS]
        sharing = sum(table[texts].head(SAMPLE).astype(str).nunique() > MANY_VALUES) or 1
        room = max(MANY_VALUES, min(SPARE_INPUTS, SPARE_NUMBERS // len(table)) // sharing)
        kept = asked["keep"] | asked["categories"]
        self._plans: dict[str, Numbers | Categories] = {}
        for name in sorted(table, key=texts.__contains__):  # numbers first
            reading, column = readings[name], table[name].take(np.append(training, test))
            try:
                if name in texts:
                    plan: Any = Categories(reading, column.head(len(training)), name in kept, room)
                else:
                    plan = Numbers(reading, column, len(training))
                self._plans[name], self.notes[name] = plan, plan.note
            except LeftOut as reason:
                self.notes[name] = f"left out: {reason}"
        if not self._plans:
            reasons = "".join(f"\n  {name}: {note}" for name, note in self.notes.items())
            raise ValueError(f"No column is left to predict {self.target!r} from.{reasons}")
        many = {name for name, plan in self._plans.items() if len(plan.inputs) >= MANY_VALUES}
        if many - kept and len(many) < len(self._plans):
            self._leave_out_noise(table.take(training[:SAMPLE]), many - kept)

    def _leave_out_noise(self, rows: pd.DataFrame, doubted: set[str]) -> None:
        """Many values can fit any noise. They must explain what the other columns get wrong."""
        inputs = {name: plan(rows[name])[0] for name, plan in self._plans.items()}
        others = np.column_stack([inputs[name] for name in inputs if name not in doubted])
        X, y = Standardizer(others)(others), self.y.to_numpy()[: len(rows)]
        errors = y - self.model.predict(lowest_point(self.model.with_penalty(1 / len(y)), X, y), X)
        for name in doubted:
            shared, by_chance = (errors @ inputs[name]) ** 2, errors**2 @ inputs[name]  # per value
            if shared.sum() < by_chance.sum() + np.linalg.norm(by_chance):
                del self._plans[name]
                self.notes[name] = f"left out: its values tell no more than chance {HOW_TO_KEEP}"

    def _encode(self, rows: pd.DataFrame) -> tuple[Any, pd.DataFrame]:
        values, stand_ins = zip(*(p(rows[name]) for name, p in self._plans.items()), strict=True)
        encoded = np.column_stack(values).astype(float, copy=False)
        return encoded, pd.DataFrame(np.column_stack(stand_ins), columns=list(self._plans))


def checked_table(table: Any) -> pd.DataFrame:
    """The table with text for its columns' names, and its rows numbered from 0."""
    if not isinstance(table, pd.DataFrame):
        raise TypeError('table must be a DataFrame, such as read_table("my.csv") returns.')
    _check_size(len(table), table.shape[1] - 1, "table has")
    table = table.reset_index(drop=True).set_axis([str(name) for name in table.columns], axis=1)
    if repeated := list(table.columns[table.columns.duplicated()]):
        raise ValueError(f"More than one column is called {repeated[0]!r}. Rename one.")
    return table


def column_name(table: pd.DataFrame, name: Any) -> str:
    names = list(table.columns)
    if str(name) in names:
        return str(name)
    if is_list_like(name):
        raise TypeError(f"Give the name of one column, in quotes: one of {names[:20]}.")
    folded = {each.casefold(): each for each in names}
    nearest = [folded[each] for each in get_close_matches(str(name).casefold(), folded)]
    raise ValueError(f"table has no column {name!r}. Did you mean one of {nearest or names[:20]}?")


def _check_size(rows: int, width: int, lead: str) -> None:
    if width > MOST_INPUTS or width * rows > MOST_NUMBERS:
        raise ValueError(
            f"{lead} {width:,} inputs for {rows:,} rows. The limits are {MOST_INPUTS:,} "
            f"inputs and {MOST_NUMBERS:,} numbers. Drop some columns, or sample the rows."
        )
