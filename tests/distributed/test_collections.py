"""Dask collections in all their shapes, on the synchronous scheduler."""

import pickle
import subprocess
import sys

import dask
import dask.array as da
import dask.dataframe as dd
import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score

from automlclust import AutoClusterer, _dask

CENTRES = [(0, 0, 0), (12, 0, 0), (0, 12, 0)]
X, Y = make_blobs([1500, 1000, 500], centers=CENTRES, random_state=0)


def quick(**parameters):
    return AutoClusterer(**{"budget": 4, "preprocess": "none"} | parameters)


@pytest.fixture(scope="module", autouse=True)
def _small_draws():
    with pytest.MonkeyPatch.context() as patch, dask.config.set(scheduler="synchronous"):
        patch.setattr(_dask, "_MOST_ROWS", 300)
        yield


@pytest.fixture(scope="module")
def model():
    return quick().fit(da.from_array(X, chunks=(700, 3)))


def with_unknown_chunks(array):
    return array[da.ones(len(array), dtype=bool, chunks=array.chunks[:1])]


SHAPES = {
    "by column": lambda: da.from_array(X, chunks=(1100, 1)),
    "empty blocks": lambda: da.from_array(X, chunks=((0, 2999, 0, 1), 3)),
    "unknown": lambda: with_unknown_chunks(da.from_array(X, chunks=(900, 3))),
    "unknown by column": lambda: with_unknown_chunks(da.from_array(X, chunks=(900, 2))),
    "sparse blocks": lambda: da.from_array(X, chunks=(900, 3)).map_blocks(sparse.csr_array),
    "table": lambda: dd.from_pandas(pd.DataFrame(X), npartitions=4),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_blocks_do_not_change_the_fit(model, shape):
    other = quick()
    labels = other.fit_predict(SHAPES[shape]())
    assert dask.is_dask_collection(labels)
    assert_array_equal(labels.compute(), Y)
    assert other.best_score_ == pytest.approx(model.best_score_)


def test_data_that_fits_the_sample_gives_the_same_fit_as_in_memory():
    rows = np.random.default_rng(0).random((200, 2))
    lazy = quick(n_clusters=5).fit_predict(da.from_array(rows, chunks=70))
    assert_array_equal(lazy.compute(), quick(n_clusters=5).fit_predict(rows))


@pytest.mark.parametrize("method", ["predict", "predict_proba", "outlier_scores"])
@pytest.mark.parametrize("shape", ["empty blocks", "unknown by column", "table"])
def test_methods_are_lazy_and_agree_with_memory(model, method, shape):
    def refuse(*args, **kwargs):
        raise AssertionError("computed")

    with dask.config.set(scheduler=refuse):
        lazy = getattr(model, method)(SHAPES[shape]())
    assert_allclose(lazy.compute(), getattr(model, method)(X), atol=1e-12)


def test_a_table_with_empty_partitions_and_unknown_categories():
    table = pd.DataFrame(X, columns=list("abc")).assign(code=Y * 10, word=np.array(list("xyz"))[Y])
    table = table.sort_values("code", ignore_index=True)
    lazy = dd.from_pandas(table, npartitions=10).astype({"code": "category"})
    lazy = lazy.map_partitions(lambda part: part[(part.index < 300) | (part.index >= 900)])
    model = quick().fit(lazy)
    labelled = lazy.assign(cluster=model.labels_).compute()
    assert len(labelled) == 2400
    assert adjusted_rand_score(labelled["code"], labelled["cluster"]) == 1
    assert list(model.feature_names_in_) == list(table)
    assert model.clustering_.findings.excerpt.table["code"].dtype == "category"
    with pytest.raises(ValueError, match="feature names"):
        model.predict(lazy.drop(columns="a"))


def test_strings():
    words = [f"{stem}{i % 10}" for stem in ("pineapple", "strawberry") for i in range(300)]
    lazy = dd.from_pandas(pd.Series(words), npartitions=3)
    labels = AutoClusterer(4, n_clusters=2, metric="levenshtein").fit_predict(lazy)
    assert adjusted_rand_score(np.repeat([0, 1], 300), labels.compute()) == 1


@pytest.mark.parametrize("seed", range(4))
def test_clusters_are_numbered_by_their_size_in_all_rows(seed):
    rows, truth = make_blobs([1001, 1000, 999], centers=CENTRES, random_state=0)
    labels = quick(random_state=seed).fit_predict(da.from_array(rows, chunks=1000))
    assert_array_equal(labels.compute(), truth)


@pytest.mark.parametrize(("least", "n_clusters"), [(310, 3), (700, 2)])
def test_min_cluster_size_counts_all_rows(least, n_clusters):
    labels = quick(min_cluster_size=least).fit_predict(da.from_array(X, chunks=1000))
    sizes = np.bincount(labels.compute())
    assert len(sizes) == n_clusters
    assert sizes.min() >= least


def test_select(model):
    lazy, other = da.from_array(X, chunks=500), pickle.loads(pickle.dumps(model))
    sizes = np.bincount(other.select(1, lazy).labels_.compute())
    assert sizes.tolist() == sorted(sizes, reverse=True)
    assert len(sizes) == model.leaderboard_["n_clusters"][1]
    for wrong in lazy[::-1], lazy[:-1]:
        with pytest.raises(ValueError, match="training data"):
            other.select(0, wrong)


def test_a_pickle_holds_neither_the_data_nor_its_labels(model):
    pickled = pickle.dumps(model)
    assert X[:700].tobytes() not in pickled
    assert_array_equal(pickle.loads(pickled).predict(X), model.labels_.compute())
    with pytest.raises(ValueError, match=r"call predict\(X\)"):
        np.asarray(pickle.loads(pickled).labels_)


@pytest.mark.parametrize(
    ("rows", "parameters", "message"),
    [
        (da.ones((0, 3)), {}, "no rows"),
        (da.ones(5), {}, "2D array"),
        (da.ones((5, 2, 2)), {}, "2D array"),
        (with_unknown_chunks(da.ones((5, 5))).T, {}, "compute_chunk_sizes"),
        (da.ones((5, 5)), {"metric": "precomputed"}, "in memory"),
        (da.from_array(X), {"n_clusters": 2, "min_cluster_size": 1501}, "from 3000 rows"),
        (dask.delayed(X), {}, "Dask array, DataFrame or Series"),
    ],
)
def test_refusals(rows, parameters, message):
    with pytest.raises((ValueError, TypeError), match=message):
        quick(**parameters).fit(rows)


def test_other_input_does_not_import_dask():
    script = (
        "import sys, numpy, automlclust; X = numpy.random.default_rng(0).random((40, 2));"
        "automlclust.AutoClusterer().fit(X).predict(X); sys.exit('dask' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", script], check=False).returncode == 0


