"""Data with more rows than the search looks at."""

import numpy as np
import pytest
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.metrics import pairwise_distances_argmin

from automlclust import AutoClusterer
from automlclust.inputs import fit_encoder
from automlclust.views import draw_sample


@pytest.mark.parametrize("min_cluster_size", [None, 200])
def test_a_rare_cluster_is_found(min_cluster_size):
    centres = 12 * np.eye(5)
    X, y = make_blobs([100_000, 100_000, 60_000, 40_000, 300], centers=centres, random_state=0)
    labels = AutoClusterer(min_cluster_size=min_cluster_size).fit_predict(X)
    assert np.array_equal(labels == 4, y == 4)
    assert ari(y, labels) > 0.999


def test_a_cluster_that_turns_out_too_small_joins_its_neighbour():
    X, y = make_blobs([30_000, 20_000, 999], centers=12 * np.eye(3), random_state=0)
    for seed in range(2):
        labels = AutoClusterer(3, min_cluster_size=1000, random_state=seed).fit_predict(X)
        assert np.bincount(labels).min() >= 1000
        assert ari(y[y < 2], labels[y < 2]) > 0.9


@pytest.mark.parametrize(
    ("X", "k"),
    [
        (make_blobs([3500, 500, 200], random_state=0)[0], 3),
        (make_moons(4200, noise=0.05, random_state=0)[0], 7),
        (np.random.default_rng(0).standard_t(2, (4200, 6)), 20),
    ],
)
def test_demands_that_leave_no_row_to_spare_are_met(X, k):
    model = AutoClusterer(2, n_clusters=k, min_cluster_size=len(X) // k).fit(X)
    assert np.bincount(model.labels_).tolist() == [len(X) // k] * k
    assert np.array_equal(model.predict(X), model.labels_)


def test_a_short_time_limit_shrinks_the_sample_and_skips_the_sharpening(monkeypatch):
    monkeypatch.setattr("automlclust.assign._gaussian_fit.fit_mixture", None)
    X, y = make_blobs(20_000, centers=12 * np.eye(3), random_state=0)
    model = AutoClusterer(time_limit=1e-3).fit(X)
    assert model.trials_.sample_size.max() < 1100
    assert ari(y, model.labels_) > 0.999


def test_sample_weights_estimate_the_sizes_of_ordinary_clusters():
    X, y = make_blobs(100_000, 20, centers=60, cluster_std=2, random_state=1)
    sample = draw_sample(X, fit_encoder(X), seed=0)
    assert len(sample.X) == 5000
    assert np.bincount(y[sample.positions], sample.weights) == pytest.approx(1667, rel=0.4)


def test_sparse_fringes_are_not_taken_for_rare_groups():
    X, _ = make_circles(100_000, factor=0.5, noise=0.03, random_state=0)
    assert len(draw_sample(X, fit_encoder(X), seed=0).X) < 5030


@pytest.mark.parametrize("n_columns", [2, 12])
def test_rings_are_labelled_beyond_the_sample(n_columns):
    rng = np.random.default_rng(0)
    rings, y = make_circles(40_000, factor=0.5, noise=0.03, random_state=0)
    X = np.r_[rings, rings + np.array([2.6, 0])]
    X = X @ np.linalg.qr(rng.normal(size=(n_columns, 2)))[0].T
    model = AutoClusterer(n_clusters=4).fit(X + rng.normal(0, 0.002, X.shape))
    assert ari(np.r_[y, y + 2], model.labels_) > 0.999
    assert np.array_equal(model.predict_proba(X[:500]).argmax(axis=1), model.predict(X[:500]))
    # In many columns the neighbour vote would be slow.
    assert model.clustering_.assigner.gaussian is not None or n_columns == 2


def test_single_rows_among_heaps_of_copies_count_as_distinct():
    counts = [20_002, 20_001, 20_000, 2, 1]
    labels = AutoClusterer(n_clusters=5).fit_predict(np.repeat(np.eye(5), counts, axis=0))
    assert np.bincount(labels).tolist() == counts


def test_borders_between_touching_clusters_come_close_to_the_true_ones():
    centres = [(4.5 * i, 4.5 * j) for i in range(10) for j in range(10)]
    X, y = make_blobs(100_000, centers=centres, random_state=0)
    ideal = ari(y, pairwise_distances_argmin(X, centres))
    assert ari(y, AutoClusterer().fit_predict(X)) > ideal - 0.012
