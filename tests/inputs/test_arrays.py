import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_array_equal
from scipy import sparse

from automlclust.inputs import as_rows, fit_encoder

forms = pytest.mark.parametrize("form", [np.asarray, pd.DataFrame, sparse.coo_array])


def normal(*shape):
    return np.random.default_rng(0).normal(size=shape)


def blobs_with_gaps():
    rng = np.random.default_rng(1)
    centres = 20.0 * rng.permuted(np.tile(np.arange(5), (6, 1)), axis=1).T[np.arange(2000) % 5]
    return centres, np.where(rng.random(centres.shape) < 0.1, np.nan, centres + normal(2000, 6))


@forms
def test_useless_columns_change_neither_values_nor_keys(form):
    X = normal(100, 2)
    numbering = np.random.default_rng(0).permutation(110)[:100] + 5000
    rows = as_rows(form(np.c_[np.full(100, 7), X, np.full(100, np.nan), numbering]))
    encoder = fit_encoder(rows)
    assert encoder.left_out == {0: "constant", 3: "empty", 4: "identifier"}
    assert encoder.layout.kind == "numeric"
    assert_array_equal(encoder.encode(rows), X)
    assert_array_equal(encoder.keys(rows), fit_encoder(X).keys(X))


@forms
def test_sorted_or_distinct_measurements_are_kept(form):
    incomes = np.sort(np.random.default_rng(0).choice(90_000, 100, replace=False))
    X = np.c_[incomes, np.linspace(0, 1, 100), np.arange(100) // 2]
    assert fit_encoder(as_rows(form(X))).left_out == {}
    assert fit_encoder(as_rows(form(np.c_[np.arange(8), normal(8)]))).left_out == {}


@forms
def test_an_identifier_stays_if_nothing_else_varies(form):
    rows = as_rows(form(np.c_[np.arange(50), np.ones(50)]))
    assert fit_encoder(rows).left_out == {1: "constant"}


@forms
def test_one_late_value_counts(form):
    X = np.c_[normal(200_000), np.ones(200_000), np.full(200_000, np.nan)]
    X[-1, 1], X[-2:, 2] = 0, (4, 6)
    encoder = fit_encoder(as_rows(form(X)))
    assert encoder.left_out == {2: "nearly empty"}
    assert np.isfinite(fit_encoder(as_rows(form(X)), column_weights={2: 1}).encode(X[:1])).all()


@forms
def test_nearly_empty_columns_go_wherever_their_values_stand_unless_they_are_the_rule(form):
    X = normal(5000, 4)
    X[200:, 2] = X[:-300, 3] = np.nan
    for rows in (X, X[::-1]):
        assert fit_encoder(as_rows(form(rows))).left_out == {2: "nearly empty"}
    assert fit_encoder(as_rows(form(X[:, [0, 2, 2]]))).left_out == {}


@forms
@pytest.mark.parametrize(("scale", "offset"), [(1, 0), (1e-15, 0), (1e150, 0), (1, 1e9)])
def test_gaps_are_filled_from_the_rows_own_group_in_any_units(form, scale, offset):
    centres, X = blobs_with_gaps()
    X = X * scale + offset
    rows = as_rows(form(X))
    filled = fit_encoder(rows).encode(rows)
    assert_array_equal(filled[~np.isnan(X)], X[~np.isnan(X)])
    assert np.mean(np.abs((filled - offset) / scale - centres)[np.isnan(X)] < 4) > 0.99


def test_wild_codes_neither_mislead_nor_spread():
    centres, X = blobs_with_gaps()
    X[np.random.default_rng(2).random(X.shape) < 0.01] = -9999
    errors = np.abs(fit_encoder(X).encode(X) - centres)
    assert np.mean(errors[np.isnan(X) & ~(X == -9999).any(axis=1)[:, None]] < 4) > 0.99


def test_tied_donors_are_chosen_alike_in_any_batch():
    X = np.where(normal(300, 9) > 1, np.nan, np.random.default_rng(1).integers(3, size=(300, 9)))
    encoder = fit_encoder(X)
    assert_array_equal(np.vstack([encoder.encode(row[None]) for row in X]), encoder.encode(X))


def test_donors_ignore_row_order():
    X = normal(50_000, 2)
    X[::3, 0] = np.nan
    gap = X[:300]
    assert_array_equal(fit_encoder(X).encode(gap), fit_encoder(X[::-1]).encode(gap))


@forms
def test_infinity_is_refused_by_column(form):
    X = np.c_[np.ones(30), normal(30, 2)]
    encoder = fit_encoder(as_rows(form(X)))
    X[4, 2] = -np.inf
    for call in (fit_encoder, encoder.encode):
        with pytest.raises(ValueError, match="Column 2 contains infinity"):
            call(as_rows(form(X)))
    assert 2 in fit_encoder(as_rows(form(X)), column_weights={2: 0}).left_out


@forms
def test_weights_overrule_the_screening(form):
    rows = as_rows(form(np.c_[np.arange(50), normal(50, 2)]))
    encoder = fit_encoder(rows, column_weights={0: 2, 1: 0})
    assert encoder.left_out == {1: "weight 0"}
    assert (encoder.layout.kind, encoder.layout.weights.tolist()) == ("mixed", [2, 1])


@pytest.mark.parametrize("weights", [{"a": 1}, {2: 1}, {0: -1}, {0: np.nan}, {0: 0, 1: 0}, [1, 1]])
def test_bad_weights_are_refused(weights):
    with pytest.raises(ValueError, match="weight"):
        fit_encoder(normal(5, 2), column_weights=weights)


def test_keys_tell_binary_rows_apart_in_any_dtype():
    bits = (np.arange(2**16)[:, None] >> np.arange(16)) & 1
    encoder = fit_encoder(bits)
    keys = encoder.keys(bits)
    assert len(set(keys)) == len(set(encoder.keys(2 * bits - 1))) == len(bits)
    for same in (bits.astype(bool), bits.astype("f4", order="F"), np.where(bits, 1, -0.0)):
        assert_array_equal(encoder.keys(same), keys)
