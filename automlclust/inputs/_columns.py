"""Find out what one table column holds."""

import re
from collections import Counter
from dataclasses import dataclass
from heapq import nsmallest
from typing import Any, Literal

import numpy as np
import pandas as pd

from automlclust._typing import Floats, Ints, Mask
from automlclust.inputs._cells import (
    READERS,
    Quantity,
    distinct_cells,
    label,
    quantity_of_dtype,
    read_quantity,
    spells_gap,
)
from automlclust.inputs._keys import representative_rows, string_keys
from automlclust.inputs._screening import (
    CONSTANT,
    EMPTY,
    IDENTIFIER,
    NEARLY_EMPTY,
    is_clock,
    is_nearly_empty,
    is_nearly_unique,
    names_a_postcode,
    names_a_time,
    number_reason,
)

MAX_LEVELS = 32
_PROBED_CELLS = 2_000
_READABLE_SHARE = 0.9
_VALUES_PER_STRAY = 5
_IDENTIFIER_SHARE = 0.9
_PADDED_CODE = re.compile(r"0\d{2,}")
# Amounts with a currency, a percent sign or a comma, and dates other than ISO 8601.
_UNREAD_QUANTITY = re.compile(
    r"(?=.*[$€£¥%,])[-+($€£¥ ]*\d[\d.,' ]*[%$€£¥) ]*"
    r"|(\d\d?[-./]\d\d?[-./]\d{4}|\d\d?/\d\d?/\d\d|\d{4}/\d\d?/\d\d?)( [\d:]+( ?[AP]M)?)?"
)


@dataclass(frozen=True, eq=False)
class Column:
    """One input column that takes part.

    Attributes
    ----------
    name, position
        Where it is in the user's table.
    reading
        How its cells become numbers. "ordered" gives ranks and "nominal" gives indicators.
    levels
        The categories in their own order, or for "nominal" the commonest ones, sorted.
    strict
        Whether text that cannot be read as a quantity is an error rather than a gap.
    """

    name: Any
    position: int
    reading: Quantity | Literal["ordered", "nominal"]
    levels: tuple[str, ...] = ()
    strict: bool = True

    @property
    def kind(self) -> Literal["number", "category", "date"]:
        if self.reading in ("ordered", "nominal"):
            return "category"
        return "date" if self.reading == "date" else "number"

    def read(self, cells: pd.Series) -> Floats:
        """Return a number per cell, NaN for a gap. A category gives its index in `levels`."""
        if self.reading != "ordered" and self.reading != "nominal":
            return read_quantity(cells, self.reading, strict=self.strict)
        codes, distinct = distinct_cells(cells)
        known = {level: float(index) for index, level in enumerate(self.levels)} | {"": np.nan}
        other = len(self.levels) if self.reading == "nominal" else np.nan
        # Files respell categories: another letter case, or 0 and 1 for a flag.
        loosely = {level.lower(): index for level, index in known.items()}
        if loosely.keys() == {"", "false", "true"}:
            loosely |= {"0": loosely["false"], "1": loosely["true"]}
        indices = (
            known.get(text, loosely.get(text.lower(), other)) for text in map(label, distinct)
        )
        return np.array([*indices, np.nan])[codes]

    def readable(self, cells: pd.Series) -> Any:
        """Return the cells as floats, datetimes or a Categorical, with gaps as gaps."""
        if self.reading == "nominal":
            codes, distinct = distinct_cells(cells)
            labels = np.array([*(label(cell) or None for cell in distinct), None], dtype=object)
            return pd.Categorical(labels[codes])
        values = self.read(cells)
        if self.reading == "ordered":
            ranks = np.nan_to_num(values, nan=-1).astype(int)
            return pd.Categorical.from_codes(ranks, list(self.levels), ordered=True)
        if self.reading == "date":
            moments = pd.DatetimeIndex(np.round(values * 1e6).astype("M8[us]"))
            zone = getattr(cells.dtype, "tz", None)
            return moments.tz_localize("UTC").tz_convert(zone) if zone else moments
        return values


