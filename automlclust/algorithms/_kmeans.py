"""k-means and mini-batch k-means."""

from sklearn.cluster import KMeans, MiniBatchKMeans

from automlclust._typing import Ints
from automlclust.algorithms._base import Algorithm, Limits, Range
from automlclust.geometry import Points, centroids, ward_labels


def _ranges(limits: Limits) -> dict[str, Range]:
    return {"n_clusters": limits.cluster_range}


def _run(points: Points, limits: Limits, seed: int, n_clusters: int) -> list[Ints]:
    # From Ward's cut one run beats many random starts.
    start = centroids(points.X, ward_labels(points, n_clusters))
    return [KMeans(len(start), init=start, max_iter=50).fit_predict(points.X)]


def _run_in_batches(points: Points, limits: Limits, seed: int, n_clusters: int) -> list[Ints]:
    return [MiniBatchKMeans(n_clusters, max_iter=10, random_state=seed).fit_predict(points.X)]


KMEANS = Algorithm("kmeans", _run, _ranges)
MINIBATCH_KMEANS = Algorithm("minibatch_kmeans", _run_in_batches, _ranges)
