"""Cut one sheet of a workbook into a header and rows of cells."""

import io
import re
import zipfile
import zlib
from functools import reduce
from inspect import signature
from typing import Any

import pandas as pd
from python_calamine import CalamineError, CalamineWorkbook, SheetVisibleEnum

from gdcore.tables.questions import Question
from gdcore.tables.reading import Options, check_size
from gdcore.tables.reading.layout import Sheet, find_header, head_of


def read(data: bytes, options: Options) -> Sheet:
    try:
        rows = _rows(data, options.sheet)
    except (CalamineError, zipfile.BadZipFile, zlib.error, RuntimeError) as error:
        cause = f"The workbook is damaged, has a password, or is a zip of other files ({error})."
        raise ValueError(f"{cause} Save the table again as .xlsx or CSV.") from None
    header, start = find_header(head_of(rows, options), options)
    return header, pd.DataFrame(rows, range(1, len(rows) + 1), dtype=object).iloc[start:]


def _rows(data: bytes, sheet: str | None) -> list[list[Any]]:
    size = _unzipped_size(data) if data.startswith(b"PK") else len(data)
    book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    shown = [tab.name for tab in book.sheets_metadata if tab.visible == SheetVisibleEnum.Visible]
    if sheet is not None and str(sheet) not in book.sheet_names:
        raise ValueError(f"There is no sheet {sheet!r}. Pass one of {book.sheet_names} as sheet=.")
    names = shown if sheet is None else [str(sheet)]
    # Newer versions of calamine want an argument that older ones lack, and refuse it for .ods.
    get, is_ods = book.get_sheet_by_name, b"content.xml" in data
    merged = dict.fromkeys({"load_merged_cells"} & set(signature(get).parameters), not is_ods)
    filled = [tab for name in names if (tab := get(name, **merged)).height]
    if len(filled) > 1:
        answers = {tab.name: {"sheet": tab.name} for tab in filled}
        raise Question("The workbook has several sheets with data. Which is the table?", answers)
    if not filled:
        return []
    check_size(size, filled[0].total_height + 1, filled[0].total_width + 1)
    rows = filled[0].to_python(skip_empty_area=False)
    # A cell merged downwards names a group of rows. One merged only across is a title.
    for (top, left), (bottom, _) in [] if is_ods else filled[0].merged_cell_ranges or []:
        for row in rows[top + 1 : bottom + 1]:
            row[left : left + 1] = rows[top][left : left + 1]
    return rows


def _unzipped_size(data: bytes) -> int:
    """calamine lays out a sheet's whole rectangle, so one far-off cell could use up all memory."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        check_size(size := sum(part.file_size for part in archive.infolist()))
        for name in filter(re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch, archive.namelist()):
            rows, letters = 0, {b""}
            for cell in re.finditer(rb'<c r="([A-Z]+)(\d+)"[^>]*(?<!/)><[^/]', archive.read(name)):
                rows = max(rows, int(cell[2]))
                letters.add(cell[1])
            columns = max(reduce(lambda n, code: 26 * n + code - 64, word, 0) for word in letters)
            check_size(size, rows, columns)
    return size
