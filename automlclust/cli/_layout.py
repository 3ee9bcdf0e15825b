"""Find the table in a grid of text: below any title, between its header and any totals."""

import re
from collections.abc import Sequence

import numpy as np
import polars as pl

from automlclust._typing import Mask
from automlclust.cli._spellings import GAPS, QUANTITY, plain_text
from automlclust.cli._table import Table, positional_names, unused_name

_STUDIED_ROWS = 200
_TOTALS = re.compile(
    r"(?i)(grand )?(totals?|totale|totaal|sum|summe|gesamt|somme|suma"
    r"|average|avg|mean|median|mittelwert|moyenne):?"
)


def find_table(grid: pl.DataFrame, skipped: int, has_header: bool | None) -> Table:
    """Return the table. Empty rows and the first `skipped` rows are dropped."""
    is_used = grid.select(pl.any_horizontal(pl.all().str.contains(r"\S"))).to_series()
    used = is_used.fill_null(False).arg_true()
    used = used.filter(used >= skipped)
    if used.is_empty():
        raise ValueError("it has no data rows.")
    grid, numbers = grid[used] if len(used) < len(grid) else grid, used + 1
    head = _Head(grid.head(_STUDIED_ROWS))
    at = head.header_row() if has_header is None else 0 if has_header else None
    notes, header, start = [], None, 0
    if at is None:
        start = head.title_rows() if has_header is None else 0
        if has_header is None:
            notes.append("Found no column names. If the first row holds them, pass --header.")
    else:
        header, start = [cell for cell in grid.row(at) if cell is not None], at + 1
    if titles := start if at is None else at:
        notes.append(f"Skipped what stands above row {numbers[titles]} as a title.")
    cells, numbers = grid[start:], numbers[start:]
    if header and head.measured.any() and (repeats := _equal_rows(cells, header)).any():
        notes.append(
            f"Skipped the repeats of the header, the first in row {numbers.filter(repeats)[0]}."
        )
        cells, numbers = cells.filter(~repeats), numbers.filter(~repeats)
    width = len(header) if header else int(np.median(head.lengths))
    _check_width(cells[:, width:], numbers, width)
    cells = cells[:, :width]
    cells.columns = unique_names(header) if header else positional_names(width)

    first = int(at is not None and head.holds_units(start))
    end = len(cells) - _footnotes(cells, bool(head.measured[0]))
    while _ends_in_totals(cells[:end]):
        end -= 1
    if first:
        notes.append(f"Row {numbers[0]} holds units, so it gets no cluster.")
    if end < len(cells):
        notes.append(f"From row {numbers[end]} on are totals or footnotes, which get no cluster.")
    return Table(cells, header, numbers, slice(first, end), notes)


def unique_names(header: Sequence[str]) -> list[str]:
    names: dict[str, None] = {}
    taken = set[str]()
    for at, plain in enumerate(plain_text(pl.Series(header, dtype=pl.String))):
        # A blank is named as pandas names it, so that a model fitted in Python finds it.
        name = plain or f"Unnamed: {at}"
        name = unused_name(name, taken) if name in names else name
        names[name] = None
        taken.add(name.lower())
    return list(names)