@pytest.mark.parametrize("as_table", [False, True])
def test_a_row_counter_is_left_out_as_it_is_in_memory(as_table):
    rng = np.random.default_rng(0)
    # A counter, a shuffled one, and whole numbers that are distinct but count nothing.
    rows = np.c_[X, np.arange(3000) + 7, rng.permutation(3000), 1000 * rng.permutation(3000)]
    rows = pd.DataFrame(rows, columns=list("abcdef")) if as_table else rows
    lazy = dd.from_pandas(rows, npartitions=3) if as_table else da.from_array(rows, (1000, 6))
    counters = ["d", "e"] if as_table else [3, 4]
    expected = dict.fromkeys(counters, "identifier")
    assert quick(budget=1).fit(lazy).left_out_ == quick(budget=1).fit(rows).left_out_ == expected
    weighted = quick(budget=1, column_weights={counters[0]: 1}).fit(lazy)
    assert list(weighted.left_out_) == counters[1:]


def test_tight_demands_hold_for_all_rows():
    labels = quick(n_clusters=3, min_cluster_size=950).fit_predict(da.from_array(X, chunks=700))
    assert np.bincount(labels.compute()).min() >= 950


def test_the_clock_of_a_log_is_left_out_as_it_is_in_memory():
    random_times = pd.to_datetime(np.random.default_rng(0).permutation(10**6)[:3000], unit="s")
    table = pd.DataFrame(X, columns=list("abc")).assign(
        logged=pd.date_range("2025", periods=3000, freq="min", tz="UTC"), born=random_times
    )
    model = quick(budget=1).fit(dd.from_pandas(table, npartitions=3))
    assert model.left_out_ == quick(budget=1).fit(table).left_out_ == {"logged": "identifier"}
    assert np.array_equal(model.labels_.compute(), model.predict(table))
