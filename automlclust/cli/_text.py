"""Read delimited text: its encoding, its separator and its cells."""

import codecs
import csv
import io
import re
from argparse import Namespace
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice, zip_longest

import chardet
import clevercsv
import polars as pl

from automlclust.cli._layout import find_table
from automlclust.cli._table import Dialect, Table

_SNIFFED_CHARACTERS = 20_000
_BATCH_ROWS = 500
_SEPARATORS = [",", ";", "\t", "|"]
_UNICODE = ["ascii", "utf-8", "utf-8-sig", "utf-16"]
# One per script: a table has too few words to tell code pages of the same script apart.
_CODE_PAGES = ["cp1252", "cp1251", "cp932", "gb18030", "cp949"]
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?[\r\n]')
_NUMBER = re.compile(r"[-+]?\.?\d[-+.\deE]*")
# NumPy and gnuplot write this before the names, where it would count as a column.
_HASHES = re.compile(r"(?m)^# +")


def decode(content: bytes, options: Namespace) -> tuple[str, str]:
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


def read_text(content: bytes, options: Namespace) -> Table:
    text, encoding = decode(content, options)
    head = text[:_SNIFFED_CHARACTERS].replace("\0", "")
    declared = _SEPARATOR_LINE.match(head)
    skipped = max(options.skip_rows, bool(declared))
    separator = options.separator or (declared[1] if declared else _sniff_separator(head, skipped))
    # Spaces belong to the cell, unless they stand before its opening quote.
    is_padded = separator == " " or (f'{separator} "' in head and f'{separator}"' not in head)
    text = _HASHES.sub("", text) if separator == " " else text
    grid = text_grid(_text_rows(text, separator, is_padded))
    table = find_table(grid, skipped, options.header)
    if not encoding.startswith("utf") and not options.encoding:
        table.notes.append(f"Read as {encoding}. If letters look wrong, pass --encoding.")
    line_end = "\r\n" if "\r\n" in head else "\n"
    return replace(table, dialect=Dialect(separator, encoding, line_end))


def _sniff_separator(head: str, skipped: int) -> str:
    lines = [line for line in head.splitlines()[skipped:] if line.strip()]
    lines = lines[:-1] if len(lines) > 2 else lines  # The last one may be cut short.
    if _are_spaced_numbers(lines[len(lines) // 2 :]):
        return " "
    dialect = clevercsv.Sniffer().sniff("\n".join(lines), delimiters=_SEPARATORS)
    if dialect is None:
        raise ValueError("cannot tell what separates its columns. Pass --separator.")
    # A single column: any separator that is not in it will do.
    return dialect.delimiter or ("\t" if "," in head else ",")


def _are_spaced_numbers(lines: list[str]) -> bool:
    text = " ".join(lines)
    words = text.split()
    n_numbers = sum(bool(_NUMBER.fullmatch(word)) for word in words)
    is_mostly_numbers = 2 * n_numbers > len(words) >= 2 * len(lines)
    return is_mostly_numbers and not any(separator in text for separator in _SEPARATORS)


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


def text_grid(rows: Iterable[Sequence[str | None]]) -> pl.DataFrame:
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
