"""Spectral clustering of the neighbour graph."""

from scipy import sparse
from sklearn.cluster import KMeans
from sklearn.manifold import spectral_embedding

from automlclust._typing import Floats, Ints
from automlclust.algorithms._base import Algorithm, Limits, Range
from automlclust.geometry import Points, neighbour_graph


def _ranges(limits: Limits) -> dict[str, Range]:
    return {"n_clusters": limits.cluster_range}


def _embedding(points: Points, n_components: int) -> Floats:
    graph = points.shared(neighbour_graph)
    ends = graph.tails.astype("int32"), graph.heads.astype("int32")
    half = sparse.csr_array((graph.weights, ends), shape=(len(points), len(points)))
    return spectral_embedding(
        half + half.T, n_components=n_components, drop_first=False, random_state=0
    )


def _run(points: Points, limits: Limits, seed: int, n_clusters: int) -> list[Ints]:
    # Rounding up to a power of two lets many trials share one embedding.
    n_components = min(max(16, 1 << (n_clusters - 1).bit_length()), len(points) - 1)
    embedding = points.shared(_embedding, n_components)[:, :n_clusters]
    return [KMeans(n_clusters, random_state=seed).fit_predict(embedding)]


SPECTRAL = Algorithm("spectral", _run, _ranges, max_rows=2000)
