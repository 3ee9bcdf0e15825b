import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist, pdist
from sklearn.cluster import KMeans
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics import adjusted_rand_score

from automlclust.inputs import as_rows, fit_encoder


def normal(*shape):
    return np.random.default_rng(0).normal(size=shape)


def topics(n_columns):
    rng = np.random.default_rng(0)
    topic = rng.integers(4, size=400)
    words = np.c_[
        rng.integers(500, size=(400, 8)), 50 * topic[:, None] + rng.integers(20, size=(400, 8))
    ]
    entries = (np.repeat(np.arange(400), 16), words.ravel())
    return sparse.coo_array((np.ones(words.size), entries), shape=(400, n_columns)), topic


@pytest.mark.parametrize("scale", [1, 1e-200, 1e200])
def test_cosine_keeps_angles_and_rows_of_zeros(scale):
    X = np.c_[normal(30, 3), np.ones(30)]
    encoder = fit_encoder(X * scale, metric="cosine")
    assert_allclose(pdist(encoder.encode(X * scale), "sqeuclidean") / 2, pdist(X, "cosine"))
    assert not encoder.encode(np.zeros((1, 4))).any()


@pytest.mark.parametrize(("form", "width"), [(np.asarray, 5), (sparse.csr_array, 400)])
def test_manhattan_distances_are_exact_and_weighted(form, width):
    X = normal(300, width)
    rows = as_rows(form(X))
    encoder = fit_encoder(rows, metric="manhattan", column_weights={0: 0, 1: 3})
    expected = cdist(X, X, "cityblock", w=[0, 3] + [1] * (width - 2))
    chosen = np.array([7, 3, 200])
    assert_allclose(encoder.distances(rows, chosen), expected[np.ix_(chosen, chosen)])


def test_manhattan_standardizes_numbers_beside_categories():
    table = pd.DataFrame({"grams": [1000, 3000, 1000, 3000], "pet": list("aabb")})
    distances = fit_encoder(table, metric="manhattan").distances(table, np.arange(4))
    assert_allclose(distances[0], [0, 2, 2, 4])


@pytest.mark.parametrize("scale", [1, 1e-15, 1e150])
def test_euclidean_distances_give_back_the_points_new_ones_included(scale):
    X = normal(400, 3)
    encoder = fit_encoder(cdist(X[:300], X[:300]) * scale, metric="precomputed")
    placed = encoder.encode(cdist(X, X[:300]) * scale)
    assert placed.shape == X.shape
    assert_allclose(pdist(placed / scale), pdist(X), atol=1e-8)


@pytest.mark.parametrize(
    ("matrix", "message"),
    [
        ([[0, 1, 2], [1, 0, 3]], "not square"),
        ([[0, 1], [2, 0]], "not symmetric"),
        ([[0, -1], [-1, 0]], "negative"),
        ([[0, np.nan], [np.nan, 0]], "not finite"),
        ([[1, 0.5], [0.5, 1]], "diagonal"),
    ],
)
def test_a_bad_distance_matrix_is_refused_with_its_fault(matrix, message):
    with pytest.raises(ValueError, match=message):
        fit_encoder(as_rows(matrix, "precomputed"), metric="precomputed")


def test_edit_distances_are_exact_and_a_gap_is_an_empty_string():
    rows = as_rows(pd.Series(["kitten", "sitting", None]), "levenshtein")
    encoder = fit_encoder(rows, metric="levenshtein")
    assert_array_equal(encoder.distances(rows, np.arange(3)), [[0, 3, 6], [3, 0, 7], [6, 7, 0]])
    assert_allclose(pdist(encoder.encode(rows)), [3, 6, 7])


def test_topics_are_found_in_tf_idf():
    counts, topic = topics(500)
    rows = as_rows(TfidfTransformer().fit_transform(counts))
    encoded = fit_encoder(rows).encode(rows)
    assert_allclose(np.linalg.norm(encoded, axis=1), 1)
    assert (
        adjusted_rand_score(topic, KMeans(4, n_init=3, random_state=0).fit_predict(encoded)) > 0.95
    )


def test_stock_phrases_of_function_words_do_not_hide_the_topics():
    rng, n = np.random.default_rng(0), 900
    topic = rng.integers(6, size=(n, 1))
    phrase = 5 * rng.integers(4, size=(n, 1)) + np.arange(5)
    words = np.c_[phrase, 20 + topic, 30 + 100 * topic + rng.integers(100, size=(n, 3))]
    entries = (np.repeat(np.arange(n), words.shape[1]), words.ravel())
    rows = as_rows(sparse.coo_array((np.ones(words.size), entries)))
    found = KMeans(6, n_init=3, random_state=0).fit_predict(fit_encoder(rows).encode(rows))
    assert adjusted_rand_score(topic.ravel(), found) > 0.95


def test_unused_sparse_columns_cost_nothing():
    narrow, vast = (as_rows(topics(width)[0]) for width in (500, 2**40))
    assert_array_equal(fit_encoder(vast).encode(vast), fit_encoder(narrow).encode(narrow))


def test_wide_sparse_gaps_are_zeros_and_infinity_is_refused():
    rows = as_rows(topics(500)[0])
    encoder = fit_encoder(rows)
    row = np.zeros((1, 500))
    row[0, 42] = np.nan
    assert not encoder.encode(sparse.csr_array(row)).any()
    row[0, 42] = np.inf
    with pytest.raises(ValueError, match="Column 42"):
        encoder.encode(sparse.csr_array(row))


def test_rounding_in_a_distance_matrix_is_forgiven():
    rows = as_rows([[-2e-16, 0.5], [0.5 + 1e-16, 2e-16]], "precomputed")
    distances = fit_encoder(rows, metric="precomputed").distances(rows, np.arange(2))
    assert_array_equal(distances, [[0, 0.5 + 1e-16], [0.5 + 1e-16, 0]])
