"""Inputs of the kinds that fill other clusterers' bug trackers."""

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs, make_circles
from sklearn.metrics import adjusted_rand_score as ari

from automlclust import AutoClusterer

BLOBS, TRUTH = make_blobs(
    [150, 100, 50], centers=[[0, 0, 0], [12, 0, 5], [0, 12, 9]], random_state=0
)


def cluster(X, **parameters):
    return AutoClusterer(**parameters).fit_predict(X)


def test_copies_of_one_row_are_one_cluster():
    assert not cluster(np.tile([3.0, 4.0], (600, 1))).any()


@pytest.mark.parametrize("copies", [[500, 500], [990, 10], [5, 5], [4000, 3000, 2000]])
def test_copies_of_a_few_rows_are_a_cluster_each(copies):
    rows = np.array([[0.0, 1.0], [5.0, 2.0], [1.0, 9.0]])[: len(copies)]
    labels = cluster(np.repeat(rows, copies, axis=0))
    assert ari(np.repeat(range(len(copies)), copies), labels) == 1


@pytest.mark.parametrize("noise", [False, True])
@pytest.mark.parametrize("seed", range(4))
def test_eight_nearly_equal_rows_stay_together(noise, seed):
    X = np.r_[np.random.default_rng(seed).normal(1, 1e-3, (8, 2)), [[50, 50]]]
    assert set(cluster(X, noise=noise)[:8]) == {0}


@pytest.mark.parametrize(
    "X",
    [
        np.random.default_rng(0).normal(size=(200, 4)),
        np.random.default_rng(0).integers(0, 2, (300, 7)),
        np.indices((15, 15)).reshape(2, -1).T,
        np.random.default_rng(0).integers(0, 60, (6000, 2)),
    ],
    ids=["continuous", "binary", "grid", "sampled"],
)
def test_row_order_is_irrelevant_and_equal_rows_share_a_label(X):
    order = np.random.default_rng(1).permutation(len(X))
    labels = cluster(X, n_clusters=(2, 8), budget=20)
    assert np.array_equal(cluster(X[order], n_clusters=(2, 8), budget=20), labels[order])
    assert len(np.unique(np.c_[X, labels], axis=0)) == len(np.unique(X, axis=0))


@pytest.mark.parametrize(
    "X",
    [
        (BLOBS + 1e4).astype(np.float32),
        BLOBS + 1e9,
        BLOBS * 1e-15,
        BLOBS * 1e150,
        BLOBS * [1e-12, 1, 1e12],
        np.c_[BLOBS, np.full(300, 7)],
        np.c_[np.full(300, np.nan), BLOBS],
        sparse.csr_array(BLOBS),
        BLOBS.tolist(),
        pl.DataFrame(BLOBS),
    ],
)
def test_units_offsets_idle_columns_and_containers_change_nothing(X):
    assert np.array_equal(cluster(X), TRUTH)


def test_a_table_with_every_kind_of_gap():
    table = pd.DataFrame(BLOBS, columns=["a", "b", "c"]).astype({"b": "Float32"})
    table["kind"] = np.array(["x", "y", "z"], dtype=object)[TRUTH]
    table["id"] = range(300)
    table.loc[[0, 1, 2], "kind"] = [np.nan, None, pd.NA]
    table.loc[3, "b"] = pd.NA
    model = AutoClusterer().fit(table)
    assert ari(TRUTH, model.labels_) > 0.97
    assert list(model.left_out_) == ["id"]
    assert np.array_equal(model.predict(table[5:15].assign(kind="unseen")), TRUTH[5:15])


def test_infinity_names_its_column():
    table = pd.DataFrame(BLOBS, columns=["a", "width", "c"])
    table.loc[7, "width"] = np.inf
    with pytest.raises(ValueError, match="width"):
        cluster(table)


@pytest.mark.parametrize("n", [1, 2, 3])
def test_a_few_rows(n):
    assert cluster(BLOBS[:n]).tolist() == [0] * n
    assert sorted(cluster(BLOBS[:n], n_clusters=n)) == list(range(n))


def test_one_column():
    assert ari(TRUTH, cluster(BLOBS[:, :1] + 30.0 * (TRUTH == 2)[:, None])) == 1


def test_no_rows_and_too_few_distinct_rows_are_refused():
    with pytest.raises(ValueError, match="0 sample"):
        cluster(np.empty((0, 3)))
    with pytest.raises(ValueError, match="3 clusters from 2 distinct rows"):
        cluster(np.repeat(np.eye(2), 20, axis=0), n_clusters=3)


def test_zero_rows_with_cosine():
    X = np.r_[BLOBS - 4, np.zeros((5, 3))]
    model = AutoClusterer(metric="cosine").fit(X)
    assert len(set(model.labels_[-5:])) == 1
    assert ari(TRUTH, model.labels_[:-5]) > 0.95
    assert np.isfinite(model.predict_proba(X)).all()


