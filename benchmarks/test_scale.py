"""Many rows, many clusters, rare clusters and a deadline."""

import time

import genieclust
import numpy as np
import pytest

from automlclust import AutoClusterer

from . import data
from .baselines import kmeans


@pytest.fixture
def against_kmeans(compare):
    """Compare a default fit, which has to find k, with one k-means fit that is told it."""

    def against_kmeans(X, y, **options):
        k = int(y.max()) + 1
        fit = AutoClusterer().fit_predict
        compare(lambda: fit(X), f"KMeans({k})", lambda: kmeans(X, k), truth=y, **options)

    return against_kmeans


def test_blobs_1m_x_20(against_kmeans, rows):
    X, y = data.blobs(rows(1_000_000), 20, 25)
    against_kmeans(X, y, rounds=3, most={"ratio": 3}, least={"ARI": 0.99})


def test_memmap_10m_x_10(compare, rows, tmp_path):
    X, y = data.blobs_on_disk(tmp_path / "rows.npy", rows(10_000_000), 10, 10)
    compare(
        lambda: AutoClusterer().fit_predict(X),
        "a tenth of the rows",
        lambda: AutoClusterer().fit_predict(X[: len(X) // 10]),
        truth=y,
        most={"ratio": 10, "MB": 1000},
    )


@pytest.mark.parametrize("make", [data.grid, data.sine])
def test_100_clusters_100k(against_kmeans, rows, make):
    against_kmeans(*make(rows(100_000)), least={"ARI": 0.9})


def test_rare_cluster_1m(against_kmeans, rows):
    X, y = data.with_rare_cluster(rows(1_000_000))

    def overlap(labels):
        # The ARI would hardly notice that a thousandth of the rows is misplaced.
        rare = y == y.max()
        found = labels == np.bincount(labels[rare]).argmax()
        return {"rare cluster's Jaccard": float(np.sum(rare & found) / np.sum(rare | found))}

    against_kmeans(X, y, figures=overlap, least={"rare cluster's Jaccard": 0.95})


@pytest.mark.parametrize("make", [data.rings, data.spirals])
def test_shapes_1m(against_kmeans, rows, make):
    against_kmeans(*make(rows(1_000_000)), least={"ARI": 0.99})


def test_embeddings_200k_x_384(against_kmeans, rows):
    against_kmeans(*data.embeddings(rows(200_000)), most={"ratio": 3})


def test_genie_50k_x_100(compare, rows):
    X, _ = data.blobs(rows(50_000), 100, 10)
    started = time.perf_counter()
    exact = genieclust.Genie(n_clusters=10).fit_predict(X)
    seconds = time.perf_counter() - started
    compare(
        lambda: AutoClusterer(algorithms=["genie"], n_clusters=10).fit_predict(X),
        "exact genieclust, also for the ARI",
        seconds,
        truth=exact,
        most={"ratio": 0.1},
        least={"ARI": 0.98},
    )


@pytest.mark.parametrize("limit", [0.5, 2])
def test_time_limit_1m(compare, rows, limit):
    X, y = data.blobs(rows(1_000_000), 20, 25)
    # This search would take far longer than the limit.
    model = AutoClusterer(budget=10_000, optimizer="random", time_limit=limit).fit(X)
    started = time.perf_counter()
    model.predict(X)
    allowed = 1.2 * limit + time.perf_counter() - started
    compare(
        lambda: model.fit_predict(X),
        "the limit, 20% and one predict",
        allowed,
        truth=y,
        most={"ratio": 1},
    )
