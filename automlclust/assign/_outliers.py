"""How isolated a row is, compared with the usual row of its cluster."""

from dataclasses import dataclass

import numpy as np

from automlclust._typing import Floats, Ints, Mask
from automlclust.assign._rules import NeighbourRule

# In units of the usual variation. The far tail of a Gaussian cluster, about 1%, lies beyond.
_DEVIATIONS = 5.0
_LEAST_THRESHOLD = 1.5
_LEAST_RADIAL_THRESHOLD = 3.0


@dataclass(frozen=True, eq=False)
class _Radii:
    """Distances from the clusters' centres, in the scaled columns of the encoded rows.

    A view can hide what is odd about a row: its length, or a column or axis that it turns down.
    """

    scale: Floats
    centres: Floats
    floor: float

    @classmethod
    def fit(cls, X: Floats, labels: Ints, scale: Floats) -> "_Radii":
        scaled = X * scale
        # Without a floor, any row would stand out from a cluster of copies.
        spread = np.linalg.norm(np.subtract(*np.quantile(scaled, [0.75, 0.25], axis=0)))
        return cls(scale, _medians(scaled, labels), 0.1 * float(spread) or 1.0)

    def __call__(self, X: Floats, clusters: Ints) -> Floats:
        return np.hypot.reduce(X * self.scale - self.centres[clusters], axis=1, initial=self.floor)


@dataclass(frozen=True, eq=False)
class Outliers:
    """Scores rows, and says which are noise, by the span to their neighbours and by their radius.

    Attributes
    ----------
    usual
        Each cluster's median span, and its median radius if there are `radii`.
    thresholds
        A row is noise if either measure is this many times the usual one.
    """

    sampled: NeighbourRule
    radii: _Radii | None
    usual: Floats
    thresholds: Floats

    @classmethod
    def fit(cls, sampled: NeighbourRule, encoded: Floats | None, scale: Floats) -> "Outliers":
        labels = sampled.labels
        radii = None if encoded is None else _Radii.fit(encoded, labels, scale)
        measures = _measures(sampled, radii, encoded, sampled.reference, labels)
        usual = _medians(measures, labels)
        low, high = np.quantile(measures / usual[labels], [0.16, 0.84], axis=0)
        # For spans, the dense half tells the variation however much noise there is.
        by_span = max(low[0] ** -_DEVIATIONS, _LEAST_THRESHOLD)
        by_radius = np.maximum(high[1:] ** _DEVIATIONS, _LEAST_RADIAL_THRESHOLD)
        return cls(sampled, radii, usual, np.r_[by_span, by_radius])

    def scores(self, X: Floats, Z: Floats, clusters: Ints) -> Floats:
        """Put both measures on the span's scale, so that one threshold separates the noise."""
        ratios = _measures(self.sampled, self.radii, X, Z, clusters) / self.usual[clusters]
        return np.max(ratios ** (np.log(self.thresholds[0]) / np.log(self.thresholds)), axis=1)

    def is_noise(self, X: Floats, Z: Floats, clusters: Ints) -> Mask:
        return self.scores(X, Z, clusters) > self.thresholds[0]


def _measures(
    sampled: NeighbourRule, radii: _Radii | None, X: Floats | None, Z: Floats, clusters: Ints
) -> Floats:
    distances = sampled.neighbours(Z)[1]
    # The farther half: a sampled row finds itself first, and outliers can come in pairs.
    # The constant, 1% of the data's radius, keeps rows beside heaps of copies from standing out.
    spans = distances[:, distances.shape[1] // 2 :].mean(axis=1) + 0.01
    return spans[:, None] if radii is None or X is None else np.c_[spans, radii(X, clusters)]


def _medians(values: Floats, labels: Ints) -> Floats:
    return np.array([np.median(values[labels == c], axis=0) for c in range(labels.max() + 1)])
