"""BIRCH."""

from sklearn.cluster import Birch

from automlclust._typing import Ints
from automlclust.algorithms._base import Algorithm, Limits, Range
from automlclust.geometry import Points


def _ranges(limits: Limits) -> dict[str, Range]:
    # The threshold is a share of the view's radius.
    return {"n_clusters": limits.cluster_range, "threshold": (0.02, 0.5)}


def _run(
    points: Points, limits: Limits, seed: int, n_clusters: int, threshold: float
) -> list[Ints]:
    return [Birch(threshold=threshold, n_clusters=n_clusters).fit_predict(points.X)]


BIRCH = Algorithm("birch", _run, _ranges)
