"""Gaussian mixtures, started from a cut of Ward's tree."""

from automlclust._typing import Ints
from automlclust.algorithms._base import Algorithm, Limits, Range
from automlclust.geometry import Covariance, Points, mixture_labels, ward_labels


def _ranges(limits: Limits) -> dict[str, Range]:
    return {"n_clusters": limits.cluster_range, "covariance": ["full", "tied", "diag"]}


def _run(
    points: Points, limits: Limits, seed: int, n_clusters: int, covariance: Covariance
) -> list[Ints]:
    return [mixture_labels(points, covariance, ward_labels(points, n_clusters))]


GMM = Algorithm("gmm", _run, _ranges)
