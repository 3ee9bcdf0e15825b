"""How isolated a row is, compared with the usual row of its cluster."""

from dataclasses import dataclass

import numpy as np

from automlclust._typing import Floats, Ints
from automlclust.assign._rules import NeighbourRule

# In units of the usual variation. The far tail of a Gaussian cluster, about 1%, lies beyond.
_DEVIATIONS = 5.0
_LEAST_THRESHOLD = 1.5


@dataclass(frozen=True, eq=False)
class Outliers:
    """Scores rows, and says which are noise.

    Attributes
    ----------
    usual
        Each cluster's median distance from a row to its neighbours.
    threshold
        Rows that score above this are noise.
    marks
        For each sampled row, 1 if the winning algorithm called it noise. A row is noise too if
        its nearest sampled row is marked.
    """

    usual: Floats
    threshold: float
    marks: Ints | None

    @classmethod
    def fit(cls, sampled: NeighbourRule, marks: Ints | None) -> "Outliers":
        spans = _spans(sampled.neighbours(sampled.reference)[1])
        clusters = range(sampled.labels.max() + 1)
        usual = np.array([np.median(spans[sampled.labels == cluster]) for cluster in clusters])
        # The dense half tells the variation however much noise there is.
        variation = -np.quantile(np.log(spans / usual[sampled.labels]), 0.16)
        return cls(usual, max(float(np.exp(_DEVIATIONS * variation)), _LEAST_THRESHOLD), marks)

    def scores(self, sampled: NeighbourRule, Z: Floats, clusters: Ints) -> Floats:
        return _spans(sampled.neighbours(Z)[1]) / self.usual[clusters]

    def is_noise(self, sampled: NeighbourRule, Z: Floats, clusters: Ints) -> Ints:
        if self.marks is not None:
            return self.marks[sampled.neighbours(Z)[0][:, 0]] > 0
        return self.scores(sampled, Z, clusters) > self.threshold


def _spans(distances: Floats) -> Floats:
    # The farther half: a sampled row finds itself first, and outliers can come in pairs.
    # The constant, 1% of the data's radius, keeps rows beside heaps of copies from standing out.
    return distances[:, distances.shape[1] // 2 :].mean(axis=1) + 0.01
