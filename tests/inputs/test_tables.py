import datetime as dt
from decimal import Decimal

import networkx as nx
import numpy as np
import pandas as pd
import polars as pl
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy.spatial.distance import pdist

from automlclust.inputs import as_rows, fit_encoder

DAY = 86_400
DATES = ["1970-01-02", None, "1970-01-04", "1970-01-09"]


def encoded(X):
    rows = as_rows(X)
    return fit_encoder(rows).encode(rows)


@pytest.mark.parametrize(
    "cells",
    [
        pd.Series([1, None, 3, 8], dtype="Int8"),
        pd.Series([1, None, 3, 8], dtype="Float32"),
        pd.Series([1, np.nan, 3, 8], dtype="Sparse[float]"),
        pd.Series([1, pd.NA, 3.0, Decimal(8)], dtype=object),
        pd.Series([" 1", "N/A", "3.0", "8e0"]),
        pd.Series([b"1", b"?", b"3", b"8"]),
        pl.Series([1, None, 3, 8]),
        pl.Series([1, None, 3, 8]).cast(pl.Decimal(5, 2)),
        pd.to_timedelta(pd.Series([1, None, 3, 8]), unit="s"),
        pd.Series([dt.time(0, 0, 1), None, dt.time(0, 0, 3), dt.time(0, 0, 8)]),
        pd.Series(pd.Categorical(["h", None, "f", "a"], list("ihgfedcba"), ordered=True)),
    ],
)
def test_quantities_are_read_in_any_form(cells):
    assert_array_equal(encoded(cells)[:, 0], [1, 3, 3, 8])


@pytest.mark.parametrize(
    "cells",
    [
        pd.Series(DATES),
        pd.Series(["1970-01-02T01:00+01:00", "", "1970-01-04T00:00:00Z", "1970-01-09 00:00"]),
        pd.Series(DATES, dtype="M8[s]"),
        pd.Series(DATES, dtype="M8[ns]").dt.date,
        pd.Series(DATES, dtype="period[D]"),
        pd.Series(DATES, dtype="M8[ns]").dt.tz_localize("UTC").dt.tz_convert("Asia/Tokyo"),
        pl.Series(DATES).str.to_date(),
        pl.Series(DATES).str.to_datetime(time_zone="UTC").dt.convert_time_zone("Asia/Tokyo"),
    ],
)
def test_dates_are_read_in_any_form(cells):
    assert_array_equal(encoded(cells)[:, 0] / DAY, [1, 3, 3, 8])


@pytest.mark.parametrize(
    "cells",
    [
        pd.Series(["a", "b", None, "b", "b "]),
        pd.Series(["NA", "ZA", pd.NA, "ZA", "ZA"], dtype=object),
        pd.Series(["01234", "99999", "", "99999", "99999"]),
        pd.Series([False, True, None, True, True], dtype="boolean"),
        pd.Series([5, 7, np.nan, 7, 7], dtype="category"),
        pl.Series([False, True, None, True, True]),
        pl.Series(["1", "2", None, "2", "2"], dtype=pl.Categorical),
    ],
)
def test_categories_are_read_in_any_form(cells):
    assert_array_equal(encoded(cells), [[1, 0], [0, 1], [0, 1], [0, 1], [0, 1]])


def test_numbers_and_categories_fill_each_others_gaps():
    group = np.arange(300) % 3
    whole = pd.DataFrame({"kg": np.array([5.0, 90, 20])[group], "pet": np.array([*"abc"])[group]})
    holed = whole.copy()
    holed.loc[::10, "kg"] = holed.loc[1::10, "pet"] = None
    assert_array_equal(encoded(holed), encoded(whole))


def test_a_mostly_empty_category_is_not_guessed():
    table = pd.DataFrame({"x": np.arange(20) / 3, "remark": [*"abbb"] + [None] * 16})
    assert_array_equal(encoded(table)[4:, 1:], [[0.25, 0.75]] * 16)


