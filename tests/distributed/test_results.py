"""A model fitted on Dask data tells of all rows, without going back to them."""

import dask
import dask.array as da
import numpy as np
import pytest
from numpy.testing import assert_array_equal
from sklearn.datasets import make_blobs

import automlclust

X, _ = make_blobs([60_000, 40_000, 20_000], centers=[(0, 0), (12, 0), (0, 12)], random_state=0)
X[::1000] += np.random.default_rng(0).uniform(30, 90, (120, 2))


@pytest.fixture(scope="module")
def fitted():
    model = automlclust.AutoClusterer(4, n_clusters=3, preprocess="none", noise=True)
    return model, model.fit_predict(da.from_array(X, chunks=(50_000, 2))).compute()


@pytest.fixture(autouse=True)
def _nothing_is_computed(fitted):
    with dask.config.set(scheduler=lambda *args, **kwargs: pytest.fail("computed")):
        yield


def test_describe_gives_true_sizes_and_positions(fitted):
    model, labels = fitted
    clusters = model.describe().clusters
    assert [cluster.label for cluster in clusters] == [0, 1, 2, -1]
    for cluster in clusters:
        assert cluster.size == np.sum(labels == cluster.label)
        assert_array_equal(cluster.typical, X[cluster.typical.index])


def test_report(fitted, tmp_path):
    fitted[0].report(tmp_path / "report.html")
    assert "3 clusters in 120,000 rows" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_save(fitted, tmp_path):
    model, labels = fitted
    model.save(tmp_path / "model")
    loaded = automlclust.load(tmp_path / "model")
    assert str(loaded.describe()) == str(model.describe())
    assert_array_equal(loaded.predict(X[:2000]), labels[:2000])
