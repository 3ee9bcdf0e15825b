"""The features of single partitions. Training and fitting both use this code."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from automlclust._typing import Floats, Ints
from automlclust.geometry import Points, intrinsic_dimension, log_density
from automlclust.metaivm._graph_features import graph_features
from automlclust.metaivm._likelihood_features import likelihood_features
from automlclust.metaivm._partitions import Partitions
from automlclust.metaivm._shape_features import shape_features
from automlclust.metaivm._tree_features import tree_features

SCORED_VIEWS = 3


@dataclass(frozen=True, eq=False)
class Table:
    """Named features, one row per thing described."""

    names: tuple[str, ...]
    values: Floats

    @classmethod
    def of(cls, columns: dict[str, Floats | float]) -> "Table":
        values = np.column_stack(np.broadcast_arrays(*columns.values())).astype(np.float32)
        return cls(tuple(columns), np.nan_to_num(values, nan=0, posinf=1e6, neginf=-1e6))

    def __getitem__(self, name: str) -> Floats:
        return self.values[:, self.names.index(name)]

    def take(self, rows: Ints | Sequence[int]) -> "Table":
        return Table(self.names, self.values[rows])

    def stacked(self, other: "Table") -> "Table":
        return Table(self.names, np.concatenate([self.values, other.values]))


def partition_features(views: Sequence[Points], labelings: Sequence[Ints]) -> Table:
    """Describe partitions of two or more clusters as seen in each view, the best view first."""
    parts = Partitions(labelings)
    with np.errstate(all="ignore"):
        columns = {**_size_features(parts), **likelihood_features(views[0], parts)}
        seen = [_view_features(points, parts) for points in views[:SCORED_VIEWS]]
    for slot in range(SCORED_VIEWS):
        # Missing views are those that were no different from the best one.
        in_view = seen[slot if slot < len(seen) else 0]
        columns |= {f"view{slot}_{name}": values for name, values in in_view.items()}
    return Table.of({**columns, "n_views": len(seen)})


def _size_features(parts: Partitions) -> dict[str, Floats | float]:
    entropy = parts.weighted(-np.log(parts.shares))
    return {
        "n_rows": np.log(parts.n_rows),
        "n_clusters": parts.counts,
        "rows_per_cluster": np.log(parts.n_rows / parts.counts),
        "entropy": entropy,
        "evenness": entropy / np.log(parts.counts),
        "size_min": parts.lowest(parts.sizes),
        "share_min": parts.lowest(parts.shares) * parts.counts,
        "share_max": parts.highest(parts.shares),
        "share_max_relative": parts.highest(parts.shares) * parts.counts,
        "size_spread": parts.spread(np.log(parts.shares)),
    }


def _view_features(points: Points, parts: Partitions) -> dict[str, Floats | float]:
    return {
        "n_columns": np.log(points.X.shape[1]),
        "intrinsic_dimension": points.shared(intrinsic_dimension),
        "density_spread": float(points.shared(log_density, 1).std()),
        "repeats": float(np.mean(points.neighbours[1][:, 0] == 0)),
        **graph_features(points, parts),
        **shape_features(points, parts),
        **tree_features(points, parts),
    }
