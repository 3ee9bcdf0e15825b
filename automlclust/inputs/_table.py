"""Tables, whose columns may hold numbers, categories and dates."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from automlclust._typing import Floats, Ints
from automlclust.inputs._array import dense, marked_gaps
from automlclust.inputs._base import Layout
from automlclust.inputs._cells import quantity_of_dtype, read_numbers
from automlclust.inputs._columns import MAX_LEVELS, Column, refuse_unread_quantities, study_column
from automlclust.inputs._donors import Donors, donor_count, fit_donors
from automlclust.inputs._keys import matrix_keys, representative_sample
from automlclust.inputs._relevance import category_weights
from automlclust.inputs._rows import MAX_DENSE_COLUMNS, TEXT_ADVICE
from automlclust.inputs._screening import (
    CONSTANT,
    HEAD_ROWS,
    IDENTIFIER,
    has_telling_name,
    is_nearly_empty,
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
    donors
        The rows that gaps are filled from. In a mostly empty nominal column they give -1.
    indicators
        Per nominal column, a row for each level, then one for other levels and one for -1.
    """

    layout: Layout
    left_out: dict[Any, str]
    columns: tuple[Column, ...]
    donors: Donors
    indicators: tuple[Floats, ...]

    @property
    def faint_columns(self) -> list[Any]:
        """The names of the columns that count for less than half."""
        weights = zip(_encoded_columns(self.columns), self.layout.weights, strict=False)
        return list(dict.fromkeys(column.name for column, weight in weights if weight < 0.5))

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

    def _filled(self, rows: Any) -> Floats:
        if not self.columns:
            return np.zeros((rows.shape[0], 1))
        return self.donors.fill(_read(rows, self.columns), [c.name for c in self.columns])


def _read(rows: Any, columns: tuple[Column, ...]) -> Floats:
    table = _as_table(rows)
    plain = np.array([c.reading == "number" and c.strict for c in columns], dtype=bool)
    numbers = read_numbers(table, np.array([c.position for c in columns], int)[plain])
    if plain.all():
        return numbers
    values = np.empty((len(table), len(columns)))
    values[:, plain] = numbers
    for at in np.flatnonzero(~plain):
        values[:, at] = columns[at].read(_cells_at(table, columns[at].position))
    return values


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
    dtypes = table.dtypes.tolist()
    for at, (column, why) in studied.items():
        if at not in weights and not isinstance(dtypes[at], pd.CategoricalDtype):
            refuse_unread_quantities(column, why)
    _refuse_free_text(
        [c for c in columns if reasons.get(c.position) == IDENTIFIER and c.position not in weights]
    )
    layout = _layout(columns, weights)
    sample = representative_sample(
        table,
        lambda block: matrix_keys(marked_gaps(_read(block, columns), [c.name for c in columns])),
        donor_count(len(layout.weights)),
    )
    values, indicators = _read(sample, columns).copy(), []
    for codes, column in zip(values.T, columns, strict=True):
        if column.reading == "nominal":
            indicators.append(_indicators(codes, len(column.levels)))
            # Guessing most of a column's categories would make up sharp groups.
            if np.isnan(codes).mean() > 0.5:
                codes[:] = -1
    n_levels = np.array([len(c.levels) * (c.reading == "nominal") for c in columns], dtype=int)
    reasons_by_name = {names[at]: why for at, why in left_out.items()}
    donors = fit_donors(values, n_levels)
    if indicators:
        learned = category_weights(values, n_levels > 0, donors)
        layout = _layout(columns, {columns[at].position: w for at, w in learned.items()} | weights)
    return TableEncoder(layout, reasons_by_name, columns, donors, tuple(indicators))


def _study_columns(
    table: pd.DataFrame, names: list[Any], weights: Mapping[int, float]
) -> dict[int, tuple[Column, str | None]]:
    numbers = np.flatnonzero([quantity_of_dtype(dtype) == "number" for dtype in table.dtypes])
    head = read_numbers(table.iloc[:HEAD_ROWS], numbers)
    filled = table.iloc[: len(table) // 10 + 1, numbers].notna().to_numpy().sum(axis=0)
    doubtful = may_be_left_out(head) | is_nearly_empty(filled, len(table))
    cleared = {at for at in numbers[~doubtful].tolist() if not has_telling_name(names[at])}
    return {
        at: (Column(name, at, "number"), None)
        if at in cleared
        else study_column(_cells_at(table, at), name, at)
        for at, name in enumerate(names)
        if weights.get(at) != 0
    }


def _refuse_free_text(identifiers: list[Column]) -> None:
    """As categories, nearly all such texts would be pooled, and so count as equal."""
    if names := [repr(column.name) for column in identifiers if len(column.levels) == MAX_LEVELS]:
        shown = ", ".join(names[:3] + ["..."] * (len(names) > 3))
        raise ValueError(
            f"The text in {shown} is different in nearly every row, and no other column can be "
            f"clustered. {TEXT_ADVICE}"
        )


def _encoded_columns(columns: tuple[Column, ...]) -> list[Column]:
    """Return the source of each encoded column: the measured ones, then the indicators."""
    measured = [c for c in columns if c.reading != "nominal"]
    return measured + [
        c for c in columns if c.reading == "nominal" for _ in range(len(c.levels) or 1)
    ]


def _layout(columns: tuple[Column, ...], weights: Mapping[int, float]) -> Layout:
    encoded = _encoded_columns(columns)
    multipliers = np.array([weights.get(c.position, 1.0) for c in encoded] or [1.0])
    if len(multipliers) > MAX_DENSE_COLUMNS:
        raise ValueError(
            f"The table expands to {len(multipliers):,} columns; "
            f"the limit is {MAX_DENSE_COLUMNS:,}."
        )
    plain = all(c.reading == "number" for c in columns) and (multipliers == 1).all()
    is_measured = np.array([c.reading != "nominal" for c in encoded] or [True])
    return Layout("numeric" if plain else "mixed", is_measured, multipliers)


def _indicators(codes: Floats, n_levels: int) -> Floats:
    """An unfilled gap gets the levels' shares, so that it leans to no level."""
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
