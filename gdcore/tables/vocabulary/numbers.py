"""How people write numbers: decimal and thousands marks, signs, brackets and units."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from fractions import Fraction
from functools import lru_cache

import numpy as np

from gdcore.engine.inputs import Array
from gdcore.tables.questions import Question
from gdcore.tables.vocabulary.cells import Cells

SPACERS = " \u00a0\u202f\u2009'’"
CURRENCY = r"[A-Z]{0,2}[$£€¥₹₩₽₺₪₦₱฿]|(?:USD|EUR|GBP|CHF|INR|JPY|CAD|AUD|Rs\.?|kr\.?)"
SCALES = {"k": 10**3, "m": 10**6, "million": 10**6, "b": 10**9, "bn": 10**9, "billion": 10**9}
SURE_SCALE = r"[kKM]| [mb]illion|(?<=\.\d)B|(?<=\.\d\d)B"  # 5m is a length, and 2B a flat
# One letter with no space before it is more often a label, as in seat 12A, than a unit.
WORD = r"(?!(?i:st|nd|rd|th|am|pm)\b)(?:[^\W\d_]{2}|[gmL]\b)[^\d()+]{0,10}"
UNIT = rf"\s*(?:{CURRENCY}|[%+]|°[CF]?|{WORD})|\s+[^\W\d_](?:/\w+)?"
# After a number: 12[3], 12*, 12 (est.), 12 ± 2, a rating of 88+2, or 76kg / 168lbs.
REMARK = r" ?(?:\[.+\]|\*+|±.+)| \(.+\)|(?<=^\d\d)\+\d\d?|(?<=[a-z]) / \d.*"
NIGHT, CLOCK = "a time of night in hours (23:30 is -0.5)", "a time (1:30 is 90)"
HOURS, MINUTES = r"(?:(\d+) ?h(?:ou)?r?s?,? ?(?:and )?)?", r"(?:(\d+) ?m(?:in(?:ute)?s?)?)?"
FEET, INCHES = r"(\d) ?(?:['’]|ft) ?", r"(\d\d?(?:\.\d+)?)? ?(?:[\"”]|''|in)?"
# 3/14 may be a day, so a bare slash needs a usual total.
OUT_OF = r"(\d+\.?\d*) ?(?: / | out of |/(?=(?:5|10|20|100)$))([1-9]\d*)(?: star.*)?"
COMPOUNDS: dict[str, tuple[str, Callable[..., float]]] = {  # written in parts that make one number
    NIGHT: (r"(\d+):([0-5]\d)(?::\d\d)?", lambda h, m: h + m / 60 - 24 * (12 <= h <= 24)),
    CLOCK: (r"(?:(\d+):)?(\d+):([0-5]\d(?:\.\d+)?)", lambda h, m, s: 3600 * h + 60 * m + s),
    "a time in minutes": (rf"(?=\d){HOURS}{MINUTES}", lambda h, m: 60 * h + m),
    "a height in inches": (FEET + INCHES, lambda feet, inches: 12 * feet + inches),
    "a score (4/5 is 0.8)": (OUT_OF, lambda got, most: got / most if got <= most else np.nan),
}


def _pattern(mark: str, other: str) -> re.Pattern[str]:
    thousands = rf"[1-9]\d{{0,2}}(?:[{other}{SPACERS}]\d{{3}})+"
    lakhs = rf"[1-9]\d?(?:[{other}]\d\d)+,\d{{3}}"
    digits = rf"(?:{thousands}|{lakhs}|[0-9]+)(?:[{mark}][0-9]*)?|[{mark}][0-9]+"
    return re.compile(
        rf"(?P<sign>[-+−–(]?)(?P<before>{CURRENCY})?\s*(?P<late_sign>[-−(]?)"
        rf"(?P<digits>(?:{digits})(?:[eE][-+]?[0-9]+)?|(?i:inf(?:inity)?))"
        rf"(?P<scale>(?(before) ?(?i:{'|'.join(SCALES)})|(?:{SURE_SCALE}))\b)?"
        rf"(?P<end>[-)]?)(?P<after>{UNIT})?(?P<late_end>\)?)(?:{REMARK})?"
    )


PATTERNS = {".": _pattern(".", ","), ",": _pattern(",", ".")}  # by decimal mark


@lru_cache(4096)
def parts(text: str, mark: str) -> tuple[Fraction, slice, str] | None:
    """What to multiply a number by, where its digits are, and its unit. None if it is no number."""
    if not (match := PATTERNS[mark].fullmatch(text)):
        return None
    signs = "".join(match.group("sign", "late_sign", "end", "late_end"))
    is_word = match["after"] and match["digits"].isalpha()  # such as "inform"
    if is_word or signs not in ("", "+", "-", "−", "–", "()"):
        return None
    unit = f"{match['before'] or ''} {(match['after'] or '').strip()}".strip()
    scale = Fraction(SCALES.get(str(match["scale"]).strip().lower(), 1), 100 if unit == "%" else 1)
    return scale if signs in ("", "+") else -scale, slice(*match.span("digits")), unit


def is_number(text: str) -> bool:
    return bool(parts(text, ".") or parts(text, ","))


def shared_unit(cells: Cells) -> str:
    """The commonest unit. A bare 0 suits any, and prices often show their currency just once."""
    found = (parts(text, ".") or parts(text, ",") for text in cells.sample if text != "0")
    units = Counter(number[2] for number in found if number)
    unit = max(units, key=units.__getitem__, default="")
    return unit or next((unit for unit in units if re.fullmatch(CURRENCY, unit)), "")


def fitting(cells: Cells, mark: str, unit: str) -> set[str]:
    """The shapes that read as numbers. A unit may be left off, but a bare 40 may not be 40%."""
    units = {unit} if unit == "%" else {unit.lower().rstrip("s."), ""}  # km is also kms
    found = {shape: number[2].lower() for shape in cells.shapes if (number := parts(shape, mark))}
    return {shape for shape, own in found.items() if own.rstrip("s.") in units or shape == "0"}


def proved_mark(cells: Cells) -> str | None:
    """The decimal mark, if the column's own numbers show it."""
    if not cells.mostly(is_number):
        return None
    point, comma = (cells.having(fitting(cells, mark, shared_unit(cells))) for mark in ".,")
    return None if (point == comma).all() else "." if point.sum() >= comma.sum() else ","


