"""The coordinates in which a named metric measures dense rows."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from automlclust._typing import Floats
from automlclust.inputs._array import ArrayEncoder, sample_size
from automlclust.inputs._keys import representative_sample
from automlclust.inputs._table import TableEncoder


@dataclass(frozen=True, eq=False)
class Balanced:
    """The columns of `base`, less `centres` and times `scales`."""

    base: ArrayEncoder | TableEncoder
    centres: Floats
    scales: Floats

    def encode(self, rows: Any) -> Floats:
        values = self.base.encode(rows)
        if not self.centres.any() and (self.scales == 1).all():
            return values
        return (values - self.centres) * self.scales


def balance(base: ArrayEncoder | TableEncoder, rows: Any) -> Balanced:
    """Apply the weights. Numbers keep their units unless categories or dates stand beside them."""
    weights, measured = base.layout.weights, base.layout.measured
    if isinstance(base, ArrayEncoder) or all(c.reading == "number" for c in base.columns):
        return Balanced(base, np.zeros(len(weights)), weights)
    sample = base.encode(representative_sample(rows, base.keys, sample_size(len(weights))))
    centres = np.where(measured, sample.mean(axis=0), 0)
    spreads = np.hypot.reduce(sample - centres, axis=0) / np.sqrt(len(sample))
    varies = sample.min(axis=0) < sample.max(axis=0)
    return Balanced(base, centres, weights / np.where(measured & varies, spreads, 1))
