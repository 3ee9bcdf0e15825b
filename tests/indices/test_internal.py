from itertools import combinations
from types import SimpleNamespace

import numpy as np
import pytest
from hdbscan.validity import validity_index as hdbscan_dbcv
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import cdist
from scipy.special import expit
from sklearn import metrics
from sklearn.datasets import make_blobs, make_moons

from automlclust.indices import INDICES, validity_index

every_index = pytest.mark.parametrize("name", INDICES)


def geometry(X):
    return SimpleNamespace(X=X, distances=cdist(X, X).astype(np.float32))


def groups(X, labels):
    return [X[labels == label] for label in np.unique(labels)]


def radii(rows):
    return np.linalg.norm(rows - rows.mean(axis=0), axis=1)


def naive_dunn(X, labels):
    clusters = groups(X, labels)
    gap = min(cdist(a, b).min() for a, b in combinations(clusters, 2))
    return gap / max(cdist(a, a).max() for a in clusters)


def naive_coggins_jain(X, labels):
    return min(
        np.linalg.norm(a.mean(axis=0) - b.mean(axis=0)) / np.sqrt(np.mean(radii(own) ** 2))
        for a, b in combinations(groups(X, labels), 2)
        for own in (a, b)
    )


def naive_cop(X, labels):
    total = 0
    for label in np.unique(labels):
        inside, outside = X[labels == label], X[labels != label]
        total += radii(inside).sum() / cdist(outside, inside).max(axis=1).min()
    return total / len(X)


def naive_adjusted_calinski_harabasz(X, labels):
    values = []
    for pair in combinations(groups(X, labels), 2):
        both = np.vstack(pair)
        unit = np.std(radii(both) ** 2) * len(both)
        total = np.sum(radii(both) ** 2)
        within = sum(np.sum(radii(rows) ** 2) for rows in pair)
        between = sum(len(rows) * np.sum((rows.mean(0) - both.mean(0)) ** 2) for rows in pair)
        shifted = np.exp(total / unit) / np.exp(within / unit) * between / unit
        values.append((expit(4.432 * shifted) - 0.5) / 0.5)
    return np.mean(values)


REFERENCES = {
    "calinski_harabasz": metrics.calinski_harabasz_score,
    "davies_bouldin": metrics.davies_bouldin_score,
    "silhouette": metrics.silhouette_score,
    "dbcv": hdbscan_dbcv,
    "dunn": naive_dunn,
    "coggins_jain": naive_coggins_jain,
    "cop": naive_cop,
    "adjusted_calinski_harabasz": naive_adjusted_calinski_harabasz,
}
CASES = {
    "moons": make_moons(200, noise=0.06, random_state=0),
    "overlap": make_blobs([90, 40, 20, 3, 2], n_features=3, cluster_std=4, random_state=1),
    "wide": make_blobs(120, n_features=20, cluster_std=9, random_state=2),
    "random": (np.random.default_rng(3).normal(size=(80, 2)), np.arange(80) % 7),
}


@every_index
@pytest.mark.parametrize("case", CASES)
def test_matches_reference(name, case):
    X, labels = CASES[case]
    expected = pytest.approx(REFERENCES[name](X, labels), rel=1e-4)
    sign = -1 if name in ("davies_bouldin", "cop") else 1
    assert validity_index(name, X, labels) == expected
    assert sign * INDICES[name].score(geometry(X.astype(np.float32)), labels) == expected


@pytest.mark.parametrize("name", ["calinski_harabasz", "davies_bouldin", "silhouette", "cop"])
def test_singletons_match_reference(name):
    X, labels = CASES["moons"]
    labels = np.r_[2, 3, labels[2:]]
    assert validity_index(name, X, labels) == pytest.approx(REFERENCES[name](X, labels), rel=1e-4)


@every_index
def test_undefined_partitions_give_nan(name):
    X = np.arange(5.0)[:, None]
    for labels in ([0] * 5, range(5), [-1] * 5, [-1, -1, 4, 4, 4]):
        assert np.isnan(validity_index(name, X, list(labels)))


@every_index
def test_tight_clusters_get_the_best_finite_score(name):
    labels = np.repeat([0, 1, 2], [5, 7, 7])
    X = np.array([[0.1, 0.3], [0.7, 5.1], [4.3, 0.9]])[labels]
    best = INDICES[name].score(geometry(X), labels)
    blurred = X + np.random.default_rng(0).normal(scale=0.01, size=X.shape)
    assert np.isfinite(best)
    assert best >= INDICES[name].score(geometry(blurred), labels)
    assert best > INDICES[name].score(geometry(X), np.r_[3, 3, labels[2:]])
    assert best > INDICES[name].score(geometry(np.full_like(X, 0.1)), labels)


@settings(max_examples=60, derandomize=True, database=None, deadline=None)
@given(st.lists(st.tuples(*[st.integers(0, 2)] * 3), min_size=2, max_size=12))
def test_duplicates_and_singletons_give_finite_scores(rows):
    table = np.array(rows)
    shared = geometry(table[:, :2].astype(np.float32))
    shared.X.flags.writeable = shared.distances.flags.writeable = False
    values, labels = np.unique(table[:, 2], return_inverse=True)
    for index in INDICES.values():
        assert np.isfinite(index.score(shared, labels)) == (1 < len(values) < len(rows))


@every_index
@pytest.mark.parametrize("unit", [1e-150, 1e150])
def test_units_and_label_values_do_not_matter(name, unit):
    X, labels = CASES["overlap"]
    renamed = np.array(list("zebra"))[labels]
    expected = pytest.approx(validity_index(name, X, labels), rel=1e-4)
    assert validity_index(name, (X + 1000) * unit, renamed) == expected


@every_index
def test_noise_is_scored_in_the_nearest_cluster(name):
    X = np.array([[0], [1], [2], [4.5], [6], [9], [10], [11]])
    dropped = np.array([7, 7, 7, -1, -1, 3, 3, 3])
    assert validity_index(name, X, dropped) == validity_index(name, X, [0] * 4 + [1] * 4)
    assert dropped[3] == -1


def test_dbcv_survives_many_dimensions():
    X, labels = make_blobs(60, n_features=1000, random_state=0)
    assert validity_index("dbcv", X, labels) > 0.5 > validity_index("dbcv", X, np.arange(60) % 3)


def test_only_pairwise_indices_have_a_row_limit():
    X, labels = make_blobs(10_001, random_state=0)
    for name in INDICES:
        if name in ("silhouette", "dbcv", "dunn", "cop"):
            with pytest.raises(ValueError, match="at most 10,000 rows"):
                validity_index(name, X, labels)
        else:
            assert validity_index(name, X, labels) > 0


@pytest.mark.parametrize(
    ("name", "X", "labels", "message"),
    [
        ("dun", [[0], [1]], [0, 1], "Unknown index 'dun'"),
        ("dunn", [[0], [1]], [0, 1, 1], "2 rows but there are 3 labels"),
        ("dunn", [[0], [np.nan]], [0, 1], "NaN"),
        ("dunn", [[0], [1]], [0, None], "row 1 has none"),
        ("dunn", [[0], [1]], [[0], [1]], "1-D"),
    ],
)
def test_bad_input_is_named(name, X, labels, message):
    with pytest.raises(ValueError, match=message):
        validity_index(name, X, labels)
