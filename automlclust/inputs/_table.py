"""Tables, whose columns may hold numbers, categories and dates."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd

from automlclust._typing import Floats, Ints
from automlclust.inputs._array import dense, fill_gaps, medians, sample_size
from automlclust.inputs._base import Layout
from automlclust.inputs._cells import quantity_of_dtype, read_numbers
from automlclust.inputs._columns import Column, study_column
from automlclust.inputs._keys import matrix_keys, representative_sample
from automlclust.inputs._rows import MAX_DENSE_COLUMNS
from automlclust.inputs._screening import (
    CONSTANT,
    HEAD_ROWS,
    may_be_left_out,
    settle_left_out,
    weights_by_position,
)


@dataclass(frozen=True, eq=False)
class TableEncoder:
    """Encodes measured columns in their own units, followed by one indicator per category.

    Indicators are not scaled. Two rows of different categories are then at squared distance 2,
    the mean for two rows of a standardized number, however rare the categories are.

    Attributes
    ----------
    columns
        The kept input columns, in the table's order.
    fills
        Per kept column, what a gap is read as: the median, or -1 among nominal categories.
    indicators
        Per nominal column, a row for each level, then one for other levels and one for a gap.
    """

    layout: Layout
    left_out: dict[Any, str]
    columns: tuple[Column, ...]
    fills: Floats
    indicators: tuple[Floats, ...] = ()

    def encode(self, rows: Any) -> Floats:
        values = self._filled(rows)
        if not self.indicators:
            return values
        nominal = np.array([column.reading == "nominal" for column in self.columns])
        codes = values[:, nominal].astype(np.intp).T
        expanded = [table[code] for table, code in zip(self.indicators, codes, strict=True)]
        return np.hstack([values[:, ~nominal], *expanded])

    def keys(self, rows: Any) -> Ints:
        return matrix_keys(self._filled(rows))

    def distances(self, rows: Any, indices: Ints) -> None:
        return None

    def readable(self, rows: Any) -> pd.DataFrame:
        table = _as_table(rows)
        cells = {c.name: c.readable(_cells_at(table, c.position)) for c in self.columns}
        return pd.DataFrame(cells, index=pd.RangeIndex(len(table)))

    def _read(self, rows: Any) -> Floats:
        table = _as_table(rows)
        plain = np.array([c.reading == "number" and c.strict for c in self.columns], dtype=bool)
        numbers = read_numbers(table, np.array([c.position for c in self.columns], int)[plain])
        if plain.all():
            return numbers
        values = np.empty((len(table), len(self.columns)))
        values[:, plain] = numbers
        for at in np.flatnonzero(~plain):
            values[:, at] = self.columns[at].read(_cells_at(table, self.columns[at].position))
        return values

    def _filled(self, rows: Any) -> Floats:
        if not self.columns:
            return np.zeros((rows.shape[0], 1))
        return fill_gaps(self._read(rows), self.fills, [column.name for column in self.columns])


def fit_table_encoder(
    table: pd.DataFrame, column_weights: Mapping[Any, float] | None, *, keep_constants: bool = False
) -> TableEncoder:
    weights = weights_by_position(table.columns.tolist(), column_weights)
    names = [_plain_name(name) for name in table.columns.tolist()]
    studied = _study_columns(table, names, weights)
    reasons = {
        at: why
        for at, (column, why) in studied.items()
        if why and not (keep_constants and why == CONSTANT and column.reading == "number")
    }
    left_out = settle_left_out(reasons, weights, len(names))
    columns = tuple(column for at, (column, _) in studied.items() if at not in left_out)
    # Until the medians are known, gaps hash as infinity, which no value can be.
    draft = TableEncoder(
        _layout(columns, weights),
        {names[at]: why for at, why in left_out.items()},
        columns,
        np.full(len(columns), np.inf),
    )
    sample = draft._read(representative_sample(table, draft.keys, sample_size(len(columns))))
    fills, indicators = medians(sample), []
    for at, column in enumerate(columns):
        if column.reading == "nominal":
            fills[at] = -1
            indicators.append(_indicators(sample[:, at], len(column.levels)))
        elif np.isnan(fills[at]):
            fills[at] = medians(column.read(_cells_at(table, column.position))[:, None])[0]
    return replace(draft, fills=np.nan_to_num(fills), indicators=tuple(indicators))


def _study_columns(
    table: pd.DataFrame, names: list[Any], weights: Mapping[int, float]
) -> dict[int, tuple[Column, str | None]]:
    numbers = np.flatnonzero([quantity_of_dtype(dtype) == "number" for dtype in table.dtypes])
    head = read_numbers(table.iloc[:HEAD_ROWS], numbers)
    cleared = set(numbers[~may_be_left_out(head)].tolist())
    return {
        at: (Column(name, at, "number"), None)
        if at in cleared
        else study_column(_cells_at(table, at), name, at)
        for at, name in enumerate(names)
        if weights.get(at) != 0
    }


def _layout(columns: tuple[Column, ...], weights: Mapping[int, float]) -> Layout:
    measured = [c for c in columns if c.reading != "nominal"]
    indicated = [c for c in columns if c.reading == "nominal" for _ in range(len(c.levels) or 1)]
    multipliers = np.array([weights.get(c.position, 1.0) for c in measured + indicated] or [1.0])
    if len(multipliers) > MAX_DENSE_COLUMNS:
        raise ValueError(
            f"The table expands to {len(multipliers):,} columns; "
            f"the limit is {MAX_DENSE_COLUMNS:,}."
        )
    plain = all(c.reading == "number" for c in columns) and (multipliers == 1).all()
    is_measured = np.arange(len(multipliers)) < len(multipliers) - len(indicated)
    return Layout("numeric" if plain else "mixed", is_measured, multipliers)


def _indicators(codes: Floats, n_levels: int) -> Floats:
    """A gap gets the levels' shares, so that it leans to no level and forms no group."""
    table = np.eye(n_levels + 2, max(1, n_levels))
    table[n_levels:] = 0
    present = codes[~np.isnan(codes)].astype(np.intp)
    table[-1, :n_levels] = np.bincount(present, minlength=n_levels)[:n_levels]
    table[-1] /= max(1, len(present))
    return table


def _as_table(rows: Any) -> pd.DataFrame:
    return rows if isinstance(rows, pd.DataFrame) else pd.DataFrame(dense(rows), copy=False)


def _cells_at(table: pd.DataFrame, position: int) -> pd.Series:
    return table.iloc[:, position]


def _plain_name(name: Any) -> Any:
    """Return a name that JSON can hold."""
    if isinstance(name, tuple):
        return tuple(map(_plain_name, name))
    name = name.item() if isinstance(name, np.generic) else name
    return name if isinstance(name, str | int | float) else str(name)
