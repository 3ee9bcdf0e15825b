"""k-medoids. This is the only module that touches the GPL-licensed kmedoids package."""

from automlclust._typing import Ints
from automlclust.algorithms._base import Algorithm, Limits, Range
from automlclust.geometry import Points


def _ranges(limits: Limits) -> dict[str, Range]:
    return {"n_clusters": limits.cluster_range}


def _run(points: Points, limits: Limits, seed: int, n_clusters: int) -> list[Ints]:
    from kmedoids import fasterpam

    result = fasterpam(points.distances, n_clusters, max_iter=10, random_state=seed, n_cpu=1)
    return [result.labels.astype(int)]


KMEDOIDS = Algorithm("kmedoids", _run, _ranges, max_rows=2500)
