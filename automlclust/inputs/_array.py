"""Numeric arrays, and sparse matrices narrow enough to be treated as such."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from automlclust._typing import Floats, Ints
from automlclust.inputs._base import Layout
from automlclust.inputs._cells import read_numbers
from automlclust.inputs._donors import Donors, donor_count, fit_donors, refuse_infinity
from automlclust.inputs._keys import matrix_keys, representative_sample
from automlclust.inputs._rows import blocks
from automlclust.inputs._screening import (
    CONSTANT,
    EMPTY,
    HEAD_ROWS,
    NEARLY_EMPTY,
    is_nearly_empty,
    may_be_identifiers,
    number_reason,
    settle_left_out,
    weights_by_position,
)

_SAMPLE_CELLS = 2**20
_SAMPLE_ROWS = (100, 20_000)


def dense(rows: Any) -> Floats:
    return rows.toarray() if sparse.issparse(rows) else np.asarray(rows)


def marked_gaps(values: Floats, names: Sequence[Any] | Ints) -> Floats:
    """Replace NaN by infinity, which no value can be, so that rows with gaps can be hashed."""
    if np.isfinite(values).all():
        return values
    refuse_infinity(values, names)
    return np.where(np.isnan(values), np.inf, values)


def sample_size(n_columns: int) -> int:
    return int(np.clip(_SAMPLE_CELLS // max(1, n_columns), *_SAMPLE_ROWS))


@dataclass(frozen=True, eq=False)
class ArrayEncoder:
    """Keeps the columns at positions `kept` in their own units, and fills gaps from `donors`."""

    layout: Layout
    left_out: dict[int, str]
    kept: Ints
    donors: Donors

    def encode(self, rows: Any) -> Floats:
        return self._filled(rows).astype(np.float64, copy=False)

    def keys(self, rows: Any) -> Ints:
        return matrix_keys(self._filled(rows))

    def distances(self, rows: Any, indices: Ints) -> None:
        return None

    def readable(self, rows: Any) -> pd.DataFrame:
        return pd.DataFrame(
            _kept_columns(rows, self.kept), columns=self.kept, dtype=float, copy=True
        )

    def _filled(self, rows: Any) -> Floats:
        if not len(self.kept):
            return np.zeros((rows.shape[0], 1))
        return self.donors.fill(_kept_columns(rows, self.kept), self.kept)


def fit_array_encoder(
    rows: Any, column_weights: Mapping[Any, float] | None, *, keep_constants: bool = False
) -> ArrayEncoder:
    n_columns = rows.shape[1]
    weights = weights_by_position(range(n_columns), column_weights)
    reasons = _reasons_to_leave_out(rows)
    if keep_constants:
        reasons = {at: why for at, why in reasons.items() if why != CONSTANT}
    left_out = settle_left_out(reasons, weights, n_columns)
    kept = np.setdiff1d(np.arange(n_columns), list(left_out))
    multipliers = np.array([weights.get(at, 1.0) for at in kept.tolist()] or [1.0])
    layout = Layout(
        "numeric" if (multipliers == 1).all() else "mixed",
        np.ones(len(multipliers), dtype=bool),
        multipliers,
    )
    sample = representative_sample(
        rows,
        lambda block: matrix_keys(marked_gaps(_kept_columns(block, kept), kept)),
        donor_count(len(kept)),
    )
    donors = fit_donors(_kept_columns(sample, kept), np.zeros(len(kept), dtype=int))
    return ArrayEncoder(layout, left_out, kept, donors)


def _kept_columns(rows: Any, kept: Ints) -> Floats:
    if isinstance(rows, pd.DataFrame):
        return read_numbers(rows, kept)
    values = dense(rows)
    return values.take(kept, axis=1) if len(kept) < values.shape[1] else values


def _reasons_to_leave_out(rows: Any) -> dict[int, str]:
    # Only columns still in doubt are read, so the scan usually ends early.
    doubtful = np.arange(rows.shape[1])
    low = high = np.full(len(doubtful), np.nan)
    filled = np.zeros(len(doubtful), dtype=int)
    for block in blocks(*rows.shape):
        values = dense(rows[block][:, doubtful])
        low, high = np.fmin(low, np.fmin.reduce(values)), np.fmax(high, np.fmax.reduce(values))
        filled += np.count_nonzero(~np.isnan(values), axis=0)
        useless = ~(low < high) | is_nearly_empty(filled, rows.shape[0])
        still = useless & ~np.isinf(low) & ~np.isinf(high)
        doubtful, low, high, filled = doubtful[still], low[still], high[still], filled[still]
        if not len(doubtful):
            break
    whys = np.select([np.isnan(low), low == high], [EMPTY, CONSTANT], NEARLY_EMPTY)
    reasons = dict(zip(doubtful.tolist(), whys.tolist(), strict=True))
    suspects = np.flatnonzero(may_be_identifiers(dense(rows[:HEAD_ROWS]).astype(np.float64)))
    for at in np.setdiff1d(suspects, doubtful).tolist():
        if why := number_reason(_column(rows, at), at):
            reasons[at] = why
    return reasons


def _column(rows: Any, position: Any) -> Floats:
    return dense(rows[:, position : position + 1])[:, 0].astype(np.float64)
