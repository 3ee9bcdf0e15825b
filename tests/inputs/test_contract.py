"""What every encoder promises."""

import copy
import dataclasses
import pickle

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import sparse
from scipy.spatial.distance import cdist

from automlclust.inputs import as_rows, fit_encoder, take

N = 300


def make(kind):
    rng = np.random.default_rng(0)
    X = rng.normal(size=(N, 4))
    if kind == "distances":
        return cdist(X, X)
    if kind == "strings":
        return ["".join(rng.choice(list("abcé"), rng.integers(12))) for _ in range(N)]
    if kind == "wide":
        return sparse.csr_array(rng.random((N, 400)) * (rng.random((N, 400)) < 0.03))
    X[rng.random(X.shape) < 0.1] = np.nan
    if kind == "table":
        return pd.DataFrame(X).assign(
            colour=rng.choice(np.array(["red", "blue", None]), N),
            town=[f"t{town}" for town in rng.integers(60, size=N)],
            day=pd.to_datetime(rng.integers(999, size=N), unit="D"),
            id=np.arange(N),
        )
    return sparse.csr_array(X) if kind == "narrow" else X


KINDS = [
    (kind, metric)
    for kind in ("array", "table", "narrow", "wide")
    for metric in ("auto", "cosine", "manhattan")
] + [("distances", "precomputed"), ("strings", "levenshtein")]
pytestmark = pytest.mark.parametrize(("kind", "metric"), KINDS)


def fitted(kind, metric):
    rows = as_rows(make(kind), metric)
    return rows, fit_encoder(rows, metric=metric)


def leaves(value):
    if dataclasses.is_dataclass(value):
        assert value.__dataclass_params__.frozen
        value = list(vars(value).values())
    if isinstance(value, dict):
        value = list(value.items())
    if isinstance(value, tuple | list):
        return [leaf for item in value for leaf in leaves(item)]
    return [value]


def test_rows_are_encoded_one_by_one_into_finite_numbers(kind, metric):
    rows, encoder = fitted(kind, metric)
    encoded, keys = encoder.encode(rows), encoder.keys(rows)
    assert (encoded.dtype, keys.dtype) == (np.float64, np.uint64)
    assert encoded.shape == (N, len(encoder.layout.weights)) == (N, len(encoder.layout.measured))
    assert np.isfinite(encoded).all()
    for at in range(0, N, 37):
        row = take(rows, slice(at, at + 1))
        assert_allclose(encoder.encode(row)[0], encoded[at], atol=1e-9)
        assert encoder.keys(row)[0] == keys[at]


def test_row_order_does_not_matter(kind, metric):
    rows, encoder = fitted(kind, metric)
    order = np.random.default_rng(1).permutation(N)
    shuffled = rows[np.ix_(order, order)] if kind == "distances" else take(rows, order)
    other = fit_encoder(shuffled, metric=metric)
    assert_array_equal(other.keys(shuffled), encoder.keys(rows)[order])
    assert_allclose(other.encode(shuffled), encoder.encode(rows)[order], atol=1e-12)


def test_only_arrays_and_plain_values_are_held(kind, metric):
    for leaf in leaves(fitted(kind, metric)[1]):
        assert type(leaf) in (np.ndarray, str, int, float, bool, type(None))
        assert not isinstance(leaf, np.ndarray) or leaf.dtype != object


def test_the_input_is_unchanged(kind, metric):
    rows = as_rows(make(kind), metric)
    before = pickle.dumps(copy.deepcopy(rows))
    encoder = fit_encoder(rows, metric=metric)
    encoder.encode(rows)
    encoder.readable(rows)
    encoder.distances(rows, np.arange(9))
    assert pickle.dumps(copy.deepcopy(rows)) == before


@pytest.mark.parametrize("chosen", [[0], [0, 1], [0, 1, 2], [0] * 40, [0, 1] * 20])
def test_few_distinct_rows_stay_apart_and_copies_stay_together(kind, metric, chosen):
    rows = as_rows(make(kind), metric)
    rows = rows[np.ix_(chosen, chosen)] if kind == "distances" else take(rows, chosen)
    encoder = fit_encoder(rows, metric=metric)
    encoded, keys = encoder.encode(rows), encoder.keys(rows)
    equal = np.equal.outer(chosen, chosen)
    assert_array_equal(np.equal.outer(keys, keys), equal)
    assert_array_equal(cdist(encoded, encoded) < 1e-9, equal)
