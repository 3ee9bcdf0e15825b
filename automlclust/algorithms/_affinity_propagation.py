"""Affinity propagation."""

import numpy as np
from sklearn.cluster import AffinityPropagation

from automlclust._typing import Ints
from automlclust.algorithms._base import Algorithm, Limits, Range
from automlclust.geometry import Points


def _ranges(limits: Limits) -> dict[str, Range]:
    # The preference is a multiple of the median similarity. More gives fewer clusters.
    return {"relative_preference": (0.5, 50.0), "damping": (0.6, 0.9)}


def _run(
    points: Points, limits: Limits, seed: int, relative_preference: float, damping: float
) -> list[Ints]:
    similarities = -np.square(points.distances, dtype=float)
    model = AffinityPropagation(
        affinity="precomputed",
        preference=relative_preference * np.median(similarities),
        damping=damping,
        random_state=seed,
    )
    return [model.fit_predict(similarities)]


AFFINITY_PROPAGATION = Algorithm("affinity_propagation", _run, _ranges, max_rows=600)
