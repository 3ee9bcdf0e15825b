"""Cosine distance, which is Euclidean distance between rows of length 1."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from automlclust._typing import Floats, Ints
from automlclust.inputs._balance import Balanced
from automlclust.inputs._base import Layout
from automlclust.inputs._keys import matrix_keys


def unit_rows(values: Floats) -> Floats:
    """Scale each row to length 1. A row of zeros stays, equally far from all the others."""
    values = np.ascontiguousarray(values)
    with np.errstate(over="ignore", under="ignore"):
        lengths = np.sqrt(np.einsum("ij,ij->i", values, values))
    extreme = (lengths < 1e-140) | (lengths > 1e140)
    lengths[extreme] = np.hypot.reduce(np.abs(values[extreme]), axis=1)
    return values / np.where(lengths > 0, lengths, 1)[:, None]


@dataclass(frozen=True, eq=False)
class CosineEncoder:
    """Scales the rows of `space` to length 1."""

    layout: Layout
    space: Balanced

    @property
    def left_out(self) -> dict[Any, str]:
        return self.space.base.left_out

    def encode(self, rows: Any) -> Floats:
        return unit_rows(self.space.encode(rows))

    def keys(self, rows: Any) -> Ints:
        return matrix_keys(self.encode(rows))

    def distances(self, rows: Any, indices: Ints) -> None:
        return None

    def readable(self, rows: Any) -> pd.DataFrame:
        return self.space.base.readable(rows)
