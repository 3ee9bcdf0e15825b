"""From runs to scores, and the tests of Demšar (2006) on those scores."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import stats

SIGNIFICANCE = 0.05


@dataclass(frozen=True)
class Measure:
    label: str
    higher_is_better: bool


MEASURES = {
    "ari": Measure("ARI", True),
    "ami": Measure("AMI", True),
    "silhouette": Measure("Silhouette", True),
    "davies_bouldin": Measure("Davies-Bouldin", False),
    "wall_seconds": Measure("Wall seconds", False),
    "cpu_seconds": Measure("CPU seconds", False),
    "peak_memory_gb": Measure("Peak memory, GB", False),
}


def score_table(runs: pd.DataFrame, measure: str = "ari") -> pd.DataFrame:
    """Return the mean over seeds, with one row per data set and one column per method.

    A failed, undefined or missing result counts as a little worse than the worst in `runs`, and
    as below zero where higher is better. Its own time or memory counts if that is worse still.

    Parameters
    ----------
    runs : DataFrame
        From `run_benchmark`.
    measure : str, default="ari"
        "ari", "ami", "silhouette", "davies_bouldin", "wall_seconds", "cpu_seconds" or
        "peak_memory_gb".
    """
    if measure not in MEASURES:
        raise ValueError(f"Unknown measure {measure!r}. Choose from {', '.join(MEASURES)}.")
    sign = 1 if MEASURES[measure].higher_is_better else -1
    merit = sign * runs[measure].astype(float).where(runs["status"] == "ok")
    worst = np.fmin(merit.min(), 0) - 1e-6
    # A run that was stopped may have cost more than any that finished.
    runs = runs.assign(merit=merit.fillna(np.fmin(worst, sign * runs[measure].astype(float))))
    # A method that is given k runs once for each reference's count, and its best match stands.
    best = runs.sort_values("ari", ascending=False).drop_duplicates(["dataset", "method", "seed"])
    table = best.pivot_table("merit", "dataset", "method")
    table = table.reindex(index=runs["dataset"].unique(), columns=runs["method"].unique())
    return sign * table.fillna(worst)


def mean_ranks(scores: pd.DataFrame, higher_is_better: bool = True) -> pd.Series:
    """Rank the methods on each data set, 1 being the best, and average."""
    return _tied(scores).rank(axis=1, ascending=not higher_is_better).mean().sort_values()


def friedman_p(scores: pd.DataFrame) -> float:
    """Return NaN where the test does not apply: under three methods, or nothing but ties."""
    scores = _tied(scores)
    if scores.shape[1] < 3 or scores.nunique(axis=1).max() == 1:
        return np.nan
    return float(stats.friedmanchisquare(*scores.to_numpy().T).pvalue)


def critical_difference(scores: pd.DataFrame) -> float:
    """Return the gap in mean rank that Nemenyi's test calls significant."""
    n, k = scores.shape
    quantile = stats.studentized_range.isf(SIGNIFICANCE, k, np.inf)
    return float(quantile * np.sqrt(k * (k + 1) / (12 * n)))


def nemenyi_p(scores: pd.DataFrame) -> pd.DataFrame:
    from scikit_posthocs import posthoc_nemenyi_friedman

    p = posthoc_nemenyi_friedman(_tied(scores).to_numpy())
    return p.set_axis(scores.columns, axis=0).set_axis(scores.columns, axis=1)


def wilcoxon_table(
    scores: pd.DataFrame, against: str, higher_is_better: bool = True
) -> pd.DataFrame:
    """Count the data sets that `against` wins, ties and loses, and test each pairing two-sided."""
    rows = {}
    for rival in scores.columns.drop(against):
        lead = _tied(scores[against] - scores[rival]) * (1 if higher_is_better else -1)
        rows[rival] = {
            "wins": (lead > 0).sum(),
            "ties": (lead == 0).sum(),
            "losses": (lead < 0).sum(),
            "p": stats.wilcoxon(lead).pvalue if lead.any() else 1.0,
        }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis("rival")


def _tied(scores: pd.DataFrame) -> pd.DataFrame:
    """Keep rounding errors from deciding ranks."""
    return scores.round(9)
