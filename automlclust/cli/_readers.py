"""Read each file format into a Table."""

import codecs
import csv
import datetime as dt
import io
import re
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, zip_longest
from pathlib import Path
from typing import Any

import arff
import chardet
import clevercsv
import numpy as np
import polars as pl
import python_calamine

from automlclust.cli._layout import find_table, unique_names
from automlclust.cli._table import Dialect, Table, positional_names

_SNIFFED_CHARACTERS = 20_000
_BATCH_ROWS = 500
_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16"]
# One per script: a table has too few words to tell code pages of the same script apart.
_CODE_PAGES = ["cp1252", "cp1251", "cp932", "gb18030", "cp949"]
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[\r\n]')
_SPACED_NUMBERS = re.compile(r" *[-+.\deE]+( +[-+.\deE]+)+ *")
_ARFF_QUANTITY = re.compile(
    r"""(?im)^(\s*@attribute\s+('.*?'|".*?"|\S+)\s+)(numeric|real|integer|date).*"""
)


def read_table(path: Path, options: Namespace) -> Table:
    """Read the file by its extension. An unknown one means delimited text."""
    content = path.read_bytes()
    try:
        if not content:
            raise ValueError("the file is empty.")
        table = _READERS.get(path.suffix.lower(), _read_text)(content, options)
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


def _decode(content: bytes, options: Namespace) -> tuple[str, str]:
    encoding = (
        options.encoding
        or chardet.detect(
            content,
            max_bytes=len(content),
            include_encodings=[*_UNICODE, *(options.code_pages or _CODE_PAGES)],
            no_match_encoding=None,
            compat_names=False,
            prefer_superset=False,
        )["encoding"]
    )
    if encoding is None:
        raise ValueError(
            "it is not text in a known encoding. Check its extension, or pass --encoding."
        )
    text = content.decode(encoding).removeprefix("\ufeff")
    return text, "utf-8" if encoding == "ascii" else codecs.lookup(encoding).name


def _read_text(content: bytes, options: Namespace) -> Table:
    text, encoding = _decode(content, options)
    head = text[:_SNIFFED_CHARACTERS].replace("\0", "")
    declared = _SEPARATOR_LINE.match(head)
    skipped = max(options.skip_rows, bool(declared))
    separator = options.separator or (declared[1] if declared else _sniff_separator(head, skipped))
    # Spaces belong to the cell, unless they stand before its opening quote.
    is_padded = separator == " " or (f'{separator} "' in head and f'{separator}"' not in head)
    grid = _grid(_text_rows(text, separator, is_padded))
    table = find_table(grid, skipped, options.header)
    if not encoding.startswith("utf") and not options.encoding:
        table.notes.append(f"Read as {encoding}. If letters look wrong, pass --encoding.")
    line_end = "\r\n" if "\r\n" in head else "\n"
    return replace(table, dialect=Dialect(separator, encoding, line_end))


def _sniff_separator(head: str, skipped: int) -> str:
    lines = [line for line in head.splitlines()[skipped:] if line.strip()]
    lines = lines[:-1] if len(lines) > 2 else lines  # The last one may be cut short.
    if lines and all(map(_SPACED_NUMBERS.fullmatch, lines[len(lines) // 2 :])):
        return " "
    dialect = clevercsv.Sniffer().sniff("\n".join(lines), delimiters=list(",;\t|"))
    if dialect is None:
        raise ValueError("cannot tell what separates its columns. Pass --separator.")
    # A single column: any separator that is not in it will do.
    return dialect.delimiter or ("\t" if "," in head else ",")


def _text_rows(text: str, separator: str, is_padded: bool) -> Iterator[list[str]]:
    # A StringIO would take four bytes a character.
    lines = io.TextIOWrapper(io.BytesIO(text.encode()), "utf-8", newline="")
    rows = csv.reader(lines, delimiter=separator, skipinitialspace=is_padded, strict=True)
    complete = 0
    try:
        for row in rows:
            complete = rows.line_num
            yield row
    except csv.Error as error:
        raise ValueError(f"check the quotes on line {complete + 1}: {error}.") from error


def _grid(rows: Iterable[Sequence[str | None]]) -> pl.DataFrame:
    """Return the rows as text columns. A row that is too short ends in nulls."""
    rows, batches = iter(rows), []
    while batch := list(islice(rows, _BATCH_ROWS)):
        columns = list(zip_longest(*batch)) or [(None,) * len(batch)]
        batches.append(
            pl.DataFrame([pl.Series(str(at), c, pl.String) for at, c in enumerate(columns)])
        )
    if not batches:
        raise ValueError("it has no data rows.")
    return pl.concat(batches, how="diagonal", rechunk=True)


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
    grid = _grid([*map(_cell_text, row)] for row in rows)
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
    text = _decode(content, options)[0]
    # Declared as strings, long numbers keep their digits and dates can be read at all.
    parsed = arff.load(io.StringIO(_ARFF_QUANTITY.sub(r"\1string", text), newline=None))
    header, kinds = zip(*parsed["attributes"], strict=True)
    grid = _grid([None if cell is None else str(cell) for cell in row] for row in parsed["data"])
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
    **dict.fromkeys([".parquet", ".pq"], _read_parquet),
    **dict.fromkeys([".xlsx", ".xlsm", ".xls", ".ods"], _read_workbook),
}
