"""Numeric arrays, and sparse matrices narrow enough to be treated as such."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from automlclust._typing import Floats, Ints
from automlclust.inputs._base import Layout
from automlclust.inputs._cells import read_numbers
from automlclust.inputs._keys import matrix_keys, representative_sample
from automlclust.inputs._rows import blocks
from automlclust.inputs._screening import (
    CONSTANT,
    EMPTY,
    HEAD_ROWS,
    may_be_identifiers,
    number_reason,
    settle_left_out,
    weights_by_position,
)

_SAMPLE_CELLS = 2**20
_SAMPLE_ROWS = (100, 20_000)


def dense(rows: Any) -> Floats:
    return rows.toarray() if sparse.issparse(rows) else np.asarray(rows)


def fill_gaps(values: Floats, fills: Floats, names: Sequence[Any] | Ints) -> Floats:
    """Replace NaN by each column's fill, without a copy if there is none. Refuse infinity."""
    finite = np.isfinite(values)
    if finite.all():
        return values
    infinite = np.isinf(values).any(axis=0)
    if infinite.any():
        name = names[int(infinite.argmax())]
        shown = repr(name) if isinstance(name, str) else name
        raise ValueError(f"Column {shown} contains infinity (inf). Use NaN for a missing value.")
    return np.where(finite, values, fills)


def sample_size(n_columns: int) -> int:
    return int(np.clip(_SAMPLE_CELLS // max(1, n_columns), *_SAMPLE_ROWS))


def medians(values: Floats) -> Floats:
    """Return each column's median, ignoring NaN, or NaN for an empty column."""
    ordered = np.sort(values.astype(np.float64), axis=0)
    counts = np.count_nonzero(~np.isnan(ordered), axis=0)
    columns = np.arange(ordered.shape[1])
    # Halving first cannot overflow.
    return ordered[(counts - 1) // 2, columns] / 2 + ordered[counts // 2, columns] / 2


@dataclass(frozen=True, eq=False)
class ArrayEncoder:
    """Keeps the columns at positions `kept` in their own units, with `fills` for gaps."""

    layout: Layout
    left_out: dict[int, str]
    kept: Ints
    fills: Floats

    def encode(self, rows: Any) -> Floats:
        return self._filled(rows).astype(np.float64, copy=False)

    def keys(self, rows: Any) -> Ints:
        return matrix_keys(self._filled(rows))

    def distances(self, rows: Any, indices: Ints) -> None:
        return None

    def readable(self, rows: Any) -> pd.DataFrame:
        return pd.DataFrame(self._selected(rows), columns=self.kept, dtype=float, copy=True)

    def _selected(self, rows: Any) -> Floats:
        if isinstance(rows, pd.DataFrame):
            return read_numbers(rows, self.kept)
        values = dense(rows)
        return values.take(self.kept, axis=1) if self.left_out else values

    def _filled(self, rows: Any) -> Floats:
        if not len(self.kept):
            return np.zeros((rows.shape[0], 1))
        return fill_gaps(self._selected(rows), self.fills, self.kept)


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
    # Until the medians are known, gaps hash as infinity, which no value can be.
    draft = ArrayEncoder(layout, left_out, kept, np.full(len(kept), np.inf))
    sample = representative_sample(rows, draft.keys, sample_size(len(kept)))
    fills = medians(draft._selected(sample))
    for unseen in np.flatnonzero(np.isnan(fills)):
        fills[unseen] = medians(_column(rows, kept[unseen])[:, None])[0]
    return replace(draft, fills=np.nan_to_num(fills))


def _reasons_to_leave_out(rows: Any) -> dict[int, str]:
    # Only columns that have not varied yet are read, so the scan usually ends at once.
    flat = np.arange(rows.shape[1])
    low = high = np.full(len(flat), np.nan)
    for block in blocks(*rows.shape):
        values = dense(rows[block][:, flat])
        low, high = np.fmin(low, np.fmin.reduce(values)), np.fmax(high, np.fmax.reduce(values))
        still_flat = ~(low < high) & ~np.isinf(low)
        flat, low, high = flat[still_flat], low[still_flat], high[still_flat]
        if not len(flat):
            break
    reasons = dict(
        zip(flat.tolist(), np.where(np.isnan(low), EMPTY, CONSTANT).tolist(), strict=True)
    )
    suspects = np.flatnonzero(may_be_identifiers(dense(rows[:HEAD_ROWS]).astype(np.float64)))
    for at in np.setdiff1d(suspects, flat).tolist():
        if why := number_reason(_column(rows, at), at):
            reasons[at] = why
    return reasons


def _column(rows: Any, position: Any) -> Floats:
    return dense(rows[:, position : position + 1])[:, 0].astype(np.float64)
