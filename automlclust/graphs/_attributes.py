"""Turn node attributes into coordinates, and coordinates into edges."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.preprocessing import scale

from automlclust._typing import Floats
from automlclust.geometry import RowIndex, principal_axes
from automlclust.graphs._adjacency import node_names
from automlclust.inputs import as_rows, fit_encoder

_SPARSE_SHARE = 0.15
_AXES = 32
_AXES_ROWS = 5000
_NEIGHBOURS = 8
# Beyond this many nodes, neighbours are sought among a sample, so that time stays linear.
_LANDMARKS = 4000


def in_node_order(attributes: Any, graph: Any) -> Any:
    """Reorder a pandas table whose index names the graph's nodes."""
    if not isinstance(attributes, pd.DataFrame | pd.Series):
        return attributes
    nodes, index = node_names(graph), attributes.index
    if nodes == index.tolist() or len(nodes) != len(index) or set(nodes) != set(index):
        return attributes
    if isinstance(index, pd.RangeIndex) and index.name is None and index.start == 0:
        raise ValueError(
            "The graph's nodes are numbered out of order, so the rows of attributes could go by "
            "number or by node order. Pass attributes.loc[list(graph)] for the first, or "
            "attributes.set_axis(list(graph)) for the second."
        )
    return attributes.loc[nodes]


def attribute_coordinates(attributes: Any, n_nodes: int) -> Floats | None:
    """Return a few centred coordinates per node, or None if all nodes are alike."""
    rows = as_rows(attributes)
    if rows.shape[0] != n_nodes:
        raise ValueError(
            f"attributes needs one row for each of the {n_nodes} nodes, not {rows.shape[0]} rows."
        )
    if isinstance(rows, np.ndarray) and np.count_nonzero(rows) < _SPARSE_SHARE * rows.size:
        # Word counts mean the same however they are stored.
        rows = sparse.csr_array(rows, dtype=float)
    encoder = fit_encoder(rows)
    X = np.array(encoder.encode(rows))
    if not np.ptp(X, axis=0).any():
        return None
    layout = encoder.layout
    if layout.kind != "embedded":
        # Standardizing a 0/1 column, such as a word's, would make the rarest count the most.
        measured = layout.measured & ((X != 0) & (X != 1)).any(axis=0)
        if measured.any():
            X[:, measured] = scale(X[:, measured])
        X *= layout.weights
    X -= X.mean(axis=0)
    sampled = np.random.default_rng(0).permutation(n_nodes)[:_AXES_ROWS]
    X = levelled(X @ principal_axes(X[sampled])[0][:, :_AXES])
    return X - X.mean(axis=0)


def levelled(X: Floats) -> Floats:
    """Pull long rows in, so that direction counts for more than length and outliers for little."""
    lengths = np.sum(X * X, axis=1, keepdims=True)
    return (X / np.sqrt(lengths + np.median(lengths) + 1e-30)).astype(np.float32)


def similarity_graph(X: Floats) -> sparse.csr_array:
    """Link each node to those nearest to it."""
    rng, n = np.random.default_rng(0), len(X)
    # Equal rows would otherwise all link to the same few.
    X = X + 1e-3 * rng.standard_normal(X.shape)
    landmarks = rng.permutation(n)[:_LANDMARKS]
    count = min(_NEIGHBOURS, n // 5 + 1, n - 1) + 1
    heads = landmarks[RowIndex(X[landmarks]).nearest(X, count)[0]].ravel()
    tails = np.repeat(np.arange(n), count)
    ends = tails[tails != heads], heads[tails != heads]
    directed = sparse.csr_array((np.ones(len(ends[0])), ends), shape=(n, n))
    return directed + directed.T
