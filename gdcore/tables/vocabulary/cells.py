"""A column's cells as text, and the words for gaps and for yes and no."""

import re
from collections.abc import Callable, Collection
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import infer_dtype

SPREADSHEET_ERROR = r"#[¡¿]?[^\W\d][\w/ ]*[!?]|#(n/?[abdv]|n\.a\.|н/д|yok|bezug|getting_data|##+)"
GAP = re.compile(rf"|na|n/a|n\.a\.|<na>|nan|null|\?|err:\d+|{SPREADSHEET_ERROR}", re.I)
# Among words these may be answers: a garage of "None", a charge of "-".
GAP_IN_NUMBERS = re.compile(rf"{GAP.pattern}|none|nil|missing|nat|[-–—.]+", re.I)
# Excel translates TRUE and FALSE when it saves a CSV file.
YES = {"yes", "true", "wahr", "vrai", "verdadero", "y", "t"}
NO = {"no", "false", "falsch", "faux", "falso", "n", "f"}
SAMPLE = 2000
ONES = str.maketrans("023456789\1", "1111111110")


def spelled(cell: Any) -> str:
    """A cell as text. One gap turns a column's 2 into 2.0, and both are the same label."""
    is_whole = isinstance(cell, float | np.floating) and float(cell).is_integer()
    return "" if pd.isna(cell) is True else str(int(cell) if is_whole else cell).strip()


class Cells:
    """A column's spellings (`texts`), and each row's place among them (`codes`)."""

    def __init__(self, column: pd.Series, missing: Collection[str] = ()) -> None:
        self.name, values = column.name, column.to_numpy(object)
        is_text = infer_dtype(values, skipna=False) == "string"
        if not is_text:
            values = np.where(pd.isna(values), "", values)
            values[:] = [cell if isinstance(cell, str | float) else str(cell) for cell in values]
        self.codes, values = pd.factorize(values)
        self.texts = np.fromiter(map(str.strip if is_text else spelled, values), object)
        self.texts[pd.Index(self.texts, object).isin(missing)] = ""
        # True numbers among text, as in a workbook, have no decimal mark to doubt.
        self.stored = [] if is_text else [at for at, v in enumerate(values) if isinstance(v, float)]

    @cached_property
    def shapes(self) -> dict[Any, Any]:
        """Each shape's places among the texts. Digits become 1s, bar a leading 0, so few differ."""
        joined = "\0\2".join(["", *self.texts]).replace("\0020", "\2\1").replace("\2-0", "\2-\1")
        shapes = pd.Series(joined.translate(ONES).split("\0\2")[1:], dtype=object)
        shapes.iloc[[at for at in self.stored if self.texts[at]]] = "0"
        places = shapes.groupby(shapes, sort=False).indices
        return {s: at for s, at in places.items() if not GAP_IN_NUMBERS.fullmatch(str(s))}

    def having(self, shapes: Collection[str]) -> NDArray[np.bool_]:
        """Which of the texts have one of these shapes."""
        chosen = np.zeros(len(self.texts), bool)
        for shape in shapes:
            chosen[self.shapes[shape]] = True
        return chosen

    @cached_property
    def sample(self) -> list[str]:
        """Some cells that hold something: enough to tell that a column is one of words."""
        texts = self.texts[self.codes[:: 1 + len(self.codes) // SAMPLE]]
        given = [text for text in texts if not GAP_IN_NUMBERS.fullmatch(text)]
        return given or self.texts[self.having(self.shapes)][:SAMPLE].tolist()

    def mostly(self, test: Callable[[str], object]) -> bool:
        return 2 * sum(bool(test(text)) for text in self.sample) > len(self.sample)

    def as_text(self) -> NDArray[Any]:
        """The texts, with "" for gaps. NA is a place beside EU, and Na an element beside Cl."""
        codes = [text for text in self.sample if re.fullmatch("(?!OK|N[Oo])[A-Z][A-Za-z]", text)]
        kept = {"NA" if code.isupper() else "Na" for code in codes}
        gaps = set(filter(GAP.fullmatch, self.texts.tolist())) - kept
        return np.where(pd.Index(self.texts, object).isin(gaps), "", self.texts)

    def yes_and_no(self) -> tuple[str, str] | None:
        """The column's words for no and yes. A lone F may be female, and a lone N north."""
        if not self.mostly(lambda text: text.lower() in YES or text.lower() in NO):
            return None
        words = dict.fromkeys(self.texts[self.having(self.shapes)])
        no, yes = ([word for word in words if word.lower() in side] for side in (NO, YES))
        letters = {word.lower() for word in words if len(word) == 1}
        paired = yes and no and (letters <= {"y", "n"} or letters <= {"t", "f"})
        if len(yes) + len(no) < len(words) or (letters and not paired):
            return None
        return [*no, "False"][0], [*yes, "True"][0]
