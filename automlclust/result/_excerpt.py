"""The training rows that a model keeps, to describe its clusters by."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from automlclust._typing import Floats, Ints
from automlclust.inputs import Encoder, take
from automlclust.views import Sample

_MOST_ROWS_KEPT_WHOLE = 5000


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Training rows as the user knows them, without the left-out columns, to describe clusters by.

    Attributes
    ----------
    positions, weights
        Where each row stands in the input, and how many rows it stands for. They are all rows
        of a small input, and the sample of a large one.
    table
        Their cells, or None for sparse rows and distances. It has the columns but no rows
        where the cells would repeat `Sample.X`.
    nonzeros
        For wide sparse rows, the column indices and the row starts of the nonzero cells.
    """

    positions: Ints
    weights: Floats
    table: pd.DataFrame | None = None
    nonzeros: tuple[Ints, Ints] | None = None


def take_excerpt(rows: Any, encoder: Encoder, sample: Sample) -> Excerpt:
    n_rows, positions, weights = rows.shape[0], sample.positions, sample.weights
    if len(np.unique(positions)) < n_rows <= _MOST_ROWS_KEPT_WHOLE:
        positions, weights = np.arange(n_rows), np.ones(n_rows)
    if isinstance(rows, np.ndarray) and encoder.readable(rows[:1]) is None:
        return Excerpt(positions, weights)  # without copying a distance matrix
    kept = take(rows, positions)
    if (table := encoder.readable(kept)) is not None:
        is_repeat = encoder.layout.kind == "numeric" and np.array_equal(table, sample.X)
        return Excerpt(positions, weights, table.iloc[:0].copy() if is_repeat else table)
    marks = sparse.csr_array(kept, copy=True)
    marks.data = (np.abs(marks.data) > 0) & ~np.isin(marks.indices, list(encoder.left_out))
    marks.eliminate_zeros()
    return Excerpt(positions, weights, nonzeros=(marks.indices, marks.indptr))
