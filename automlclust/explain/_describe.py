"""Build the description from the fitted state alone."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from automlclust._threads import quiet_single_thread
from automlclust._typing import Ints
from automlclust.explain._account import finding, steps
from automlclust.explain._contrast import Contrast, sparse_contrasts, table_contrasts
from automlclust.explain._description import Description
from automlclust.explain._parts import Cluster
from automlclust.result import Clustering

_TYPICAL_ROWS = 3


def describe(
    clustering: Clustering,
    metric: str,
    confidence: float | None,
    names: Sequence[Any] | None = None,
) -> Description:
    """Describe each cluster. `names` replace the column positions of an array."""
    findings, labels, k = clustering.findings, clustering.labels, clustering.answer.n_clusters
    excerpt = findings.excerpt

    def name_of(column: Any) -> Any:
        return column if names is None else names[column]

    table = excerpt_table(clustering, names)

    # The outliers are the last group.
    groups, counts = labels[excerpt.positions] % (k + 1), clustering.counts
    sizes = np.roll(counts, -1) if counts[0] else counts[1:]
    contrasts: Iterable[Contrast] = [((), None)] * len(sizes)
    if excerpt.nonzeros is not None:
        contrasts = sparse_contrasts(excerpt.nonzeros, name_of, groups, excerpt.weights, len(sizes))
    elif table is not None and table.shape[1] and metric != "levenshtein":
        contrasts = table_contrasts(table, groups, excerpt.weights, len(sizes))

    cells = pd.DataFrame(index=pd.Index(excerpt.positions, name="row")) if table is None else table
    with quiet_single_thread():
        typical = [*_typical_positions(clustering, cells), np.empty(0, dtype=int)]
        clusters = tuple(
            Cluster(
                label=group if group < k else -1,
                size=int(sizes[group]),
                share=float(sizes[group] / len(labels)),
                features=features,
                rule=rule,
                typical=rows_at(cells, typical[group]),
            )
            for group, (features, rule) in enumerate(contrasts)
        )
    left_out = {name_of(column): why for column, why in findings.encoder.left_out.items()}
    return Description(
        finding=finding(clusters, bool(findings.trials)),
        confidence=confidence,
        clusters=clusters,
        left_out=left_out,
        steps=tuple(steps(clustering, table, left_out, metric)),
        n_rows=len(labels),
        n_described=len(excerpt.positions),
    )


def excerpt_table(
    clustering: Clustering, names: Sequence[Any] | None = None
) -> pd.DataFrame | None:
    """Return the kept rows in the user's names and units, indexed by position in the input.

    `names` replace the column positions of an array.
    """
    findings = clustering.findings
    if (table := findings.excerpt.table) is None:
        return None
    if not len(table):
        table = pd.DataFrame(findings.sample.X, columns=table.columns, copy=False)
    if names is not None:
        table = table.rename(columns=dict(enumerate(names)))
    return table.set_axis(pd.Index(findings.excerpt.positions, name="row"))


def rows_at(table: pd.DataFrame, positions: Ints) -> pd.DataFrame:
    """Look rows up by position in the input, which the copies of a repeated row share."""
    known, first = np.unique(table.index, return_index=True)
    return table.iloc[first[np.searchsorted(known, positions)]]


def _typical_positions(clustering: Clustering, cells: pd.DataFrame) -> list[Ints]:
    """Return each cluster's distinct rows nearest its mean in the winning view."""
    sample = clustering.findings.sample
    Z, labels = clustering.assigner.projection(sample.X), clustering.labels[sample.positions]
    is_distinct = sample.twins == np.arange(len(Z))
    is_gap = rows_at(cells, sample.positions).isna().to_numpy(bool)
    typical = []
    for label in range(clustering.answer.n_clusters):
        members = labels == label
        weights = sample.weights * members
        rows = np.flatnonzero(members & is_distinct)
        distances = np.linalg.norm(Z[rows] - weights @ Z / (weights.sum() or 1), axis=1)
        # A filled gap makes a row look more central than it is known to be. But where most of
        # the cluster has a gap, the row with a value is the odd one.
        is_usually_gap = 2 * is_gap[rows].sum(axis=0) > len(rows)
        oddities = (is_gap[rows] != is_usually_gap).sum(axis=1)
        typical.append(sample.positions[rows[np.lexsort((distances, oddities))[:_TYPICAL_ROWS]]])
    return typical
