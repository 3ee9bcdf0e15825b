"""Read the cells of one table column as numbers, moments, durations or labels."""

import datetime as dt
import re
from collections.abc import Callable
from decimal import Decimal
from math import isnan, nan
from numbers import Real
from typing import Any, Literal, TypeAlias

import numpy as np
import pandas as pd

from automlclust._typing import Floats, Ints
from automlclust.inputs._rows import NUMERIC_KINDS

Quantity: TypeAlias = Literal["number", "date", "duration"]

# Gaps only among numbers and dates: among categories, "NA" or "none" may be a real answer.
GAP_SPELLINGS = (
    *["", "?", "-", "--", "\N{EN DASH}", "\N{EM DASH}", ".", "..", "\\n"],
    *["na", "n/a", "n.a.", "<na>", "nan", "nat", "none", "null", "missing"],
    *["#n/a", "#div/0!", "#value!", "#ref!", "#name?", "#num!", "#null!"],
)
_GAPS = frozenset(GAP_SPELLINGS)
_NUMBER_TYPES = (float, int, Real, Decimal, np.bool_)
_ISO_DATE = re.compile(r"\d{4}-\d\d-\d\d")
_EPOCH = dt.datetime(1970, 1, 1, tzinfo=dt.UTC)
_SECOND = dt.timedelta(seconds=1)
_DTYPE_QUANTITIES: dict[str, Quantity] = {
    "i": "number",
    "u": "number",
    "f": "number",
    "M": "date",
    "m": "duration",
}


def quantity_of_dtype(dtype: Any) -> Quantity | None:
    return _DTYPE_QUANTITIES.get(dtype.kind)


def distinct_cells(column: pd.Series) -> tuple[Ints, Any]:
    """Return each row's index into the distinct values (-1 for a gap), and those values."""
    if column.dtype.kind == "c":
        raise ValueError(f"Complex data not supported: column {column.name!r} is complex.")
    try:
        codes, distinct = column.array.factorize()
    except (TypeError, NotImplementedError) as error:
        raise TypeError(
            f"Column {column.name!r} holds a list, dict or other container. Each cell of the "
            "X argument must be a string, a date or a number. To cluster a column of vectors, "
            "pass np.stack(column)."
        ) from error
    return codes, np.asarray(distinct, dtype=object)


def label(cell: Any) -> str:
    """Name a category, so that 1, 1.0 and " 1" are one level. A blank is a gap."""
    if type(cell) is str:
        return cell.strip()
    if isinstance(cell, bytes):
        cell = cell.decode(errors="backslashreplace")
    elif isinstance(cell, float | np.floating) and float(cell).is_integer():
        cell = int(cell)
    return str(cell).strip()


def spells_gap(cell: Any) -> bool:
    return label(cell).lower() in _GAPS


def _number(cell: Any) -> float:
    if type(cell) is not str and isinstance(cell, _NUMBER_TYPES):
        return float(cell)
    text = label(cell)
    try:
        # Python would read the code "309_1" as 3091.
        return nan if "_" in text else float(text)
    except ValueError:
        return nan


def _date(cell: Any) -> float:
    if isinstance(cell, pd.Period):
        cell = cell.start_time
    text = label(cell)
    try:
        moment = dt.datetime.fromisoformat(text if _ISO_DATE.match(text) else "")
    except ValueError:
        return nan
    return (moment.replace(tzinfo=moment.tzinfo or dt.UTC) - _EPOCH) / _SECOND


def _duration(cell: Any) -> float:
    if isinstance(cell, dt.time):
        cell = dt.datetime.combine(_EPOCH, cell, dt.UTC) - _EPOCH
    return pd.Timedelta(cell) / _SECOND if isinstance(cell, dt.timedelta | np.timedelta64) else nan


# Each gives NaN for a cell that it cannot read. Dates and durations come out in seconds.
READERS: dict[Quantity, Callable[[Any], float]] = {
    "duration": _duration,
    "date": _date,
    "number": _number,
}


def read_quantity(column: pd.Series, quantity: Quantity, *, strict: bool) -> Floats:
    """Return the column as float64 with NaN for gaps. Stray text is a gap unless `strict`."""
    kind = column.dtype.kind
    if quantity == "number" and kind in NUMERIC_KINDS:
        return column.to_numpy(dtype=np.float64, na_value=np.nan)
    if quantity == quantity_of_dtype(column.dtype) and isinstance(
        column.dtype, np.dtype | pd.DatetimeTZDtype
    ):
        times = column.to_numpy(dtype=f"{kind}8[us]")
        return np.where(np.isnat(times), np.nan, times.view(np.int64) / 1e6)
    codes, distinct = distinct_cells(column)
    values = np.array([*map(READERS[quantity], distinct), nan])
    if strict:
        for cell, value in zip(distinct, values.tolist(), strict=False):
            if isnan(value) and not spells_gap(cell):
                raise ValueError(f"Column {column.name!r} must hold {quantity}s, got {cell!r}.")
    return values[codes]


def read_numbers(table: pd.DataFrame, positions: Ints) -> Floats:
    """Return the columns at `positions` as one float64 matrix with NaN for gaps."""
    if len(positions) < table.shape[1]:
        table = table.take(positions, axis=1)
    if all(dtype.kind in NUMERIC_KINDS for dtype in set(table.dtypes.tolist())):
        return table.to_numpy(dtype=np.float64, na_value=np.nan)
    return np.column_stack([read_quantity(c, "number", strict=True) for _, c in table.items()])
