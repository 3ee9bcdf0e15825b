import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.estimator_checks import check_estimator
from sklearn.utils.validation import check_is_fitted, validate_data

from automlclust.inputs import as_rows, fit_encoder, representative_rows


class Encoding(TransformerMixin, BaseEstimator):
    def fit(self, X, y=None):
        rows = as_rows(X)
        validate_data(self, X, skip_check_array=True)
        self.encoder_ = fit_encoder(rows)
        return self

    def transform(self, X):
        check_is_fitted(self)
        rows = as_rows(X)
        validate_data(self, X, skip_check_array=True, reset=False)
        return self.encoder_.encode(rows)

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        return tags


def test_an_estimator_built_on_the_encoders_passes_the_scikit_learn_checks():
    results = check_estimator(Encoding(), on_skip=None, on_fail=None)
    assert [(r["check_name"], r["exception"]) for r in results if r["status"] == "failed"] == []


def test_a_read_only_memmap_is_never_copied(tmp_path):
    np.save(tmp_path / "x.npy", np.random.default_rng(0).normal(size=(50, 3)))
    X = np.load(tmp_path / "x.npy", mmap_mode="r")
    rows = as_rows(X)
    assert np.shares_memory(fit_encoder(rows).encode(rows), X)


def test_masked_cells_and_none_are_gaps():
    masked = np.ma.masked_equal([[1, 5], [3, -9], [7, 8]], -9)
    for X in (masked, [[1, 5], [3, None], [7, 8]]):
        rows = as_rows(X)
        assert_array_equal(fit_encoder(rows).encode(rows), [[1, 5], [3, 5], [7, 8]])


def test_repeated_sparse_entries_add_up_without_changing_the_input():
    X = sparse.csr_array(([1.0, 2.0, 5.0], [0, 0, 1], [0, 2, 3]), shape=(2, 2))
    assert_array_equal(as_rows(X).data, [3, 5])
    assert_array_equal(X.data, [1, 2, 5])


@pytest.mark.parametrize(
    ("X", "metric", "message"),
    [
        (pd.DataFrame({"a": []}), "auto", "0 sample"),
        (pd.DataFrame([[1, 2]], columns=["a", "a"]), "auto", "'a' is repeated"),
        (["ab", "cd"], "auto", "levenshtein"),
        (np.zeros((2, 2, 2)), "auto", "dim 3"),
        ([[1.0]], "hamming", "metric must be one of"),
        ([1, 2], "levenshtein", "needs strings"),
        ([["a", "b"]], "levenshtein", "one column"),
        (["a" * 10_001], "levenshtein", "limit"),
        (np.broadcast_to(0.0, (600_000_000, 2)), "auto", "limit"),
        (np.broadcast_to(0.0, (2, 2_000_000)), "auto", "limit"),
        (np.broadcast_to(0.0, (200_000, 200_000)), "precomputed", "limit"),
        (sparse.eye_array(3), "precomputed", "dense"),
    ],
)
def test_bad_input_is_refused_with_its_cause(X, metric, message):
    with pytest.raises(ValueError, match=message):
        as_rows(X, metric)


@settings(derandomize=True, database=None, deadline=None)
@given(
    st.lists(st.integers(0, 3) | st.integers(0, 2**64 - 1), min_size=1, max_size=60),
    st.integers(1, 70),
)
def test_representative_rows_step_evenly_through_the_sorted_keys(keys, size):
    chosen = representative_rows(np.array(keys, dtype=np.uint64), size)
    n, size = len(keys), min(size, len(keys))
    assert len(set(chosen)) == size
    expected = [sorted(keys)[(2 * step + 1) * n // (2 * size)] for step in range(size)]
    assert [keys[at] for at in chosen] == expected
