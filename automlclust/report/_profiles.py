"""Each cluster's figure in the columns that tell the clusters apart."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any

import numpy as np
import pandas as pd

from automlclust._typing import Floats, Mask
from automlclust.explain import (
    Cluster,
    Coded,
    Description,
    column_title,
    exact,
    excerpt_table,
    percent,
)
from automlclust.report._style import MOST_CLUSTERS
from automlclust.result import Clustering

# Within these bounds there is a column for each cluster, so that none goes without its own.
_COLUMNS = (10, 25)


@dataclass(frozen=True, eq=False)
class Profiles:
    """A table of clusters by columns.

    Attributes
    ----------
    texts
        The median of a number or a date, and the share of rows for anything else.
    contrasts
        From -1 to 1: how often a row of the cluster is above another row, less how often it is
        below (Cliff's delta). For a share, that is the difference from the other rows' share.
    coverage
        Which clusters are shown, if not all.
    """

    clusters: tuple[Cluster, ...]
    columns: tuple[str, ...]
    texts: list[list[str]]
    contrasts: Floats
    coverage: str


def cluster_profiles(
    clustering: Clustering, description: Description, names: Sequence[Any] | None = None
) -> Profiles | None:
    """Return None if there are no columns to show."""
    excerpt, k = clustering.findings.excerpt, clustering.answer.n_clusters
    clusters = tuple(c for c in description.clusters if c.label < MOST_CLUSTERS)
    table = excerpt_table(clustering, names)
    # Every cluster's strongest feature comes before any cluster's second.
    features = [f for tier in zip_longest(*(c.features for c in clusters)) for f in tier if f]
    wanted = list(dict.fromkeys((f.column, f.kind, f.level) for f in features))
    if not wanted and table is not None:
        wanted = [(name, "number", None) for name in table.select_dtypes("number")]
    if not wanted:
        return None
    wanted = wanted[: np.clip(len(clusters), *_COLUMNS)]
    if table is not None:
        wanted.sort(key=lambda key: table.columns.tolist().index(key[0]))

    def cells(column: Any, kind: str, level: str | None) -> tuple[str, pd.Series]:
        title = column_title(column)
        if table is None:
            assert excerpt.nonzeros is not None
            indices, starts = excerpt.nonzeros
            hits = indices == (column if names is None else list(names).index(column))
            return title, pd.Series(np.diff(np.r_[0, np.cumsum(hits)][starts]) > 0)
        values = table.iloc[:, table.columns.tolist().index(column)]
        if kind == "gap":
            return f"{title} missing", values.isna()
        return (f"{title}: {level}", values == level) if kind == "category" else (title, values)

    titles, columns = zip(*(cells(*key) for key in wanted), strict=True)
    groups = [clustering.labels[excerpt.positions] == c.label for c in clusters]
    texts, contrasts = zip(*(_figures(c, groups, excerpt.weights) for c in columns), strict=True)
    return Profiles(
        clusters=clusters,
        columns=titles,
        texts=[list(row) for row in zip(*texts, strict=True)],
        contrasts=np.transpose(contrasts),
        coverage=f"The {MOST_CLUSTERS} largest of {k:,} clusters" if k > MOST_CLUSTERS else "",
    )


def _figures(cells: pd.Series, groups: list[Mask], weights: Floats) -> tuple[list[str], Floats]:
    is_share = cells.dtype.kind == "b"
    column = Coded.of(None, cells.astype(float) if is_share else cells)
    everywhere = column.totals(weights)[:-1]
    texts, contrasts = ["no data"] * len(groups), np.zeros(len(groups))
    medians = {}
    for at, members in enumerate(groups):
        inside, outside = (column.totals(weights * rows)[:-1] for rows in (members, ~members))
        if not inside.any():
            continue
        if outside.any():
            below = (np.cumsum(outside) - outside / 2) / outside.sum()
            contrasts[at] = 2 * inside @ below / inside.sum() - 1
        if is_share:
            texts[at] = percent(inside @ column.levels / inside.sum())
        else:
            medians[at] = _quantile(column, inside, 0.5)
    # Enough digits to tell the clusters apart, whatever the offset and the skew.
    spread = np.ptp(_quantile(column, everywhere, [0.25, 0.75])) or np.ptp(column.levels)
    for at, median in medians.items():
        step = column.steps((spread or abs(median)) / 10)[0]
        texts[at] = exact(column.shown(column.rounded(median, step)))
    return texts, contrasts


def _quantile(column: Coded, totals: Floats, share: Any) -> Any:
    return np.quantile(column.levels, share, weights=totals, method="inverted_cdf")
