"""Write the input's rows with one more column."""

import codecs
import datetime as dt
import io
import math
import re
from decimal import Decimal
from pathlib import Path
from typing import Any

import polars as pl
import xlsxwriter

from automlclust._files import atomic_write
from automlclust.cli._spellings import is_formula
from automlclust.cli._table import Dialect, Table

_SHEET_ROWS, _SHEET_COLUMNS, _CELL_CHARACTERS = 1_048_576, 16_384, 32_767
_SHEET_DIGITS = 15
# Numbers that a spreadsheet shows just as they were written.
_PLAIN_NUMBER = re.compile(r"0|-?([1-9][0-9]*(\.[0-9]*[1-9])?|0\.[0-9]*[1-9])")
_TIME_FORMATS = {
    dt.datetime: "yyyy-mm-dd hh:mm:ss",
    dt.date: "yyyy-mm-dd",
    dt.time: "hh:mm:ss",
    dt.timedelta: "[h]:mm:ss",
}


def check_writable(table: Table, path: Path) -> None:
    """Refuse before the search what could not be written after it."""
    writer = _WRITERS.get(path.suffix.lower())
    if writer is None:
        raise ValueError(f"Cannot write {path}: name it .csv, .tsv, .parquet or .xlsx.")
    rows, columns = table.cells.shape
    if writer is _write_workbook and (rows >= _SHEET_ROWS or columns >= _SHEET_COLUMNS):
        raise ValueError(
            f"Cannot write {path}: a worksheet has room for {_SHEET_ROWS - 1:,} rows and "
            f"{_SHEET_COLUMNS - 1:,} columns. Write .csv or .parquet."
        )
    if writer is _write_text and any(dtype.is_nested() for dtype in table.cells.dtypes):
        raise ValueError(f"Cannot write {path}: some cells hold lists or records. Write .parquet.")


def write_table(table: Table, labels: pl.Series, path: Path) -> None:
    """Write the table and the labels of its data rows. Other rows get an empty cell."""
    column = labels.clear(len(table.cells)).scatter(range(len(table.cells))[table.data], labels)
    # In memory first, because the libraries hide a full disk behind errors of their own.
    content = io.BytesIO()
    _WRITERS[path.suffix.lower()](table, column, content, path.suffix.lower())
    with atomic_write(path) as temporary:
        temporary.write_bytes(content.getbuffer())


def _header(table: Table, labels: pl.Series) -> list[str]:
    return [*(table.header or table.cells.columns), labels.name]


def _write_text(table: Table, labels: pl.Series, file: io.BytesIO, suffix: str) -> None:
    dialect = table.dialect or Dialect()
    separator = dialect.separator
    if suffix == ".tsv":
        separator = "\t"
    elif suffix == ".csv" and separator.isspace():
        separator = ","
    parts = list(table.cells.with_columns(labels).iter_slices(100_000))
    if table.header or not table.dialect:
        parts.insert(0, pl.DataFrame([_header(table, labels)], orient="row"))
    encoder, n_formulas = codecs.getincrementalencoder(dialect.encoding)(), 0
    for part in parts:
        part = part.with_columns(pl.col(pl.Categorical, pl.Enum).cast(pl.String))
        texts = pl.col(pl.String)
        n_formulas += int(part.select(is_formula(texts).sum()).to_numpy().sum())
        texts = pl.when(is_formula(texts)).then("'" + texts).otherwise(texts).name.keep()
        # Polars would write an empty string as a pair of quotes.
        text = part.with_columns(texts.replace("", None)).write_csv(
            include_header=False, separator=separator, line_terminator=dialect.line_end
        )
        file.write(encoder.encode(text))
    if n_formulas:
        table.notes.append(
            f"Cells that a spreadsheet would run as formulas ({n_formulas:,}) were written behind "
            "an apostrophe. .xlsx and .parquet need none."
        )


def _write_parquet(table: Table, labels: pl.Series, file: io.BytesIO, suffix: str) -> None:
    header = _header(table, labels)
    cells = table.cells.with_columns(labels)
    if all(header) and len(set(header)) == len(header):
        cells.columns = header
    cells.write_parquet(file)


def _write_workbook(table: Table, labels: pl.Series, file: io.BytesIO, suffix: str) -> None:
    is_untyped = table.dialect is not None
    with xlsxwriter.Workbook(file, {"remove_timezone": True, "in_memory": True}) as book:
        sheet = book.add_worksheet()
        formats = {kind: book.add_format({"num_format": f}) for kind, f in _TIME_FORMATS.items()}

        def write(row: int, column: int, cell: Any) -> None:
            if isinstance(cell, bool):
                sheet.write_boolean(row, column, cell)
            elif type(cell) in formats and getattr(cell, "year", 1900) >= 1900:
                sheet.write_datetime(row, column, cell, formats[type(cell)])
            elif _is_sheet_number(cell, is_untyped and row > 0):
                sheet.write_number(row, column, float(cell))
            elif len(text := "" if cell is None else str(cell)) > _CELL_CHARACTERS:
                raise ValueError(f"Row {row + 1} has a cell too long for a worksheet. Write .csv.")
            elif text:
                sheet.write_string(row, column, text)  # Never a formula or a link.

        for column, name in enumerate(_header(table, labels)):
            write(0, column, name)
        rows = table.sheet_rows or table.cells.iter_rows()
        for row, (cells, label) in enumerate(zip(rows, labels, strict=True), start=1):
            for column, cell in enumerate([*cells, label]):
                write(row, column, cell)


def _is_sheet_number(cell: Any, text_may_be: bool) -> bool:
    if isinstance(cell, str):
        is_short = sum(map(str.isdigit, cell)) <= _SHEET_DIGITS
        return text_may_be and is_short and bool(_PLAIN_NUMBER.fullmatch(cell))
    if isinstance(cell, Decimal):
        return len(cell.as_tuple().digits) <= _SHEET_DIGITS
    if isinstance(cell, int):
        return abs(cell) < 10**_SHEET_DIGITS
    return isinstance(cell, float) and math.isfinite(cell)


_WRITERS = {
    **dict.fromkeys([".csv", ".tsv", ".txt", ""], _write_text),
    ".parquet": _write_parquet,
    ".xlsx": _write_workbook,
}