class _Head:
    """The first rows. A header shows as text above the columns that hold numbers or dates."""

    def __init__(self, rows: pl.DataFrame) -> None:
        cells = pl.Series(rows.to_numpy().ravel().tolist(), dtype=pl.String)
        text = cells.fill_null("").str.strip_chars()

        def by_row(flat: pl.Series) -> Mask:
            return flat.to_numpy().reshape(rows.shape)

        self.text = by_row(text)
        self.lengths = by_row(cells.is_not_null()).sum(axis=1)
        self.filled = by_row(text != "")
        self.quantities = by_row(text.str.contains(QUANTITY))
        self.words = ~self.quantities & ~by_row(text.str.to_lowercase().is_in(GAPS))
        body = slice(len(rows) // 2, None)
        self.measured = self.quantities[body].sum(axis=0) > self.words[body].sum(axis=0)
        self.width = self.lengths[body].max()
        self.is_wide = 2 * self.filled.sum(axis=1) > np.median(self.filled[body].sum(axis=1))

    def header_row(self) -> int | None:
        first = int(self.is_wide.argmax())
        if not self.measured.any():
            return None if self._recurs(first) else first
        values = (self.quantities & self.measured).sum(axis=1)
        names = (self.words & self.measured).sum(axis=1)
        start = int(np.argmax(self.is_wide & (values > names)))
        if self._counts_up(start):
            return start
        named = np.flatnonzero(names[:start])
        return max(named.tolist(), key=self._fit_as_header, default=None)

    def _fit_as_header(self, at: int) -> tuple[int, int]:
        """A title, group names and units leave cells empty, and a remark may run past the table."""
        return len(set(self.text[at, : self.width]) - {""}), -self.filled[at, self.width :].sum()

    def title_rows(self) -> int:
        """Count the rows above a table that has no header."""
        return int(np.argmax(self.is_wide | (self.quantities & self.measured).any(axis=1)))

    def holds_units(self, at: int) -> bool:
        if at >= len(self.text) // 2 or not self.measured.any():
            return False
        is_blank_elsewhere = not self.words[at, ~self.measured].any()
        # "NA" for every number is a row of data; "-" and "kg" are units.
        has_units = self.words[at].any() or "-" in self.text[at]
        return bool(has_units and is_blank_elsewhere and not self.quantities[at].any())

    def _recurs(self, at: int) -> bool:
        """Tell whether most of the row's cells stand again lower in their columns."""
        again = (self.text[at + 1 :] == self.text[at]).any(axis=0)
        return bool(again[self.filled[at]].mean() > 0.5)

    def _counts_up(self, at: int) -> bool:
        """Tell whether the row's numbers are names, such as 0, 1, 2 or years."""
        cells = self.text[at, self.quantities[at]]
        if not all(cell.isdecimal() for cell in cells) or len(self.text) < at + 2:
            return False
        numbers = np.array(cells, dtype=float)
        steps = np.diff(numbers)
        are_years = ((numbers >= 1800) & (numbers <= 2100)).all()
        is_series = len(steps) >= (1 if numbers[0] == 0 or are_years else 3) and (steps > 0).all()
        is_even = len(set(steps)) == 1 or are_years
        return bool(is_series and is_even and not self._recurs(at))


def _equal_rows(cells: pl.DataFrame, row: list[str]) -> pl.Series:
    """Find the header again, as it stands in files that were joined end to end."""
    same = (pl.nth(at).eq_missing(cell) for at, cell in enumerate(row))
    return cells.select(pl.all_horizontal(same)).to_series()


def _check_width(beyond: pl.DataFrame, numbers: pl.Series, width: int) -> None:
    """Refuse cells to the right of the table: they mean that the row's cells have shifted."""
    rows = [column.str.contains(r"\S").arg_true() for column in beyond]
    if firsts := [found[0] for found in rows if len(found)]:
        raise ValueError(
            f"row {numbers[min(firsts)]} has more cells than the table's {width}. Put quotes "
            "around cells that hold the separator, or pass --separator or --skip-rows."
        )


def _footnotes(cells: pl.DataFrame, starts_with_numbers: bool) -> int:
    """Count the last rows that hold only a remark in their first cell."""
    count = 0
    for first, *rest in cells.tail(_STUDIED_ROWS).reverse().iter_rows():
        if not rest or any(rest) or pl.Series([first.strip()]).str.contains(QUANTITY)[0]:
            break
        # A name with empty cells beside it is a row of data.
        is_remark = starts_with_numbers or rest[0] is None or ": " in first
        if not is_remark or first.strip().lower() in GAPS:
            break
        count += 1
    return count


def _ends_in_totals(cells: pl.DataFrame) -> bool:
    """Tell whether the last row is numbers behind a word such as "Total" that is no category."""
    if len(cells) < 3:
        return False
    last = pl.Series(cells.row(-1), dtype=pl.String).fill_null("").str.strip_chars()
    is_quantity = last.str.contains(QUANTITY)
    words = (~is_quantity & (last != "")).arg_true()
    if len(words) != 1 or not is_quantity.any() or not _TOTALS.fullmatch(last[words[0]]):
        return False
    column = cells.to_series(words[0])
    return (column == column[-1]).sum() == 1
