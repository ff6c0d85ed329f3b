"""Cut a text file into a header and rows of cells."""

import csv
import io
import re
import unicodedata
import warnings
from collections import Counter
from itertools import zip_longest
from typing import Any

import pandas as pd
from bs4 import UnicodeDammit

from gdcore.tables.reading import Options, check_size
from gdcore.tables.reading.layout import BLANKS, Sheet, find_header, head_of
from gdcore.tables.vocabulary import EXACT
from gdcore.tables.vocabulary.cells import Cells
from gdcore.tables.vocabulary.numbers import file_mark, is_number

SEPARATORS = "\t;,|"  # the first wins a tie: 1,5;2,5 is two cells
BARE = re.compile(r"[-+.,\deE]+")  # a number with no sign of a unit
USUAL_GAPS = ["NA", "N/A", "NaN", "nan", "NULL", "null", "None", "#N/A", "?"]
UNEVEN = "Row {} has {} cells than the header. Put quotes round any value that holds {!r}."
UNCLOSED = 'Row {} has a cell that never ends. Look there for a " without its partner.'


def read(data: bytes, options: Options) -> Sheet:
    """This also fills in the `sep` and the `decimal` mark that the file's first rows show."""
    text = _text(data, options.encoding)
    if hint := re.match(r'"?sep=([\t -~])"?[,;\t]*(?=\n)', text, re.I):
        options.sep, text = options.sep or hint[1], text[hint.end() :]
    sep = options.sep = options.sep or _separator(text[:100_000])
    if sep == " ":
        text = "\n".join(map(str.strip, text.replace("\t", "  ").split("\n")))
        if _is_even(text, "  +") and not _is_even(text, " +"):  # a lone space is part of its cell
            text = re.sub(r'(".*?")|(?<!\S)(\S+(?: \S+)+)', lambda m: m[1] or f'"{m[2]}"', text)
    lines = (line[0] for line in re.finditer(r".*\n?", text))
    rows = csv.reader(lines, delimiter=sep, skipinitialspace=True)
    try:
        head = head_of(rows, options)
    except csv.Error:
        raise ValueError(UNCLOSED.format(f"{rows.line_num}, or one above it,")) from None
    width = max(map(len, head), default=0)
    check_size(len(text), min(options.last_row or len(text), text.count("\n")), width)
    if sep == " " and {len(row) - len(head[0]) for row in head[1:] if row} == {1}:
        head[0].insert(0, "")  # R gives the row labels no name
    header, start = find_header(head, options)
    sample = [Cells(pd.Series(cells)) for cells in zip_longest(*head[start:], fillvalue="")]
    options.decimal = options.decimal or file_mark(sample)
    bare = {i for i, cells in enumerate(sample) if all(map(BARE.fullmatch, cells.sample))}
    spelling_matters = options.text or any(map(is_number, options.missing))
    body = _body(text.encode(), start, width, set() if spelling_matters else bare, options)
    used = body.loc[options.first_row :].drop(options.skip_rows, errors="ignore")
    last = (len(header) or width) - 1
    for number in used.index[~used.loc[:, last + 1 :].isin(BLANKS).all(axis=1)]:
        raise ValueError(UNEVEN.format(number, "more", sep))
    if sep == " ":  # a gap would shift the cells after it into the wrong columns
        for number in used.index[(used[last] == "") & (used[0] != "")]:
            raise ValueError(UNEVEN.format(number, "fewer", sep) + " Write NA in each gap.")
    return header, body


def _text(data: bytes, encoding: str | None) -> str:
    if encoding:
        text = data.decode(encoding).removeprefix("\ufeff")
    else:
        text = UnicodeDammit(data, user_encodings=["utf-8", "cp1252"]).unicode_markup or ""
    if text[:16].count("\0") > 2:
        raise ValueError("The file is not a workbook or plain text. Save it as CSV UTF-8 or .xlsx.")
    if re.match(r"\s*(<(!doctype|\?xml|html|head|meta|table|style|div)\b|MIME-V)", text, re.I):
        raise ValueError("The file is a web page (HTML or XML). Open it, and save it as .xlsx.")
    text = re.sub(r"\r(?!\r?\n)", "\n", text).replace("\r", "").replace("\0", "").rstrip("\x1a")
    text = re.sub(r"(?m)\n(?=.{0,3}(---|===))[-=+|: \t]+$", "\n", text)  # a rule under the header
    return unicodedata.normalize("NFC", text)  # macOS may store é as e and an accent


def _separator(text: str) -> str:
    """The one that cuts most rows into the same number of cells. csv.Sniffer fails on titles."""
    bare = re.sub(r'(?<![^\n\t;,| ])"(?:[^"]|"")*+"', "_", text)
    lines = [line for line in bare.splitlines() if line.strip()][:200]
    half = len(lines) / 2
    if sum(bool(re.search(r"\d {2,}[-.]?\d", line)) for line in lines if "," not in line) > half:
        return " "
    counts = {sep: Counter(line.count(sep) for line in lines if sep in line) for sep in SEPARATORS}
    agreeing = {sep: max(counts[sep].values(), default=0) for sep in SEPARATORS}
    best = max(agreeing, key=agreeing.__getitem__)
    spaced = [line.split() for line in lines if not re.search(r"[\t;|]|\D,|,\D", line)]
    widths = Counter(len(cells) for cells in spaced if len(cells) > 1)
    has_numbers = sum(len(cells) > 1 and any(map(is_number, cells)) for cells in spaced) >= half
    return " " if has_numbers and max(widths.values(), default=0) > agreeing[best] else best


def _is_even(text: str, gap: str) -> bool:
    return len({len(re.split(gap, row)) for row in text.split("\n", 50)[:50] if "  " in row}) == 1


def _body(data: bytes, start: int, width: int, bare: set[int], options: Options) -> pd.DataFrame:
    """The rows after the first `start`, as text. pandas reads the `bare` columns as numbers."""
    sep, rows = str(options.sep), options.last_row and options.last_row - start
    where = {"names": range(width), "header": None, "skiprows": start, "nrows": rows}
    types = {i: object for i in range(width) if i not in bare}
    gaps = dict.fromkeys(bare, [*USUAL_GAPS, *options.missing, *([] if sep == " " else [""])])
    mark = options.decimal or "\1"  # while the mark is in doubt, no cell that has one is a number
    body = _parse(data, sep, **where, dtype=types, na_values=gaps, decimal=mark)
    numbers = {i for i, cells in body.select_dtypes("number").items() if cells.abs().max() < EXACT}
    whole = {i for i in numbers if body[i].round().equals(body[i])}
    if whole and re.search(rf'0(?<![^\n" {re.escape(sep)}]0)\d\d'.encode(), data):
        numbers -= whole  # any of them may hold a code, such as 01234
    if numbers != bare:  # the first rows were misleading
        return _body(data, start, width, numbers, options)
    return body.set_axis(body.index + start + 1)


def _parse(data: bytes, sep: str, **how: Any) -> pd.DataFrame:
    how |= {"keep_default_na": False, "skipinitialspace": True, "skip_blank_lines": False}
    try:
        with warnings.catch_warnings(action="ignore", category=pd.errors.DtypeWarning):
            return pd.read_csv(io.BytesIO(data), sep=sep, **how)
    except pd.errors.ParserError as error:
        if line := re.search(r"fields in line (\d+)", str(error)):
            raise ValueError(UNEVEN.format(line[1], "more", sep)) from None
        if line := re.search(r"string starting at row (\d+)", str(error)):
            raise ValueError(UNCLOSED.format(int(line[1]) + 1)) from None
        raise
