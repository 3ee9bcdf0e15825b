"""Manhattan distance, for dense and for wide sparse rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.spatial.distance import cdist, pdist, squareform
from sklearn.metrics.pairwise import manhattan_distances

from automlclust._typing import Floats, Ints
from automlclust.inputs._balance import Balanced
from automlclust.inputs._base import Layout
from automlclust.inputs._keys import all_keys
from automlclust.inputs._landmarks import LandmarkMap, choose_landmarks, fit_landmark_map
from automlclust.inputs._rows import take
from automlclust.inputs._sparse import SparseReader


@dataclass(frozen=True, eq=False)
class ManhattanEncoder:
    """Places rows by their distances in `space` to `landmarks`."""

    layout: Layout
    space: Balanced
    landmarks: Floats
    map: LandmarkMap

    @property
    def left_out(self) -> dict[Any, str]:
        return self.space.base.left_out

    def encode(self, rows: Any) -> Floats:
        return self.map.place(
            rows, lambda block: cdist(self.space.encode(block), self.landmarks, "cityblock")
        )

    def keys(self, rows: Any) -> Ints:
        return self.space.base.keys(rows)

    def distances(self, rows: Any, indices: Ints) -> Floats:
        return _among(self.space.encode(take(rows, indices)))

    def readable(self, rows: Any) -> pd.DataFrame:
        return self.space.base.readable(rows)


@dataclass(frozen=True, eq=False)
class SparseManhattanEncoder:
    """The same, with `landmarks` as the data, indices and row starts of a CSR matrix."""

    layout: Layout
    reader: SparseReader
    landmarks: tuple[Floats, Ints, Ints]
    map: LandmarkMap

    @property
    def left_out(self) -> dict[int, str]:
        return self.reader.left_out

    def encode(self, rows: Any) -> Floats:
        shape = (len(self.map.mean_squares), rows.shape[1])
        landmarks = sparse.csr_array(self.landmarks, shape=shape)
        return self.map.place(rows, lambda block: _between(self.reader.read(block), landmarks))

    def keys(self, rows: Any) -> Ints:
        return self.reader.keys(rows)

    def distances(self, rows: Any, indices: Ints) -> Floats:
        chosen = self.reader.read(rows[indices])
        return _between(chosen, chosen)

    def readable(self, rows: Any) -> None:
        return None


def fit_manhattan_encoder(space: Balanced, rows: Any) -> ManhattanEncoder:
    landmarks = space.encode(take(rows, choose_landmarks(all_keys(rows, space.base.keys))))
    landmark_map = fit_landmark_map(_among(landmarks))
    return ManhattanEncoder(landmark_map.layout, space, landmarks, landmark_map)


def fit_sparse_manhattan_encoder(reader: SparseReader, rows: Any) -> SparseManhattanEncoder:
    landmarks = reader.read(rows[choose_landmarks(reader.all_keys(rows))])
    landmark_map = fit_landmark_map(_between(landmarks, landmarks))
    parts = (landmarks.data, landmarks.indices, landmarks.indptr)
    return SparseManhattanEncoder(landmark_map.layout, reader, parts, landmark_map)


def _among(values: Floats) -> Floats:
    return squareform(pdist(values, "cityblock"))


def _between(left: sparse.csr_array, right: sparse.csr_array) -> Floats:
    # scikit-learn's routine takes 32-bit indices only.
    left, right = (
        sparse.csr_array((m.data, m.indices.astype(np.int32), m.indptr.astype(np.int32)), m.shape)
        for m in (left, right)
    )
    return manhattan_distances(left, right)
