import dataclasses
import datetime as dt
from collections.abc import Mapping

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.exceptions import NotFittedError

import automlclust
from automlclust import AutoClusterer, MetaIVM
from automlclust.storage import read_archive, write_archive

X, GROUP = make_blobs(90, centers=[[0, 9], [9, 0], [9, 9]], random_state=0)
DAYS = pd.Timestamp("2024-03-01") + pd.to_timedelta(GROUP * 50 + np.arange(90) % 5, "D")
TABLE = pd.DataFrame(
    {
        "id": np.arange(90),
        "x": np.where(np.arange(90) == 3, np.nan, X[:, 0]),
        "kind": np.array(["a", "<b>", None])[GROUP],
        "grade": pd.Categorical.from_codes(GROUP, ["low", "mid", "high"], ordered=True),
        "day": DAYS,
        "local": DAYS.tz_localize("Europe/Paris"),
        "offset": DAYS.tz_localize(dt.timezone(dt.timedelta(hours=2))),
        "wait": pd.to_timedelta(X[:, 1], "s"),
    }
)
WIDE = sparse.csr_array(
    (np.ones(360), (np.arange(360) // 4, GROUP.repeat(4) * 2000 + np.arange(360) % 7)), (90, 6000)
)
CASES = {
    "array": (X, {"noise": True, "n_clusters": (2, 4)}),
    "one cluster": (X, {"n_clusters": 1}),
    "table": (TABLE, {"column_weights": {"x": 2.0}}),
    "odd names": (pd.DataFrame(X, columns=[7, 2.5]).join(pd.Series(1, range(90), name=9)), {}),
    "tuple names": (pd.DataFrame({("a", 1): X[:, 0], ("a", 2): X[:, 1]}), {}),
    "cosine": (TABLE, {"metric": "cosine"}),
    "manhattan": (X, {"metric": "manhattan", "cvi": "silhouette"}),
    "sparse": (WIDE, {}),
    "sparse manhattan": (WIDE, {"metric": "manhattan"}),
    "precomputed": (cdist(X, X), {"metric": "precomputed"}),
    "strings": (
        ["abc" * (g + 1) + str(i % 4) for i, g in enumerate(GROUP)],
        {"metric": "levenshtein"},
    ),
}


def assert_same(loaded, saved):
    if dataclasses.is_dataclass(saved):
        assert type(loaded) is type(saved)
        for field in dataclasses.fields(saved):
            assert_same(getattr(loaded, field.name), getattr(saved, field.name))
    elif isinstance(saved, pd.DataFrame):
        pd.testing.assert_frame_equal(loaded, saved, check_exact=True)
    elif isinstance(saved, Mapping):
        assert_same(list(loaded.items()), list(saved.items()))
    elif isinstance(saved, list | tuple):
        assert type(loaded) is type(saved)
        for pair in zip(loaded, saved, strict=True):
            assert_same(*pair)
    elif isinstance(saved, np.ndarray):
        np.testing.assert_array_equal(loaded, saved, strict=True)
    else:
        assert loaded == saved or (loaded != loaded and saved != saved)


def reloaded(model, folder):
    model.save(folder / "model")
    return automlclust.load(folder / "model")


@pytest.mark.parametrize("case", CASES)
def test_a_loaded_model_is_the_saved_one(case, tmp_path):
    rows, parameters = CASES[case]
    model = AutoClusterer(3, **parameters).fit(rows)
    loaded = reloaded(model, tmp_path)
    assert_same(dict(sorted(vars(loaded).items())), dict(sorted(vars(model).items())))
    np.testing.assert_array_equal(loaded.predict(rows), model.labels_)
    np.testing.assert_array_equal(loaded.predict_proba(rows), model.predict_proba(rows))
    assert str(loaded.describe()) == str(model.describe())


def test_a_loaded_model_refits_to_the_same_labels(tmp_path):
    model = AutoClusterer(3, algorithms=["kmeans"], random_state=5).fit(X)
    np.testing.assert_array_equal(reloaded(model, tmp_path).fit(X).labels_, model.labels_)


@pytest.mark.parametrize(
    "parameters",
    [
        {"cvi": lambda X, labels: -abs(labels.max() - 2)},
        {"cvi": MetaIVM()},
        {"algorithms": [KMeans(3)]},
        {"random_state": np.random.default_rng(0)},
    ],
    ids=["function", "metaivm", "clusterer", "generator"],
)
def test_an_object_among_the_parameters_must_be_set_again_to_refit(parameters, tmp_path):
    model = AutoClusterer(3, **parameters).fit(X)
    loaded = reloaded(reloaded(model, tmp_path), tmp_path)
    np.testing.assert_array_equal(loaded.predict(X), model.labels_)
    assert str(loaded.describe()) == str(model.describe())
    with pytest.raises((ValueError, TypeError), match="set it again to refit"):
        loaded.fit(X)
    assert len(loaded.set_params(**parameters).fit(X).labels_) == len(X)


def test_an_unfitted_model_is_not_saved(tmp_path):
    with pytest.raises(NotFittedError):
        AutoClusterer().save(tmp_path / "model")
    assert not list(tmp_path.iterdir())


PLAIN = st.none() | st.booleans() | st.integers() | st.floats() | st.text()
TREES = st.recursive(
    PLAIN,
    lambda inner: (
        st.lists(inner)
        | st.tuples(inner, inner)
        | st.dictionaries(st.sampled_from(["array", "tuple", 1, None, (1, "a")]), inner)
    ),
    max_leaves=8,
)


@settings(derandomize=True, database=None, max_examples=40, deadline=None)
@given(TREES)
def test_plain_values_come_back_as_they_were(tmp_path_factory, tree):
    path = tmp_path_factory.getbasetemp() / "tree"
    write_archive(tree, path)
    assert read_archive(path, repr) == repr(tree)
