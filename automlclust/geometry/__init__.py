"""The sampled rows in one view, and the structures that algorithms and scores share."""

from automlclust.geometry._gaussians import (
    Covariance,
    Expansion,
    centroids,
    expanded,
    fit_mixture,
    mixture_labels,
    one_hot,
    posterior,
)
from automlclust.geometry._graph import NeighbourGraph, neighbour_graph
from automlclust.geometry._modes import Modes, density_modes, intrinsic_dimension, log_density
from automlclust.geometry._nearest import RowIndex
from automlclust.geometry._points import Points
from automlclust.geometry._principal import MAX_AXES, principal_axes, principal_coordinates
from automlclust.geometry._trees import (
    linkage_tree,
    merged_rows,
    spanning_tree,
    tree_rows,
    ward_labels,
)

__all__ = [
    "MAX_AXES",
    "Covariance",
    "Expansion",
    "Modes",
    "NeighbourGraph",
    "Points",
    "RowIndex",
    "centroids",
    "density_modes",
    "expanded",
    "fit_mixture",
    "intrinsic_dimension",
    "linkage_tree",
    "log_density",
    "merged_rows",
    "mixture_labels",
    "neighbour_graph",
    "one_hot",
    "posterior",
    "principal_axes",
    "principal_coordinates",
    "spanning_tree",
    "tree_rows",
    "ward_labels",
]