def file_mark(columns: Iterable[Cells]) -> str | None:
    """The mark that the columns of decimals agree on. One person's 6,5 does not speak for all."""
    marks = {proved_mark(c) for c in columns if c.mostly(re.compile("[.,]").search)} - {None}
    return marks.pop() if len(marks) == 1 else None


def check_mark(cells: Cells, unit: str, doubted: str) -> None:
    """Where every number reads both ways, ask unless a point is surely the decimal mark."""
    marked = cells.texts[cells.having([s for s in cells.shapes if re.search("1[.,]111", s)])]
    if not len(marked) or unit.endswith(("$", "£")):
        return
    mark, other = (",", ".") if "," in marked[0] else (".", ",")
    has_hundreds = any(re.fullmatch(r"\D*111?\D*", shape) for shape in cells.shapes)
    is_amount = unit not in ("", "%") or np.mean([text[-1] == "0" for text in marked]) > 0.5
    like_thousands = has_hundreds or (is_amount if mark == "," else unit == "€")
    if "." in doubted or (like_thousands if mark == "." else doubted and not like_thousands):
        question = f"Column {cells.name!r} has {marked[0]!r}. What does the {mark!r} mark?"
        raise Question(question, {"Decimals": {"decimal": mark}, "Thousands": {"decimal": other}})


def read(cells: Cells, mark: str, unit: str) -> Array:
    """A number for each of the texts, or NaN. 40% is 0.4, as a spreadsheet stores it."""
    numbers = np.full(len(cells.texts), np.nan)
    plain = str.maketrans(mark, ".", ".,".replace(mark, "") + SPACERS)
    for shape in fitting(cells, mark, unit) | fitting(cells, mark, ""):
        if re.fullmatch("-?[01.]+" if mark == "." else "-?[01]+", shape):  # nothing to take off
            numbers[cells.shapes[shape]] = cells.texts[cells.shapes[shape]]
        elif number := parts(shape, mark):
            (scale, digits, _), at = number, cells.shapes[shape]
            written = "|".join([text[digits] for text in cells.texts[at]]).translate(plain)
            numbers[at] = np.array(written.split("|"), float) * scale.numerator / scale.denominator
    return numbers


def compound(text: str, kind: str) -> float:
    """NaN if the text is not written as this kind is."""
    pattern, join = COMPOUNDS[kind]
    if clock := re.fullmatch(r"(0?\d|1[0-2])(:.+?)? ?([ap])\.?m\.?", text := text.lower()):
        text = f"{int(clock[1]) % 12 + 12 * (clock[3] == 'p')}{clock[2] or ':00'}"
    match = re.fullmatch(pattern, text)
    return join(*map(float, match.groups("0"))) if match else np.nan