def test_read_only_inputs(tmp_path):
    np.save(tmp_path / "x.npy", BLOBS)
    distances = cdist(BLOBS, BLOBS)
    distances.flags.writeable = False
    assert np.array_equal(cluster(np.load(tmp_path / "x.npy", mmap_mode="r")), TRUTH)
    assert np.array_equal(cluster(distances, metric="precomputed"), TRUTH)


@pytest.mark.parametrize(
    ("distances", "message"),
    [
        (np.ones((4, 5)), "square"),
        (np.triu(np.ones((4, 4)), 1), "symmetric"),
        (np.eye(4) - 1, "egative"),
    ],
)
def test_a_bad_distance_matrix_says_what_is_wrong(distances, message):
    with pytest.raises(ValueError, match=message):
        cluster(distances, metric="precomputed")


@pytest.mark.parametrize("code", [-9999, 1e30])
@pytest.mark.parametrize("count", [1, 4, 12])
def test_missing_value_codes_do_not_hide_the_clusters(code, count):
    X = BLOBS.copy()
    X[np.arange(count), np.arange(count) % 2] = code
    assert ari(TRUTH[count:], cluster(X)[count:]) > 0.98


@pytest.mark.parametrize("metric", ["manhattan", "precomputed"])
def test_other_metrics_fit_and_predict_curved_clusters(metric):
    X, y = make_circles(800, factor=0.4, noise=0.04, random_state=0)
    X = cdist(X, X[:500], "chebyshev") if metric == "precomputed" else X
    model = AutoClusterer(metric=metric).fit(X[:500])
    assert ari(y, np.r_[model.labels_, model.predict(X[500:])]) > 0.98


def test_strings():
    rng = np.random.default_rng(0)
    stems = ["photosynthesis", "jurisdiction", "archaeological"]

    def misspelt(word):
        return "".join(rng.choice(list("abcdefgh")) if rng.random() < 0.15 else c for c in word)

    model = AutoClusterer(metric="levenshtein").fit([misspelt(stems[c]) for c in TRUTH])
    assert ari(TRUTH, model.labels_) == 1
    assert model.predict(stems).tolist() == [0, 1, 2]


def test_wide_data_whose_clusters_are_directions():
    rng = np.random.default_rng(0)
    y = np.arange(90) % 3
    X = (rng.normal(size=(3, 3000))[y] + rng.normal(size=(90, 3000))) * rng.lognormal(
        0, 1.2, (90, 1)
    )
    assert ari(y, cluster(X)) == 1


def test_wide_sparse_documents():
    rng = np.random.default_rng(0)
    y = np.arange(1200) % 6
    words = np.where(
        rng.random((1200, 20)) < 0.5,
        80 * y[:, None] + rng.integers(80, size=(1200, 20)),
        rng.integers(5000, size=(1200, 20)),
    )
    X = sparse.csr_array((np.ones(words.size), (np.arange(1200).repeat(20), words.ravel())))
    model = AutoClusterer().fit(X[:900])
    assert ari(y, np.r_[model.labels_, model.predict(X[900:])]) > 0.97


def test_unrelated_categories_do_not_cut_the_clusters_into_cells():
    rng = np.random.default_rng(0)
    X, y = make_blobs(450, centers=[[0, 0, 0], [6, 0, 3], [0, 6, 5]], random_state=0)
    table = pd.DataFrame(X, columns=["a", "b", "c"]).assign(
        sex=rng.choice(["f", "m"], 450),
        site=rng.choice(["x", "y", "z"], 450),
        year=rng.integers(2020, 2023, 450),
    )
    assert ari(y, cluster(table)) > 0.95


def test_categories_still_count_when_they_hold_the_structure():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.normal(size=(300, 3)), columns=["a", "b", "c"])
    for name in "pqrs":
        table[name] = np.array(list("xyz"))[np.where(rng.random(300) < 0.95, TRUTH, 0)]
    assert ari(TRUTH, cluster(table)) > 0.9


def test_gaps_form_no_clusters_of_their_own():
    gappy = np.where(np.random.default_rng(0).random(BLOBS.shape) < 0.07, np.nan, BLOBS)
    assert ari(TRUTH, cluster(gappy)) > 0.95


@pytest.mark.parametrize("unit", [1e-100, 1e100])
@pytest.mark.parametrize("metric", ["manhattan", "precomputed"])
def test_the_unit_of_a_distance_changes_nothing(metric, unit):
    X = cdist(BLOBS, BLOBS) if metric == "precomputed" else BLOBS
    assert ari(TRUTH, cluster(X * unit, metric=metric)) == 1


def test_failed_trials_are_not_taken_for_a_lack_of_clusters(monkeypatch):
    # Mixtures fail, and every other trial's partitions are rejected.
    monkeypatch.setattr("automlclust.algorithms._gmm.mixture_labels", None)
    monkeypatch.setattr("automlclust.search._runner.tidy", lambda *arguments: None)
    with pytest.raises(ValueError, match="gave a usable clustering"):
        cluster(BLOBS)
