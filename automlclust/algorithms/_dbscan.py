"""DBSCAN."""

import numpy as np
from sklearn import cluster

from automlclust._typing import Ints
from automlclust.algorithms._base import Algorithm, Limits, Range
from automlclust.geometry import Points


def _ranges(limits: Limits) -> dict[str, Range]:
    # eps is a multiple of the median core distance, so that one range suits every view.
    return {"relative_eps": (0.5, 5.0), "min_samples": (2, 20)}


def _run(
    points: Points, limits: Limits, seed: int, relative_eps: float, min_samples: int
) -> list[Ints]:
    core = points.neighbours[1][:, : max(min_samples - 1, 1)][:, -1]
    eps = relative_eps * np.median(core) + 1e-9
    model = cluster.DBSCAN(eps, min_samples=min_samples, metric="precomputed")
    return [model.fit_predict(points.distances)]


DBSCAN = Algorithm("dbscan", _run, _ranges)
