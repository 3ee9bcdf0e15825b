"""OPTICS."""

from sklearn import cluster

from automlclust._typing import Ints
from automlclust.algorithms._base import Algorithm, Limits, Range
from automlclust.geometry import Points


def _ranges(limits: Limits) -> dict[str, Range]:
    return {"min_samples": [5, 10, 20], "xi": (0.01, 0.3), "min_cluster_size": (0.01, 0.3)}


def _ordering(points: Points, min_samples: int) -> cluster.OPTICS:
    model = cluster.OPTICS(min_samples=min_samples, metric="precomputed", cluster_method="dbscan")
    return model.fit(points.distances)


def _run(
    points: Points, limits: Limits, seed: int, min_samples: int, xi: float, min_cluster_size: float
) -> list[Ints]:
    min_samples = min(min_samples, len(points))
    fitted = points.shared(_ordering, min_samples)
    labels, _ = cluster.cluster_optics_xi(
        reachability=fitted.reachability_,
        predecessor=fitted.predecessor_,
        ordering=fitted.ordering_,
        min_samples=min_samples,
        min_cluster_size=min_cluster_size,
        xi=xi,
    )
    return [labels]


OPTICS = Algorithm("optics", _run, _ranges, max_rows=1000)
