"""Read a table as people save it, or ask about whatever it leaves unclear."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any

from gdcore.engine.inputs import MAX_COLUMNS, whole

if TYPE_CHECKING:
    from pandas import DataFrame

Source = str | os.PathLike[str] | bytes | bytearray | memoryview | IO[bytes]
WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
CHOICES = {"sep": "\t\x1f !#$%&'*+,-./:;=@\\^_|~", "decimal": ".,", "day_first": (True, False)}
MAX_BYTES, MAX_CELLS = 1_000_000_000, 100_000_000


def read_table(source: Source, **arguments: Any) -> "DataFrame":
    """Read a CSV, TSV or Excel table from a path, from bytes or from a binary file.

    Most files need no other argument. `docs/files.md` describes sheet, sep, decimal, day_first,
    encoding, header_row, first_row, last_row, skip_rows, names, missing and text.
    """
    # These import pandas, which `import gdcore` should not wait for.
    from gdcore.tables.reading import assembly, delimited, excel

    options, data = Options(**arguments), _load(source)
    read = excel.read if data.startswith(WORKBOOK_STARTS) else delimited.read  # names can be wrong
    return assembly.table(*read(data, options), options)


@dataclass
class Options:
    sheet: str | None = None
    sep: str | None = None
    decimal: str | None = None
    day_first: bool | None = None
    encoding: str | None = None
    header_row: int | None = None
    first_row: int | None = None
    last_row: int | None = None
    skip_rows: Sequence[int] = ()
    names: Sequence[str] | None = None
    missing: Sequence[str] = ()
    text: Sequence[str] = ()

    def __post_init__(self) -> None:
        for name, choices in CHOICES.items():
            if (choice := getattr(self, name)) not in (None, *choices):
                raise ValueError(f"{name} must be one of {choices!r}; got {choice!r}.")
        for name in ("header_row", "first_row", "last_row"):
            if (row := getattr(self, name)) is not None:
                least = 0 if name == "header_row" else (self.header_row or 0) + 1
                setattr(self, name, whole(row, name, least))
        self.skip_rows = [whole(row, "skip_rows", 1) for row in self.skip_rows]
        for name in ("names", "missing", "text"):
            if isinstance(words := getattr(self, name), str | bytes | int | float):
                raise TypeError(f"{name} must be a list. Write {name}=[{words!r}].")
            if words is not None:
                setattr(self, name, [str(word).strip() for word in words])


def _load(source: Source) -> bytes:
    if isinstance(source, str | os.PathLike):
        path = Path(source).expanduser().absolute()
        if not path.is_file():
            raise FileNotFoundError(f"There is no file {path}. If it is online, download it first.")
        check_size(path.stat().st_size)
        return path.read_bytes()
    data = source.read(MAX_BYTES + 1) if hasattr(source, "read") else source
    if not isinstance(data, bytes | bytearray | memoryview):
        raise TypeError(f"source must be a path, bytes or a file opened with 'rb': {type(source)}")
    check_size(len(data))
    return bytes(data)


def check_size(size: int, rows: int = 0, columns: int = 0) -> None:
    """A table with far more cells than bytes is nearly all empty, and yet would fill memory."""
    if size > MAX_BYTES:
        raise ValueError(f"The file holds over {MAX_BYTES:,} bytes. Save a part of the table.")
    cells = min(MAX_CELLS, 2_000_000 + 2 * size)
    if columns > MAX_COLUMNS or rows * columns > cells:
        spans = f"The table spans {rows:,} rows and {columns:,} columns."
        limits = f"The limits for this file are {MAX_COLUMNS:,} columns and {cells:,} cells."
        raise ValueError(f"{spans} {limits} Save a part, or delete stray cells.")
