"""Meta-features that tell, before any clustering, how promising each view is."""

from collections.abc import Sequence

import numpy as np

from automlclust._typing import Floats
from automlclust.geometry import (
    Points,
    intrinsic_dimension,
    linkage_tree,
    log_density,
    neighbour_graph,
)
from automlclust.metaivm._features import Table
from automlclust.views import VIEW_NAMES, View

_PROBE_ROWS = 300


def view_features(views: Sequence[View]) -> Table:
    """Describe each view by itself, against the others, and by the recipe that made it."""
    heads = [view.points.head(_PROBE_ROWS) for view in views]
    with np.errstate(all="ignore"):
        described = [_describe(points) for points in heads]
    columns: dict[str, Floats | float] = {
        name: np.nan_to_num([row[name] for row in described]) for name in described[0]
    }
    overlap = neighbour_overlap(views)
    columns["overlap_mean"] = overlap.mean(axis=1)
    for name, values in list(columns.items()):
        columns[f"{name}_against_median"] = values - np.median(values)
    for name in VIEW_NAMES:
        is_it = np.array([view.name == name for view in views])
        columns[f"is_{name}"] = is_it
        if name in ("original", "standard"):
            columns[f"overlap_with_{name}"] = overlap @ is_it
    return Table.of({**columns, "n_rows": np.log(len(views[0].points))})


def neighbour_overlap(views: Sequence[View]) -> Floats:
    """Return, for each two views, the share of nearest neighbours that they have in common."""
    near = np.array([view.points.head(_PROBE_ROWS).neighbours[0][:, :8] for view in views])
    marks = np.zeros((len(views), near.shape[1], near.shape[1]), dtype=np.float32)
    np.put_along_axis(marks, near, 1, axis=2)
    flat = marks.reshape(len(views), -1)
    return flat @ flat.T / near[0].size


def _describe(points: Points) -> dict[str, float]:
    X, n = points.X - points.X.mean(axis=0), len(points)
    indices, near = points.neighbours
    distances = points.distances[np.triu_indices(n, 1)] if n < 100 else points.distances[:50, 50:]
    typical = distances.mean()
    gram = X.T @ X if X.shape[1] <= n else X @ X.T
    variances, norms = X.var(axis=0), np.sum(X * X, axis=1)
    heights = np.r_[points.shared(linkage_tree, "ward")[::-1, 2], np.zeros(32)] ** 2 + 1e-9
    left = 1 - np.cumsum(heights) / heights.sum()
    features = {
        "n_columns": np.log(X.shape[1]),
        "effective_columns": np.log(np.trace(gram) ** 2 / np.sum(gram * gram)),
        "column_evenness": variances.sum() ** 2 / np.sum(variances**2) / len(variances),
        "intrinsic_dimension": np.log(points.shared(intrinsic_dimension)),
        "hubness": np.bincount(indices[:, :8].ravel(), minlength=n).std(),
        "nearness": np.log(near[:, :3].mean() / typical + 1e-4),
        "distance_spread": distances.std() / typical,
        "distance_skew": np.mean((distances - typical) ** 3) / distances.std() ** 3,
        "tails": np.log(np.mean(norms**2) / norms.mean() ** 2),
        "density_spread": points.shared(log_density, 1).std(),
        "ward_gap": np.max(np.log(heights[:24] / heights[2:26])),
        **{f"ward_left_{k}": np.log(max(left[k - 2], 1e-6)) for k in (2, 5, 16)},
    }
    # How slowly a random walk forgets is a cheap count of the graph's bottlenecks.
    graph = points.shared(neighbour_graph)
    probes, done = np.random.default_rng(0).standard_normal((n, 32)), 0
    for steps in 2, 8, 32:
        probes, done = graph.diffuse(probes, steps - done), steps
        features[f"memory_{steps}"] = np.log(n * probes.var(axis=0).mean() + 1e-4)
    # Bottlenecks in few dimensions come easily, even without clusters.
    expected = np.log(n) * 2 / (2 + points.shared(intrinsic_dimension))
    return {**features, "memory_surprise": features["memory_32"] - expected}
