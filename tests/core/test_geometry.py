import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import cut_tree, linkage
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial.distance import cdist
from scipy.special import logsumexp
from scipy.stats import multivariate_normal
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

from automlclust.geometry import (
    Points,
    RowIndex,
    centroids,
    density_modes,
    expanded,
    intrinsic_dimension,
    mixture_labels,
    one_hot,
    posterior,
    principal_axes,
    spanning_tree,
    ward_labels,
)


@settings(max_examples=25, derandomize=True, database=None, deadline=None)
@given(n=st.integers(1, 900), d=st.integers(1, 12), count=st.integers(1, 21), ties=st.booleans())
def test_nearest_rows_match_brute_force(n, d, count, ties):
    X = np.random.default_rng(n).normal(size=(n + 30, d))
    X = X.round() if ties else X
    reference, queries, count = X[:n], X[-60:], min(count, n)
    indices, distances = RowIndex(reference).nearest(queries, count)
    exact = cdist(queries, reference)
    assert distances == pytest.approx(np.sort(exact, axis=1)[:, :count], abs=1e-7)
    assert distances == pytest.approx(np.take_along_axis(exact, indices, 1), abs=1e-7)


def test_a_row_is_never_its_own_neighbour_even_among_many_copies():
    points = Points(np.repeat(np.eye(8), 30, axis=0))
    assert not np.any(points.neighbours[0] == points.rows[:, None])


def test_shared_structures_are_built_once():
    points, calls = Points(np.zeros((3, 1))), []

    def build(points, size):
        calls.append(size)

    for size in 1, 1, 2, 1:
        points.shared(build, size)
    assert calls == [1, 2]


@pytest.mark.parametrize("d", [2, 12])
@pytest.mark.parametrize("min_samples", [1, 5])
def test_spanning_tree_is_as_short_as_the_exact_one(d, min_samples):
    X, _ = make_blobs(300, d, centers=4, center_box=(-30, 30), random_state=0)
    distances = cdist(X, X)
    core = np.sort(distances, axis=1)[:, min_samples]
    reach = np.maximum(distances, np.maximum.outer(core, core)) * (distances > 0)
    edges, lengths = spanning_tree(Points(X), min_samples)
    assert len(edges) == 299
    assert lengths.sum() == pytest.approx(minimum_spanning_tree(reach).sum(), rel=1e-3)


def test_ward_cut_matches_scipy():
    X = np.random.default_rng(0).normal(size=(200, 9))
    expected = cut_tree(linkage(X, "ward"), 7).ravel()
    assert adjusted_rand_score(expected, ward_labels(Points(X), 7)) == 1


@pytest.mark.parametrize("shape", [(200, 6), (10, 300), (500, 450)])
def test_principal_axes_match_scikit_learn(shape):
    X = np.random.default_rng(0).normal(size=shape) / np.arange(1, shape[1] + 1)
    axes, spreads = principal_axes(X - X.mean(axis=0))
    reference = PCA(3, svd_solver="full").fit(X)
    assert np.abs(reference.components_ @ axes[:, :3]) == pytest.approx(np.eye(3), abs=1e-3)
    assert spreads[:3] == pytest.approx(reference.singular_values_ / np.sqrt(len(X)), rel=1e-3)


def test_mixture_likelihood_matches_scipy():
    X, y = make_blobs([900, 1500], 2, cluster_std=[1, 3], random_state=0)
    X = X @ [[1, 0.8], [0, 1]]
    expansion, terms = expanded(Points(X), "full")
    _, likelihoods = posterior(expansion.fit(terms, one_hot(y)) @ terms)
    parts = [
        np.log(np.mean(y == c))
        + multivariate_normal(X[y == c].mean(axis=0), np.cov(X[y == c].T)).logpdf(X)
        for c in (0, 1)
    ]
    assert likelihoods - np.log(2 * np.pi) == pytest.approx(logsumexp(parts, axis=0), abs=0.05)


@pytest.mark.parametrize("covariance", ["full", "tied", "diag"])
def test_mixture_labels_match_scikit_learn(covariance):
    X, y = make_blobs(1500, 3, centers=3, cluster_std=[1.5, 2, 3], random_state=3)
    reference = GaussianMixture(3, covariance_type=covariance, means_init=centroids(X, y))
    found = mixture_labels(Points(X), covariance, y)
    assert adjusted_rand_score(reference.fit_predict(X), found) > 0.97


def test_centroid_mixture_is_k_means():
    X = np.random.default_rng(0).normal(size=(400, 3))
    start = np.arange(400) % 5
    reference = KMeans(5, init=centroids(X, start), tol=0).fit_predict(X)
    assert np.array_equal(mixture_labels(Points(X), "centroid", start, 300), reference)


def test_three_blobs_have_two_significant_passes():
    X, y = make_blobs(900, centers=[[0, 0], [6, 0], [40, 0]], random_state=0)
    modes = density_modes(Points(X))
    assert set(y[modes.peaks[-2:].ravel()]) == {0, 1, 2}
    assert modes.significance[-2] > 3 * modes.significance[-3]


def test_intrinsic_dimension_of_a_plane_in_ten_columns():
    rng = np.random.default_rng(0)
    X = rng.uniform(size=(1500, 2)) @ rng.normal(size=(2, 10))
    assert intrinsic_dimension(Points(X)) == pytest.approx(2, abs=0.2)
