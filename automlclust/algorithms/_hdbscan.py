"""HDBSCAN, on the shared spanning tree."""

import numpy as np

from automlclust._typing import Floats, Ints
from automlclust.algorithms._base import Algorithm, Limits, Range
from automlclust.geometry import Points, spanning_tree


def _ranges(limits: Limits) -> dict[str, Range]:
    return {
        "min_samples": (1, 20),
        "min_cluster_size": (3, max(4, limits.n_rows // 8)),
        "selection": ["eom", "leaf"],
    }


def _single_linkage(points: Points, min_samples: int) -> Floats:
    # The public interface would rebuild the tree for each trial. A test compares the two.
    from hdbscan._hdbscan_linkage import label

    return label(np.column_stack(points.shared(spanning_tree, min_samples)))


def _run(
    points: Points,
    limits: Limits,
    seed: int,
    min_samples: int,
    min_cluster_size: int,
    selection: str,
) -> list[Ints]:
    from hdbscan.hdbscan_ import _tree_to_labels

    tree = points.shared(_single_linkage, min_samples)
    return [_tree_to_labels(None, tree, min_cluster_size, selection)[0]]


HDBSCAN = Algorithm("hdbscan", _run, _ranges)
