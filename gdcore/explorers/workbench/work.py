"""What the reader has chosen so far, and the table, data and model that follow from it."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd

from gdcore.tables.fitting import fit, prepare
from gdcore.tables.fitting.fitted import Fitted
from gdcore.tables.fitting.prepared import Prepared, checked_table
from gdcore.tables.questions import Question
from gdcore.tables.reading import read_table
from gdcore.tables.vocabulary import CODE, TEXT, YES_NO, Reading, reading_of

MOST_CLASSES = 100  # offered as the positive one; the commonest
USES = {"automatic": "", "a category": "categories", "left out": "drop", "always used": "keep"}


@dataclass
class Work:
    """The work on one file. Another file starts afresh."""

    name: str
    source: Any = None
    answers: list[tuple[Question, str | None]] = field(default_factory=list)
    table: pd.DataFrame | None = None
    readings: dict[str, Reading] = field(default_factory=dict)
    target: str | None = None
    classes: list[Any] = field(default_factory=list)  # if one of them must be chosen
    positive: Any = None
    uses: dict[str, str] = field(default_factory=dict)
    data: Prepared | None = None
    model: Fitted | None = None
    row: dict[str, str] = field(default_factory=dict)  # as typed, to predict for

    def read(self) -> None:
        """Read the file with the answers so far. It may raise one more question."""
        self.table = self.target = self.data = self.model = None
        arguments: dict[str, Any] = {}
        for question, label in self.answers:
            arguments |= question.answers[str(label)]
        try:
            self.take(read_table(self.source, **arguments))
        except Question as question:
            self.answers.append((question, None))

    def answer(self, number: int, choice: int) -> None:
        """Later questions may have come from the old answer, so they are asked anew."""
        question, _ = self.answers[number]
        self.answers[number:] = [(question, list(question.answers)[choice])]
        self.read()

    def take(self, table: Any) -> None:
        self._named = checked_table(table)
        self.readings = {name: _reading(self._named, name) for name in self._named}
        self.table, self.uses, self.row = table, {}, {}

    def column(self, name: str) -> pd.Series:
        return self._named[name]

    def values(self, name: str) -> list[str]:
        """A column's commonest values, in the file's own words."""
        if self.readings[name].kind == YES_NO:
            return sorted(self.readings[name].words, key=str.casefold)
        counts = Reading(TEXT).labels(self.column(name)).value_counts()
        return sorted(counts.index[:MOST_CLASSES], key=str.casefold)

    def is_category(self, name: str) -> bool:
        is_encoded = self.data is not None and "one-hot" in self.data.notes[name]
        return is_encoded or self.readings[name].kind == YES_NO

    def span_left(self, name: str) -> tuple[str, str] | None:
        """The column's least and greatest cells, if the new row's is not between them."""
        if self.is_category(name):
            return None
        numbers = self.readings[name].numbers(self.column(name))
        [typed] = self.readings[name].numbers(pd.Series([self.row[name]]))
        least, greatest = int(np.nanargmin(numbers)), int(np.nanargmax(numbers))
        is_on_show = self.row[name] in (span := (self.cell(name, least), self.cell(name, greatest)))
        is_outside = typed < numbers[least] or typed > numbers[greatest]
        return span if is_outside and not is_on_show else None  # a cell on show may be rounded

    def aim_at(self, target: str, positive: Any = None) -> None:
        if target != self.target:  # other rows will be held out
            self.row = {}
        self.target, self.positive, self.data, self.model = target, positive, None, None
        is_text = self.readings[target].kind in (TEXT, CODE)
        has_classes = is_text or positive is not None or self.uses.get(target) == "a category"
        self.classes = self.values(target) if has_classes else []
        if positive is not None or len(self.classes) <= 2:
            self.train()

    def train(self) -> None:
        assert self.target is not None
        wishes: dict[str, Any] = {wish: [] for wish in USES.values() if wish}
        for name, use in self.uses.items():
            if USES[use] and name != self.target:
                wishes[USES[use]].append(name)
        data = prepare(self.table, self.target, positive=self.positive, **wishes)
        self.data, self.model = data, fit(data)
        example = data.y_test.index[0]
        self.row = {name: self.row.get(name, self.cell(name, example)) for name in self.inputs()}

    def inputs(self) -> list[str]:
        notes = self.data.notes if self.data else {}
        return [name for name, note in notes.items() if not note.startswith("left out")]

    def cell(self, name: str, row: int) -> str:
        """A cell as a person would type it."""
        value, reading = self.column(name).iloc[row], self.readings[name]
        if pd.isna(value):
            return ""
        if reading.kind == YES_NO and not isinstance(value, str):
            return reading.words[int(value)]
        if isinstance(value, pd.Timestamp):
            return str(value).removesuffix(" 00:00:00")
        if isinstance(value, float) and reading.unit == "%":
            return f"{100 * value:.12g}%".replace(".", reading.decimal)
        if isinstance(value, float):
            return f"{value:.12g}".replace(".", reading.decimal)
        return str(value)


def _reading(table: pd.DataFrame, name: str) -> Reading:
    """A table that was made in code has no file to read again. `prepare` reports its questions."""
    try:
        return reading_of(table, name)
    except Question:
        return Reading(TEXT)
