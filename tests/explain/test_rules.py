from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from automlclust.explain._columns import Coded
from automlclust.explain._rules import Target, find_rule


def rule_for(members, weights=None, **columns):
    coded = [Coded.of(name, pd.Series(cells)) for name, cells in columns.items()]
    weights = np.ones(len(members)) if weights is None else weights
    return find_rule(coded, Target(np.asarray(members), weights))


@settings(derandomize=True, database=None, max_examples=40, deadline=None)
@given(st.integers(0, 10**6), st.sampled_from([1e-9, 1.0, 1e12]))
def test_one_column_comes_close_to_exhaustive_search(seed, unit):
    rng = np.random.default_rng(seed)
    x, weights = rng.normal(size=60), rng.uniform(1, 5, 60)
    members = np.abs(x - rng.uniform(-1, 1)) + rng.normal(0, 0.15, 60) < 0.5
    ranges = [(x >= low) & (x <= high) for low, high in combinations(np.sort(x), 2)]
    best = max(2 * weights @ (r & members) / (weights @ r + weights @ members) for r in ranges)
    rule = rule_for(members, weights, x=x * unit)
    assert 2 / (1 / rule.precision + 1 / rule.recall) == pytest.approx(best, abs=0.03)


def test_a_box_is_found_with_round_bounds():
    x, y, z = np.random.default_rng(0).uniform(0, 100, (3, 3000))
    rule = rule_for((x > 20) & (x <= 50) & (y > 70), x=x, y=y, z=z)
    assert set(map(str, rule.conditions)) == {"20 < x <= 50", "y > 70"}
    assert (rule.precision, rule.recall) == (1, 1)


def test_a_fine_difference_keeps_its_digits():
    x = 1e6 + np.arange(100) / 1000
    assert str(rule_for(x > 1_000_000.0415, x=x)).startswith("x > 1,000,000.041")


def test_whole_numbers_get_whole_bounds():
    x = np.arange(80.0) % 4
    rules = [str(rule_for(members, x=x)) for members in (x == 0, x == 2, x > 1, x < 3)]
    assert rules == ["x = 0", "x = 2", "x > 1", "x <= 2"]


def test_gaps_and_categories():
    x = np.r_[np.full(20, np.nan), np.arange(40.0)]
    assert str(rule_for(np.isnan(x), x=x)) == "x is missing"
    colour = pd.Categorical([*"abcdefg", None] * 5)
    assert str(rule_for(colour.isin(["a", "c"]), c=colour)) == 'c is one of "a", "c"'
    assert str(rule_for(colour != "b", c=colour)) == 'c is not "b"'


def test_unrelated_columns_give_no_rule():
    x, y, coin = np.random.default_rng(0).random((3, 1000))
    assert rule_for(coin < 0.4, x=x, y=y) is None
