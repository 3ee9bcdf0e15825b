"""Read each file format into a Table."""

import datetime as dt
import io
import re
from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

import arff
import numpy as np
import polars as pl
import python_calamine

from automlclust.cli._layout import find_table, unique_names
from automlclust.cli._table import Dialect, Table, positional_names
from automlclust.cli._text import decode, read_text, text_grid

_ARFF_QUANTITY = re.compile(
    r"""(?im)^(\s*@attribute\s+('.*?'|".*?"|\S+)\s+)(numeric|real|integer|date).*"""
)


def read_table(path: Path, options: Namespace) -> Table:
    """Read the file by its extension. An unknown one means delimited text."""
    content = path.read_bytes()
    try:
        if not content:
            raise ValueError("the file is empty.")
        table = _READERS.get(path.suffix.lower(), read_text)(content, options)
        if table.cells[table.data].is_empty():
            raise ValueError("it has no data rows.")
    except (
        ValueError,
        LookupError,
        arff.ArffException,
        pl.exceptions.PolarsError,
        python_calamine.CalamineError,
    ) as error:
        raise ValueError(f"Cannot read {path}: {error}") from error
    return table


def _read_workbook(content: bytes, options: Namespace) -> Table:
    book = python_calamine.load_workbook(io.BytesIO(content))
    listed = ", ".join(map(repr, book.sheet_names))
    if options.sheet and options.sheet not in book.sheet_names:
        raise ValueError(f"it has no sheet {options.sheet!r}, only {listed}.")
    visible = [
        s.name
        for s in book.sheets_metadata
        if s.visible == python_calamine.SheetVisibleEnum.Visible
    ]
    names = [options.sheet] if options.sheet else visible
    sheets = (book.get_sheet_by_name(name, load_merged_cells=False) for name in names)
    sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width, default=None)
    if sheet is None or not sheet.height:
        raise ValueError("it has no data rows.")
    rows = sheet.to_python(skip_empty_area=False)
    grid = text_grid([*map(_cell_text, row)] for row in rows)
    table = find_table(grid, options.skip_rows, options.header)
    if len(visible) > 1 and not options.sheet:
        table.notes.append(f"Read the sheet {sheet.name!r} of {listed}. --sheet picks another.")
    return replace(table, sheet_rows=[rows[number - 1] for number in table.row_numbers])


def _cell_text(cell: Any) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0")
    if isinstance(cell, dt.timedelta):
        return _cell_text(cell.total_seconds())
    return str(cell)


def _read_arff(content: bytes, options: Namespace) -> Table:
    text = decode(content, options)[0]
    # Declared as strings, long numbers keep their digits and dates can be read at all.
    parsed = arff.load(io.StringIO(_ARFF_QUANTITY.sub(r"\1string", text), newline=None))
    header, kinds = zip(*parsed["attributes"], strict=True)
    grid = text_grid(
        [None if cell is None else str(cell) for cell in row] for row in parsed["data"]
    )
    grid.columns = unique_names(header)
    declared = [name for name, kind in zip(grid.columns, kinds, strict=True) if kind != "STRING"]
    table = _whole_table(grid, list(header))
    return replace(table, categories=frozenset(declared), dialect=Dialect())


def _read_parquet(content: bytes, options: Namespace) -> Table:
    cells = pl.read_parquet(io.BytesIO(content))
    header, cells.columns = cells.columns, unique_names(cells.columns)
    return _whole_table(cells, header)


def _read_npy(content: bytes, options: Namespace) -> Table:
    array = np.lib.format.read_array(io.BytesIO(content), allow_pickle=False)
    if array.ndim not in (1, 2) or array.dtype.kind == "c":
        raise ValueError(
            f"expected rows of real numbers, got {array.dtype} of shape {array.shape}."
        )
    array = array.astype(array.dtype.newbyteorder("="), copy=False)
    if array.dtype.names:
        return _whole_table(pl.DataFrame(array), list(array.dtype.names))
    array = array[:, None] if array.ndim == 1 else array
    names = positional_names(array.shape[1])
    return _whole_table(pl.DataFrame(dict(zip(names, array.T, strict=True))), None)


def _whole_table(cells: pl.DataFrame, header: list[str] | None) -> Table:
    return Table(cells, header, pl.int_range(1, len(cells) + 1, eager=True), slice(0, len(cells)))


_READERS = {
    ".arff": _read_arff,
    ".npy": _read_npy,
    ".parquet": _read_parquet,
    **dict.fromkeys([".xlsx", ".xlsm", ".xls", ".ods"], _read_workbook),
}
