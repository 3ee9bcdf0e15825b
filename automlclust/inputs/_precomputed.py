"""Distance matrices. A row holds the distances to every training row."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from automlclust._typing import Floats, Ints
from automlclust.inputs._base import Layout
from automlclust.inputs._keys import all_keys, cell_bits, scramble
from automlclust.inputs._landmarks import LandmarkMap, choose_landmarks, fit_landmark_map
from automlclust.inputs._rows import ROUNDING, blocks

_TILE = 512
# Relative to the largest distance. Cancellation in float32 can leave this much near zero.
_COARSE_ROUNDING = 1e-3


@dataclass(frozen=True, eq=False)
class PrecomputedEncoder:
    """Places rows by their distances to the training rows at positions `landmarks`."""

    layout: Layout
    training_keys: Ints
    landmarks: Ints
    map: LandmarkMap

    @property
    def left_out(self) -> dict[Any, str]:
        return {}

    def encode(self, rows: Any) -> Floats:
        return self.map.place(rows, lambda block: block[:, self.landmarks])

    def keys(self, rows: Any) -> Ints:
        return scramble(_unordered_keys(rows) + self.training_keys[rows.argmin(axis=1)])

    def distances(self, rows: Any, indices: Ints) -> Floats:
        return _among(rows, indices)

    def readable(self, rows: Any) -> None:
        return None


def fit_precomputed_encoder(matrix: Floats) -> PrecomputedEncoder:
    _check_distance_matrix(matrix)
    keys = _training_keys(matrix)
    landmarks = choose_landmarks(keys)
    landmark_map = fit_landmark_map(_among(matrix, landmarks))
    return PrecomputedEncoder(landmark_map.layout, keys, landmarks, landmark_map)


def _among(matrix: Floats, indices: Ints) -> Floats:
    """Return the chosen distances without the rounding that the check tolerates."""
    chosen = matrix[np.ix_(indices, indices)].astype(np.float64, copy=False)
    chosen = np.maximum(chosen, chosen.T).clip(min=0)
    np.fill_diagonal(chosen, 0)
    return chosen


def _unordered_keys(rows: Floats) -> Ints:
    """Hash each row whatever the order of its columns, which is the order of the training rows."""
    keys = np.empty(len(rows), dtype=np.uint64)
    for block in blocks(*rows.shape, cells=2**15):
        keys[block] = scramble(cell_bits(rows[block])).sum(axis=1)
    return keys


def _training_keys(matrix: Floats) -> Ints:
    """Number the distinct rows that hold the same distances, such as the corners of a square."""
    first_copies = all_keys(matrix, lambda block: block.argmin(axis=1))
    pairs = np.column_stack([_unordered_keys(matrix), first_copies])
    distinct, slots = np.unique(pairs, axis=0, return_inverse=True)
    keys = distinct[:, 0]
    numbers = np.arange(len(keys)) - np.searchsorted(keys, keys)
    return scramble(keys + numbers.astype(np.uint64))[slots.ravel()]


def _check_distance_matrix(matrix: Floats) -> None:
    if matrix.shape[0] != matrix.shape[1]:
        raise ValueError(f"The distance matrix is not square: its shape is {matrix.shape}.")
    largest = float(matrix.max())
    tolerance = largest * (_COARSE_ROUNDING if matrix.dtype == np.float32 else ROUNDING)
    if matrix.diagonal().max() > largest * _COARSE_ROUNDING:
        raise ValueError(
            "The diagonal of the distance matrix is not zero. If it holds similarities, "
            "convert them to distances."
        )
    for top in range(0, len(matrix), _TILE):
        for left in range(top, len(matrix), _TILE):
            down, across = slice(top, top + _TILE), slice(left, left + _TILE)
            error = np.abs(np.subtract(matrix[down, across], matrix[across, down].T, dtype=float))
            if error.max() > tolerance:
                i, j = np.add(np.unravel_index(error.argmax(), error.shape), (top, left))
                raise ValueError(
                    f"The distance matrix is not symmetric: X[{i}, {j}] is {matrix[i, j]} "
                    f"but X[{j}, {i}] is {matrix[j, i]}."
                )
