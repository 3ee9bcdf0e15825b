"""Mean shift."""

import numpy as np
from sklearn.cluster import MeanShift

from automlclust._typing import Ints
from automlclust.algorithms._base import Algorithm, Limits, Range
from automlclust.geometry import Points

_SEEDS = 60


def _ranges(limits: Limits) -> dict[str, Range]:
    # The bandwidth is this quantile of the pairwise distances.
    return {"quantile": (0.01, 0.4)}


def _run(points: Points, limits: Limits, seed: int, quantile: float) -> list[Ints]:
    bandwidth = float(np.quantile(points.head(300).distances, quantile)) + 1e-9
    model = MeanShift(bandwidth=bandwidth, seeds=points.X[:_SEEDS], max_iter=30)
    return [model.fit_predict(points.X)]


MEAN_SHIFT = Algorithm("mean_shift", _run, _ranges, max_rows=2000)
