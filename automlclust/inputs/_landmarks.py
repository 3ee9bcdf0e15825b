"""Landmark multidimensional scaling: coordinates from a row's distances to a few fixed rows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np

from automlclust._typing import Floats, Ints
from automlclust.inputs._base import Layout, embedded_layout
from automlclust.inputs._keys import representative_rows
from automlclust.inputs._rows import blocks, take

_LANDMARKS = 256
_MAX_DIMENSIONS = 64
_NEGLIGIBLE_VARIANCE = 1e-6


@dataclass(frozen=True, eq=False)
class LandmarkMap:
    """Places rows by their distances to the landmarks, measured in `unit`s to avert overflow."""

    unit: float
    mean_squares: Floats
    projection: Floats

    @property
    def layout(self) -> Layout:
        return embedded_layout(self.projection.shape[1])

    def place(self, rows: Any, to_landmarks: Callable[[Any], Floats]) -> Floats:
        coordinates = np.empty((rows.shape[0], self.projection.shape[1]))
        for block in blocks(rows.shape[0], len(self.mean_squares)):
            squares = np.divide(to_landmarks(take(rows, block)), self.unit, dtype=np.float64) ** 2
            coordinates[block] = (self.mean_squares - squares) @ self.projection * self.unit
        return coordinates


def choose_landmarks(keys: Ints) -> Ints:
    """Choose among distinct rows: a copy adds nothing, and could crowd out a rare row."""
    ordered = np.sort(keys)
    distinct = ordered[np.append(True, ordered[1:] != ordered[:-1])]
    chosen = distinct[representative_rows(distinct, _LANDMARKS)]
    copies = np.flatnonzero(chosen[np.searchsorted(chosen[:-1], keys)] == keys)
    return copies[np.unique(keys[copies], return_index=True)[1]]


def fit_landmark_map(distances: Floats) -> LandmarkMap:
    """Classical scaling of the distances among the landmarks."""
    unit = float(distances.max()) or 1.0
    squares = np.divide(distances, unit, dtype=np.float64) ** 2
    means = squares.mean(axis=0)
    variances, axes = np.linalg.eigh((means + means[:, None] - squares - means.mean()) / 2)
    usable = np.flatnonzero(variances > _NEGLIGIBLE_VARIANCE * variances[-1])
    leading = usable[::-1][:_MAX_DIMENSIONS]
    if not len(leading):
        return LandmarkMap(unit, means, np.zeros((len(means), 1)))
    return LandmarkMap(unit, means, axes[:, leading] / (2 * np.sqrt(variances[leading])))
