"""The sections that any table of runs gives."""

import os
from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from automlclust.benchmark._figures import box_plot, rank_diagram, time_plot
from automlclust.benchmark._report import write_sections
from automlclust.benchmark._statistics import (
    MEASURES,
    critical_difference,
    friedman_p,
    mean_ranks,
    score_table,
    wilcoxon_table,
)
from automlclust.benchmark._study import Section

_RANKED = ("ari", "silhouette", "davies_bouldin")
_UNBOUNDED = ("davies_bouldin", "wall_seconds", "cpu_seconds", "peak_memory_gb")


def write_report(runs: pd.DataFrame, folder: str | os.PathLike[str]) -> Path:
    """Write the tables, tests and figures of a comparison, and a page that shows them all.

    Parameters
    ----------
    runs : DataFrame
        From `run_benchmark`. The first method is tested against each of the others.
    folder : path

    Returns
    -------
    Path
        Of ``report.html``.
    """
    return write_sections("A comparison of clustering methods", summary_sections(runs), folder)


def summary_sections(runs: pd.DataFrame) -> Iterator[Section]:
    yield overview(runs)
    for measure in _RANKED:
        scores, kind = score_table(runs, measure), MEASURES[measure]
        figure = box_plot(scores, kind.label, kind.higher_is_better)
        yield Section(measure, kind.label, "One value per data set.", figure=figure)
        yield from ranking(runs, measure)
    sizes = runs.groupby("dataset")[["rows", "columns"]].first()
    yield Section(
        "time",
        "Time against size",
        "Each run had one thread. A failed run counts as the slowest.",
        figure=time_plot(score_table(runs, "cpu_seconds"), sizes),
    )
    yield per_dataset(runs, "ari")
    yield from failures(runs)
    yield Section(
        "runs", "Every run", "See runs.csv.", runs.reset_index(drop=True), shows_table=False
    )


def overview(runs: pd.DataFrame) -> Section:
    columns = {}
    for measure, kind in MEASURES.items():
        if measure in runs:
            scores = score_table(runs, measure)
            columns[kind.label] = scores.median() if measure in _UNBOUNDED else scores.mean()
    columns["Failed runs"] = runs["status"].ne("ok").groupby(runs["method"], sort=False).sum()
    text = (
        f"{runs['dataset'].nunique()} data sets, {runs['seed'].nunique()} seed(s). Agreement and "
        "silhouette are means over the data sets, and the rest medians. A failed run or an "
        "undefined index counts as the worst result."
    )
    return Section("overview", "Overview", text, pd.DataFrame(columns).rename_axis("method"))


def ranking(runs: pd.DataFrame, measure: str, prefix: str = "") -> Iterator[Section]:
    """Yield the ranks and tests, if there are two methods to compare."""
    scores, kind = score_table(runs, measure), MEASURES[measure]
    if scores.shape[1] < 2:
        return
    first, ranks = scores.columns[0], mean_ranks(scores, kind.higher_is_better)
    table = wilcoxon_table(scores, first, kind.higher_is_better).convert_dtypes()
    table = ranks.to_frame("mean rank").join(table).rename_axis("method")
    lead, difference = ranks.iloc[1] - ranks.iloc[0], critical_difference(scores)
    p = friedman_p(scores)
    text = (
        f"{ranks.index[0]} has the best mean rank, by {lead:.2f}: "
        f"{'more' if lead > difference else 'no more'} than Nemenyi's critical difference of "
        f"{difference:.2f} at the 5% level. "
        + ("" if pd.isna(p) else f"Friedman's test gives p = {p:.2g}. ")
        + f"Wins, ties and losses are those of {first}, and p is from Wilcoxon's paired test, "
        "uncorrected."
    )
    figure = rank_diagram(scores, kind.label, kind.higher_is_better)
    title = f"Ranks by {kind.label}" + (f": {prefix}" if prefix else "")
    yield Section(f"{prefix}-{measure}-ranks".lstrip("-"), title, text, table, figure)


def per_dataset(runs: pd.DataFrame, measure: str) -> Section:
    title, scores = f"{MEASURES[measure].label} by data set", score_table(runs, measure)
    # Adding zero turns -0.0 into 0.0.
    return Section(f"{measure}-by-dataset", title, "Means over the seeds.", scores.round(3) + 0)


def failures(runs: pd.DataFrame) -> Iterator[Section]:
    failed = runs.loc[runs["status"] != "ok", ["method", "dataset", "seed", "status", "error"]]
    if len(failed):
        text = "Each of these counts as the worst result."
        yield Section("failures", "Failed runs", text, failed.reset_index(drop=True))