def test_nearly_unique_codes_and_stray_notes_are_left_out():
    at = np.arange(400)
    table = pd.DataFrame(
        dict.fromkeys(("Sample Number", "visitor_id", "height", "lines of code"), at // 2)
        | {
            "nest": [f"N{i // 2}" for i in at],
            "country": [f"C{i // 10}" for i in at],
            "town": [f"T{i}" if i % 2 else "capital" for i in at],
            "store_id": at % 25,
            "notes": [f"see {i}" if i < 9 else None for i in at],
        }
    )
    expected = dict.fromkeys(["Sample Number", "visitor_id", "nest"], "identifier")
    assert fit_encoder(table).left_out == expected | {"notes": "nearly empty"}


def test_a_mismatch_costs_what_a_standardized_number_does_on_average():
    rare_and_common = encoded(pd.Series(["a", "b"] + ["c"] * 500))[:3]
    assert_allclose(pdist(rare_and_common, "sqeuclidean"), 2)


def test_rare_and_unseen_levels_are_pooled():
    towns = pd.DataFrame({"town": ["big"] * 50 + [f"t{at // 2}" for at in range(400)]})
    encoder = fit_encoder(towns)
    new = encoder.encode(pd.DataFrame({"town": ["big", "t99", "unseen"]}))
    assert new.shape == (3, 32)
    assert new.sum(axis=1).tolist() == [1, 0, 0]


def test_identifiers_are_told_from_measurements():
    distinct = np.random.default_rng(0).choice(10**6, 40, replace=False)
    table = pd.DataFrame(
        dict.fromkeys(("CustomerID", "order_no", "userid", "paid", "NO2", "income"), distinct)
        | {
            "mouse": [f"{at}_1" for at in range(40)],
            "group_id": np.arange(40) % 3,
            "day": pd.to_datetime(distinct, unit="s"),
        }
    )
    expected = dict.fromkeys(["CustomerID", "order_no", "userid", "mouse"], "identifier")
    assert fit_encoder(table).left_out == expected


def test_stray_text_is_a_gap_only_where_training_had_some():
    dirty = pd.DataFrame({"kg": [str(at / 2) for at in range(21)] + ["unknown"] * 9})
    assert fit_encoder(dirty).encode(pd.DataFrame({"kg": ["heavy"]})).tolist() == [[5]]
    with pytest.raises(ValueError, match="'kg' must hold numbers, got 'heavy'"):
        fit_encoder(dirty[:21]).encode(pd.DataFrame({"kg": ["heavy"]}))


def test_a_lone_row_of_gaps_is_encoded_whatever_its_dtypes():
    table = pd.DataFrame({"c": list("aaab"), "x": [1, 2, 2, 9], "d": DATES})
    encoder = fit_encoder(table)
    for gap in (None, np.nan, pd.NA, pd.NaT):
        row = pd.DataFrame({name: [gap] for name in table})
        assert encoder.encode(row).tolist() == [[2, 3 * DAY, 1, 0]]


def test_unreadable_columns_are_named_and_can_be_left_out():
    table = pd.DataFrame({"x": [1.5, 2.5], "tags": [["a"], ["b"]], "z": [1j, 2j]})
    with pytest.raises(TypeError, match="'tags'"):
        fit_encoder(table)
    with pytest.raises(ValueError, match="Complex data not supported: column 'z'"):
        fit_encoder(table, column_weights={"tags": 0})
    assert fit_encoder(table, column_weights={"tags": 0, "z": 0}).encode(table).shape == (2, 1)


def test_readable_gives_names_units_and_gaps():
    table = pd.DataFrame(
        {"kg": ["1.5", "?", "3", "4"], "one": 1, "day": DATES, "pet": ["cat", "cat", None, "dog"]},
        index=[9, 8, 7, 6],
    )
    encoder = fit_encoder(table, column_weights={"pet": 3})
    kinds = [(column.name, column.kind) for column in encoder.columns]
    assert kinds == [("kg", "number"), ("day", "date"), ("pet", "category")]
    assert encoder.layout.weights.tolist() == [1, 1, 3, 3]
    assert encoder.layout.measured.tolist() == [True, True, False, False]
    expected = {
        "kg": [1.5, np.nan, 3, 4],
        "day": pd.Series(DATES, dtype="M8[us]"),
        "pet": pd.Categorical(["cat", "cat", None, "dog"]),
    }
    pd.testing.assert_frame_equal(encoder.readable(table), pd.DataFrame(expected))


def test_a_few_numbers_among_words_are_categories():
    table = pd.DataFrame({"rooms": ["1", "2", "3"] * 20 + ["4+"]})
    assert fit_encoder(table).columns[0].levels == ("1", "2", "3", "4+")


def test_free_text_alone_is_refused_with_advice():
    table = pd.DataFrame({"id": range(50), "text": [f"Question {at}?" for at in range(50)]})
    for X in table, table["text"]:
        with pytest.raises(ValueError, match=r"'text' is different.*TfidfVectorizer"):
            encoded(X)
    assert encoded(table.assign(x=np.arange(50) / 7)).shape == (50, 1)
    assert "text" not in fit_encoder(table, column_weights={"text": 1}).left_out


def test_a_graph_is_sent_to_its_own_estimator():
    with pytest.raises(ValueError, match="GraphClusterer"):
        as_rows(nx.path_graph(4))


def segments(n_rows=300):
    rng = np.random.default_rng(0)
    truth = np.arange(n_rows) % 3
    table = pd.DataFrame(rng.normal(7 * np.eye(3)[truth, :2]), columns=["x", "y"])
    return table.assign(plan=np.array(list("abc"))[truth], coin=rng.choice(["h", "t"], n_rows))


def category_weights(table, **options):
    encoder = fit_encoder(table, **options)
    weights = encoder.layout.weights
    return {"plan": weights[-3], "coin": weights[-1]}


def test_a_category_counts_as_far_as_the_other_columns_foretell_it():
    table = segments()
    for changed in table, table.assign(coin=table["coin"].mask(table.index % 4 == 0)):
        weights = category_weights(changed)
        assert weights["plan"] == 1
        assert weights["coin"] < 0.1
    assert category_weights(table[::-1].assign(x=1024 * table["x"])) == category_weights(table)


def test_categories_keep_their_weight_if_given_one_or_alone_or_in_few_rows():
    table, full = segments(), {"plan": 1, "coin": 1}
    assert category_weights(table, column_weights={"coin": 1}) == full
    assert category_weights(table[["plan", "coin"]]) == full
    assert category_weights(table[:15]) == full


@pytest.mark.parametrize("spelling", [["false", "true"], ["FALSE", "TRUE"], [0, 1]])
def test_a_flag_is_the_same_however_new_rows_spell_it(spelling):
    table = segments().assign(coin=lambda t: t["coin"] == "h")
    respelled = table.assign(
        coin=np.array(spelling)[table["coin"].astype(int)], plan=table["plan"].str.upper()
    )
    encoder = fit_encoder(table)
    assert np.array_equal(encoder.encode(respelled), encoder.encode(table))


MINUTES = pd.date_range("2025", periods=300, freq="min")


@pytest.mark.parametrize(
    ("name", "values", "is_clock"),
    [
        ("at", MINUTES, True),
        ("at", MINUTES[::-1].astype(str), True),
        ("at", MINUTES - MINUTES[0], True),
        ("at", pd.date_range("2000", periods=300, freq="MS"), True),
        ("time_s", np.arange(300) / 50, True),
        ("depth", np.arange(300) / 50, False),
        ("at", MINUTES[:150].repeat(2), False),
        ("time_s", np.random.default_rng(0).random(300), False),
    ],
)
def test_only_regular_distinct_times_are_left_out(name, values, is_clock):
    left_out = fit_encoder(segments().assign(**{name: values})).left_out
    assert left_out == ({name: "identifier"} if is_clock else {})


@pytest.mark.parametrize("dtype", [int, str])
def test_a_postcode_is_a_category_or_if_many_an_identifier(dtype):
    table = segments().assign(ZipCode=(10_000 + 997 * (np.arange(300) % 7)).astype(dtype))
    assert fit_encoder(table).readable(table)["ZipCode"].dtype == "category"
    many = table.assign(ZipCode=(10_000 + 997 * (np.arange(300) % 40)).astype(dtype))
    assert fit_encoder(many).left_out == {"ZipCode": "identifier"}


@pytest.mark.parametrize("form", ["${:,.2f}", "{},5", "{} %", "1/2/{}", "01.02.{} 10:30"])
def test_amounts_and_dates_as_text_are_refused_unless_declared_codes(form):
    table = segments().assign(spend=[form.format(1000 + row) for row in range(300)])
    with pytest.raises(ValueError, match="'spend' holds numbers or dates as text"):
        fit_encoder(table)
    assert fit_encoder(table.astype({"spend": "category"})).left_out == {"spend": "identifier"}