def study_column(cells: pd.Series, name: Any, position: int) -> tuple[Column, str | None]:
    """Return how to read the column, and the reason to leave it out if there is one."""
    is_postcode = names_a_postcode(name)
    if not is_postcode and (quantity := quantity_of_dtype(cells.dtype)):
        return _with_reason(Column(name, position, quantity), cells)
    codes, distinct = distinct_cells(cells)
    counts = np.bincount(codes + 1, minlength=len(distinct) + 1)[1:]
    if isinstance(cells.dtype, pd.CategoricalDtype):
        if cells.dtype.ordered:
            levels = tuple(dict.fromkeys(map(label, cells.dtype.categories)))
            return _with_reason(Column(name, position, "ordered", levels), cells)
    elif not is_postcode and (quantity := _hidden_quantity(distinct, counts)):
        unread = np.isnan([*map(READERS[quantity], distinct)])
        strict = all(map(spells_gap, distinct[unread]))
        return _with_reason(Column(name, position, quantity, strict=strict), cells)
    return _study_categories(distinct, counts, len(cells), name, position)


def refuse_unread_quantities(column: Column, reason: str | None) -> None:
    """As categories, such a column's many values would be pooled or left out unnoticed."""
    if column.reading == "nominal" and (reason == IDENTIFIER or len(column.levels) == MAX_LEVELS):
        unread = [level for level in column.levels if _UNREAD_QUANTITY.fullmatch(level)]
        if 2 * len(unread) > len(column.levels):
            raise ValueError(
                f"Column {column.name!r} holds numbers or dates as text, such as {unread[0]!r}. "
                "Convert it, as with pd.read_csv's decimal and thousands or with pd.to_datetime. "
                "If these are codes, give it the dtype 'category' or the weight 0."
            )


def _with_reason(column: Column, cells: pd.Series) -> tuple[Column, str | None]:
    values = column.read(cells)
    reason = number_reason(values, column.name)
    if reason == IDENTIFIER and column.reading != "number":
        reason = None
    is_time = column.reading in ("date", "duration") or names_a_time(column.name)
    return column, reason or (IDENTIFIER if is_time and is_clock(values) else None)


def _hidden_quantity(distinct: Any, counts: Ints) -> Quantity | None:
    """Tell whether text or objects are, a few stray cells apart, numbers, dates or durations."""
    if len(distinct) > _PROBED_CELLS:
        probed = representative_rows(string_keys([*map(label, distinct)]), _PROBED_CELLS)
        distinct, counts = distinct[probed], counts[probed]
    present = np.array([not spells_gap(cell) for cell in distinct], dtype=bool)
    distinct, counts = distinct[present], counts[present]
    if all(isinstance(cell, bool | np.bool_) for cell in distinct):
        return None
    # Zero-padded digits of one length are postcodes or account numbers.
    labels = [label(cell) for cell in distinct]
    if len(set(map(len, labels))) == 1 and any(map(_PADDED_CODE.fullmatch, labels)):
        return None
    for quantity, read in READERS.items():
        if is_mostly_readable(~np.isnan([read(cell) for cell in distinct]), counts):
            return quantity
    return None


def is_mostly_readable(readable: Mask, counts: Ints) -> bool:
    """Tell from a column's distinct values, and their rows, whether the unreadable are strays."""
    if readable.sum() < _VALUES_PER_STRAY * (~readable).sum():
        return False  # A few levels, such as 1, 2, 3 and "4+".
    # Either share will do: one word for "unknown" may fill many rows.
    return bool(max(readable.mean(), np.average(readable, weights=counts)) >= _READABLE_SHARE)


def _study_categories(
    distinct: Any, counts: Ints, n_rows: int, name: Any, position: int
) -> tuple[Column, str | None]:
    tally: Counter[str] = Counter()
    for cell, count in zip(distinct, counts.tolist(), strict=True):
        tally[label(cell)] += count
    del tally[""]
    commonest = nsmallest(MAX_LEVELS, tally, key=lambda level: (-tally[level], level))
    column = Column(name, position, "nominal", tuple(sorted(commonest)))
    if len(tally) < 2:
        return column, CONSTANT if tally else EMPTY
    if is_nearly_empty(tally.total(), n_rows):
        return column, NEARLY_EMPTY
    unique = len(tally) > _IDENTIFIER_SHARE * tally.total() and 2 * tally.total() > n_rows
    is_code = unique or is_nearly_unique(np.fromiter(tally.values(), dtype=int))
    is_address = len(tally) > MAX_LEVELS and names_a_postcode(name)
    return column, IDENTIFIER if is_code or is_address else None
