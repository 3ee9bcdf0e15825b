"""A file's table, with its cells as they were written."""

from dataclasses import dataclass, field
from typing import Any

import polars as pl


@dataclass(frozen=True)
class Dialect:
    """How a text file was written, so that the output can be written alike."""

    separator: str = ","
    encoding: str = "utf-8"
    line_end: str = "\n"


@dataclass(frozen=True, eq=False)
class Table:
    """The rows to write back.

    Attributes
    ----------
    cells
        Under unique, trimmed names. Text, unless the file's format has typed columns.
    header
        The names as they were written, or None if the file has none.
    row_numbers
        Each row's place in the file, counted from 1.
    data
        The rows to cluster: all but units below the header and totals at the end.
    notes
        What the user should know about the reading.
    categories
        The columns that the file itself declares to be categories.
    sheet_rows
        A worksheet's rows with each cell's own type.
    """

    cells: pl.DataFrame
    header: list[str] | None
    row_numbers: pl.Series
    data: slice
    notes: list[str] = field(default_factory=list)
    categories: frozenset[str] = frozenset()
    dialect: Dialect | None = None
    sheet_rows: list[list[Any]] | None = None


def unused_name(name: str, taken: set[str]) -> str:
    """Return `name`, numbered if need be. `taken` is in lower case, as spreadsheets compare."""
    candidate, number = name, 1
    while candidate.lower() in taken:
        number += 1
        candidate = f"{name}_{number}"
    return candidate


def positional_names(count: int) -> list[str]:
    return [f"column_{at + 1}" for at in range(count)]
