import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from automlclust.benchmark import score_table, write_report
from automlclust.benchmark._statistics import (
    MEASURES,
    critical_difference,
    friedman_p,
    mean_ranks,
    nemenyi_p,
    wilcoxon_table,
)

ORDERED = pd.DataFrame({"a": 2 + np.arange(10) / 10, "b": 1.0, "c": 0.0})


def runs_of(scores):
    runs = scores.rename_axis("dataset").reset_index().melt("dataset", var_name="method")
    runs = runs.assign(seed=0, rows=100 + runs.dataset, columns=2, error="")
    status = np.where(runs.value.isna(), "crash", "ok")
    return runs.assign(status=status, **dict.fromkeys(MEASURES, runs.value))


def test_the_tests_agree_with_hand_calculation():
    assert mean_ranks(ORDERED).to_dict() == {"a": 1, "b": 2, "c": 3}
    assert mean_ranks(ORDERED, higher_is_better=False).index[0] == "c"
    # Ten identical rankings of three give a chi-square of 20 with two degrees of freedom.
    assert friedman_p(ORDERED) == pytest.approx(np.exp(-10))
    assert wilcoxon_table(ORDERED, "a").loc["b"].tolist() == [10, 0, 0, 2 / 2**10]
    assert wilcoxon_table(ORDERED, "a", higher_is_better=False).loc["b", "losses"] == 10


def test_the_critical_difference_is_demsars():
    # His example: four classifiers on 14 data sets.
    assert critical_difference(pd.DataFrame(np.zeros((14, 4)))) == pytest.approx(1.25, abs=0.005)


@settings(max_examples=10, derandomize=True, database=None, deadline=None)
@given(st.integers(0, 999))
def test_nemenyi_separates_exactly_the_ranks_beyond_the_critical_difference(seed):
    scores = pd.DataFrame(np.random.default_rng(seed).normal(np.arange(4) / 2, size=(20, 4)))
    ranks = mean_ranks(scores).sort_index().to_numpy()
    beyond = np.abs(ranks[:, None] - ranks) > critical_difference(scores)
    assert np.array_equal(nemenyi_p(scores) < 0.05, beyond)


def test_failed_and_missing_runs_are_kept_and_rank_last():
    runs = runs_of(pd.DataFrame({"a": [0.9, np.nan, 0.9], "b": [-0.2, -0.1, 0.5]})).iloc[:-1]
    scores = score_table(runs)
    assert scores.rank(axis=1, ascending=False).to_numpy().tolist() == [[1, 2], [2, 1], [1, 2]]
    assert scores["a"].mean() == pytest.approx((0.9 - 0.2 + 0.9) / 3, abs=1e-5)


def test_names_stay_text_in_the_report(tmp_path):
    names = ["<script>alert(1)</script>", r"$\nonsense{$", "=1+1"]
    scores = ORDERED.mask(ORDERED == 2.5).set_axis(names, axis=1) + 0.5
    page = write_report(runs_of(scores), tmp_path).read_text()
    assert "<script>" not in page
    assert "&lt;script&gt;" in page
    assert pd.read_csv(tmp_path / "overview.csv").method.tolist() == [*names[:2], "'=1+1"]
    assert "'=1+1" in pd.read_csv(tmp_path / "ari-by-dataset.csv")
    assert len(pd.read_csv(tmp_path / "failures.csv")) == 1
    assert (tmp_path / "ari-ranks.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("scores", [{"only": [1.0]}, {"a": [1.0], "b": [1.0]}, {"a": [np.nan]}])
def test_a_report_needs_no_more_than_one_run(tmp_path, scores):
    write_report(runs_of(pd.DataFrame(scores)), tmp_path)
    assert pd.read_csv(tmp_path / "overview.csv").method.tolist() == list(scores)
