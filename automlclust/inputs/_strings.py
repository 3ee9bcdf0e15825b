"""Strings under the Levenshtein distance."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from automlclust._typing import Floats, Ints
from automlclust.inputs._base import Layout
from automlclust.inputs._keys import string_keys
from automlclust.inputs._landmarks import LandmarkMap, choose_landmarks, fit_landmark_map


@dataclass(frozen=True, eq=False)
class StringEncoder:
    """Places strings by their edit distances to `landmarks`."""

    layout: Layout
    landmarks: tuple[str, ...]
    map: LandmarkMap

    @property
    def left_out(self) -> dict[Any, str]:
        return {}

    def encode(self, rows: Any) -> Floats:
        return self.map.place(rows, lambda block: _edit_distances(block, self.landmarks))

    def keys(self, rows: Any) -> Ints:
        return string_keys(rows)

    def distances(self, rows: Any, indices: Ints) -> Floats:
        chosen = rows[indices].tolist()
        return _edit_distances(chosen, chosen)

    def readable(self, rows: Any) -> pd.DataFrame:
        return pd.DataFrame({"text": rows})


def fit_string_encoder(rows: Any) -> StringEncoder:
    landmarks = tuple(map(str, rows[choose_landmarks(string_keys(rows))]))
    landmark_map = fit_landmark_map(_edit_distances(landmarks, landmarks))
    return StringEncoder(landmark_map.layout, landmarks, landmark_map)


def _edit_distances(left: Sequence[str], right: Sequence[str]) -> Floats:
    from rapidfuzz.distance import Levenshtein
    from rapidfuzz.process import cdist

    return cdist(left, right, scorer=Levenshtein.distance, dtype=np.float64)
