"""Wide sparse matrices, such as TF-IDF, as unit vectors of at most 100 coordinates."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import normalize

from automlclust._typing import Floats, Ints
from automlclust.inputs._base import Layout, embedded_layout
from automlclust.inputs._cells import read_numbers
from automlclust.inputs._cosine import unit_rows
from automlclust.inputs._donors import refuse_infinity
from automlclust.inputs._keys import all_keys, representative_rows, sparse_keys
from automlclust.inputs._screening import ZERO_WEIGHT, weights_by_position
from automlclust.inputs._terms import RANK, term_vectors

MAX_NARROW_COLUMNS = 300
_SAMPLE_ROWS = 20_000
_SAMPLE_ENTRIES = 4_000_000
_MAX_TERMS = 50_000


@dataclass(frozen=True, eq=False)
class SparseReader:
    """Reads rows as a float64 CSR matrix: NaN as 0, the `weighted` columns times `weights`."""

    weighted: Ints
    weights: Floats

    @property
    def left_out(self) -> dict[int, str]:
        return dict.fromkeys(self.weighted[self.weights == 0].tolist(), ZERO_WEIGHT)

    def read(self, rows: Any) -> sparse.csr_array:
        if isinstance(rows, pd.DataFrame):
            rows = read_numbers(rows, np.arange(rows.shape[1]))
        matrix = sparse.csr_array(rows, dtype=np.float64, copy=True)
        slots, found = _look_up(self.weighted, matrix.indices)
        weights = self.weights[slots[found]]
        matrix.data[found] = np.where(weights > 0, matrix.data[found], 0) * weights
        refuse_infinity(matrix.data[None], matrix.indices)
        matrix.data[np.isnan(matrix.data)] = 0
        matrix.eliminate_zeros()
        return matrix

    def keys(self, rows: Any) -> Ints:
        return sparse_keys(self.read(rows))

    def all_keys(self, rows: Any) -> Ints:
        return all_keys(rows, self.keys, width=1 + rows.nnz // rows.shape[0])


@dataclass(frozen=True, eq=False)
class SparseEncoder:
    """Multiplies the columns at positions `terms` by `projection` and scales rows to length 1."""

    layout: Layout
    reader: SparseReader
    terms: Ints
    projection: Floats

    @property
    def left_out(self) -> dict[int, str]:
        return self.reader.left_out

    def encode(self, rows: Any) -> Floats:
        known = _select(normalize(self.reader.read(rows), norm="max"), self.terms)
        return unit_rows((known.astype(np.float32) @ self.projection).astype(np.float64))

    def keys(self, rows: Any) -> Ints:
        return self.reader.keys(rows)

    def distances(self, rows: Any, indices: Ints) -> None:
        return None

    def readable(self, rows: Any) -> None:
        return None


def is_wide_sparse(rows: Any) -> bool:
    return sparse.issparse(rows) and rows.shape[1] > MAX_NARROW_COLUMNS


def sparse_reader(n_columns: int, column_weights: Mapping[Any, float] | None) -> SparseReader:
    weights = weights_by_position(range(n_columns), column_weights)
    weighted = sorted(weights)
    return SparseReader(np.array(weighted, dtype=int), np.array([weights[at] for at in weighted]))


def fit_sparse_encoder(reader: SparseReader, rows: Any, seed: int) -> SparseEncoder:
    affordable = _SAMPLE_ENTRIES * rows.shape[0] // max(1, np.count_nonzero(rows.data))
    size = int(np.clip(affordable, 10 * RANK, _SAMPLE_ROWS))
    sample = reader.read(rows[representative_rows(reader.all_keys(rows), size)])
    if not sample.nnz:
        nothing = np.zeros((0, 1), dtype=np.float32)
        return SparseEncoder(embedded_layout(1), reader, np.zeros(0, dtype=int), nothing)
    sample = normalize(normalize(sample, norm="max"))  # The first step averts overflow.
    terms, slots = np.unique(sample.indices, return_inverse=True)
    mass = np.bincount(slots, weights=np.abs(sample.data))
    terms = terms[np.sort(np.argsort(-mass, kind="stable")[:_MAX_TERMS])]
    projection = term_vectors(_select(sample, terms), seed)
    return SparseEncoder(embedded_layout(projection.shape[1]), reader, terms, projection)


def _look_up(ordered: Ints, wanted: Ints) -> tuple[Ints, Ints]:
    slots = np.searchsorted(ordered, wanted)
    return slots, np.append(ordered, -1)[slots] == wanted


def _select(matrix: sparse.csr_array, columns: Ints) -> sparse.csr_array:
    """Keep the sorted `columns`. Unlike indexing, this allocates nothing of the matrix's width."""
    slots, found = _look_up(columns, matrix.indices)
    starts = np.append(0, np.cumsum(found))[matrix.indptr]
    shape = (matrix.shape[0], len(columns))
    return sparse.csr_array((matrix.data[found], slots[found], starts), shape=shape)
