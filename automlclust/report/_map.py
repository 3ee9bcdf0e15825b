"""Where each row goes on the map, and how each cluster is told from its neighbours."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.preprocessing import minmax_scale

from automlclust._threads import quiet_single_thread
from automlclust._typing import Floats, Ints, Mask
from automlclust.explain import column_title, counted, excerpt_table
from automlclust.geometry import RowIndex
from automlclust.report._flatten import flatten
from automlclust.report._style import COLOURS
from automlclust.result import Clustering


@dataclass(frozen=True, eq=False)
class ClusterMap:
    """Rows on a plane.

    Attributes
    ----------
    columns
        The names of the axes that are the user's own columns: both, the first, or none.
    is_log
        Whether each axis is logarithmic.
    method, coverage
        What the axes are, and which rows are drawn if not all.
    anchors
        For each cluster that has a row on the map, a central one.
    styles
        For each cluster, the index of its colour.
    """

    xy: Floats
    labels: Ints
    columns: tuple[str, ...]
    is_log: tuple[bool, ...]
    method: str
    coverage: str
    anchors: dict[int, Floats]
    styles: Ints


def cluster_map(clustering: Clustering, names: Sequence[Any] | None = None) -> ClusterMap:
    with quiet_single_thread():
        xy, positions, columns, method = _own_columns(clustering, names) or _projected(clustering)
    if xy.shape[1] == 1:
        xy = np.c_[xy, np.random.default_rng(0).random(len(xy))]
        method = "One dimension; the height only spreads the rows out"
    labels = clustering.labels[positions]
    is_log = tuple(at < len(columns) and _is_skewed(xy[:, at]) for at in range(2))
    plane = np.log(xy, out=xy.copy(), where=np.array(is_log))
    is_drawn = _in_frame(plane, labels)
    xy, plane, labels = xy[is_drawn], plane[is_drawn], labels[is_drawn]

    notes = []
    if len(positions) < len(clustering.labels):
        notes.append(f"a sample of {len(positions):,} of {len(clustering.labels):,} rows")
    if n_hidden := int(np.sum(~is_drawn)):
        notes.append(f"not drawn: {counted(n_hidden, 'row')} with gaps or far outside")
    plane = minmax_scale(plane)
    central = _central_rows(plane, labels)
    return ClusterMap(
        xy=xy,
        labels=labels,
        columns=columns,
        is_log=is_log,
        method=method,
        coverage="; ".join(notes).capitalize(),
        anchors={cluster: xy[row] for cluster, row in central.items()},
        styles=_styles({c: plane[row] for c, row in central.items()}, clustering.answer.n_clusters),
    )


def _own_columns(
    clustering: Clustering, names: Sequence[Any] | None
) -> tuple[Floats, Ints, tuple[str, ...], str] | None:
    table = excerpt_table(clustering, names)
    if table is None or table.shape[1] not in (1, 2) or any(t.kind != "f" for t in table.dtypes):
        return None
    if table.isna().any(axis=1).mean() > 0.5:
        return None
    columns, positions = tuple(map(column_title, table)), clustering.findings.excerpt.positions
    return table.to_numpy(float), positions, columns, "The data's own two columns"


def _projected(clustering: Clustering) -> tuple[Floats, Ints, tuple[str, ...], str]:
    sampled = clustering.assigner.sampled
    xy, method = flatten(sampled.reference, sampled.labels)
    return xy, clustering.findings.sample.positions, (), method


def _is_skewed(values: Floats) -> bool:
    return bool(np.nanmin(values) > 0 and np.nanquantile(values, 0.98) > 10 * np.nanmedian(values))


def _in_frame(xy: Floats, labels: Ints) -> Mask:
    """Leave out gaps, and strays so far away that they would squeeze the clusters into a dot."""
    is_known = ~np.isnan(xy).any(axis=1)
    groups = [xy[is_known & (labels == c)] for c in np.unique(labels[is_known & (labels >= 0)])]
    groups = groups or [xy[is_known]]
    low = np.min([np.quantile(rows, 0.02, axis=0, method="higher") for rows in groups], axis=0)
    high = np.max([np.quantile(rows, 0.98, axis=0, method="lower") for rows in groups], axis=0)
    margin = np.where(high > low, 2 * (high - low), np.inf)
    return is_known & ~np.any((xy < low - margin) | (xy > high + margin), axis=1)


def _central_rows(xy: Floats, labels: Ints) -> dict[int, int]:
    """Pick real rows among their own kind, since the middle of a ring is not in the ring."""
    near = RowIndex(xy).nearest(xy, int(np.clip(len(xy) // (8 * len(set(labels))), 1, 60)))[0]
    strangers = np.sum(labels[near] != labels[:, None], axis=1)
    central = {}
    for cluster in np.unique(labels[labels >= 0]).tolist():
        rows = np.flatnonzero(labels == cluster)
        offsets = np.hypot(*(xy[rows] - np.median(xy[rows], axis=0)).T)
        central[cluster] = int(rows[np.lexsort((offsets, strangers[rows]))[0]])
    return central


def _styles(places: dict[int, Floats], n_clusters: int) -> Ints:
    """Once the colours run out, repeat the one whose other clusters are farthest away."""
    styles = np.arange(n_clusters) % len(COLOURS)
    clusters, xy = np.array(list(places), dtype=int), np.array(list(places.values()))
    for at, cluster in enumerate(clusters):
        if cluster >= len(COLOURS):
            nearest = np.full(len(COLOURS), np.inf)
            np.minimum.at(nearest, styles[clusters[:at]], np.hypot(*(xy[:at] - xy[at]).T))
            styles[cluster] = nearest.argmax()
    return styles
