"""Read the user's graph as a symmetric sparse matrix."""

import sys
from typing import Any

import numpy as np
from scipy import sparse

from automlclust._igraph import is_igraph
from automlclust._typing import Floats, Ints

MAX_NODES = 1_000_000
MAX_EDGES = 5_000_000
# Lighter edges than this, against the heaviest, would vanish in single precision.
_LIGHTEST = 1e-12


def as_adjacency(graph: Any, weight: str | None) -> sparse.csr_array:
    """Return the undirected graph without self-loops, its weights scaled to a mean of 1.

    Parallel and opposite edges add up. An edge of weight 0 is no edge.
    """
    if _is_networkx(graph):
        n_nodes, ends, weights = _read_networkx(graph, weight)
    elif is_igraph(graph):
        n_nodes, ends, weights = _read_igraph(graph, weight)
    else:
        n_nodes, ends, weights = _read_matrix(graph)
    for fault, is_faulty in ("finite", ~np.isfinite(weights)), ("at least 0", weights < 0):
        if is_faulty.any():
            tail, head = ends[is_faulty.argmax()]
            raise ValueError(
                f"Edge weights must be {fault}, but the edge between the nodes at positions "
                f"{tail} and {head} has weight {weights[is_faulty][0]}."
            )
    kept = (weights > 0) & (ends[:, 0] != ends[:, 1])
    ends, weights = ends[kept], weights[kept]
    weights = np.maximum(weights / weights.max(initial=0), _LIGHTEST)
    directed = sparse.csr_array((weights, tuple(ends.T)), shape=(n_nodes, n_nodes))
    adjacency = directed + directed.T
    _check_size(n_nodes, adjacency.nnz // 2)
    if weight is None:
        adjacency.data[:] = 1
    return with_mean_one(adjacency)


def node_names(graph: Any) -> list[Any]:
    """Return the nodes' names in node order, or nothing if they have none."""
    if is_igraph(graph) and "name" in graph.vertex_attributes():
        return graph.vs["name"]
    return list(graph) if _is_networkx(graph) else []


def _is_networkx(graph: Any) -> bool:
    networkx = sys.modules.get("networkx")
    return networkx is not None and isinstance(graph, networkx.Graph)


def with_mean_one(adjacency: sparse.csr_array) -> sparse.csr_array:
    """Scale the weights. Rounding them makes the result the same in any unit."""
    scaled = adjacency / (adjacency.data.mean() if adjacency.nnz else 1)
    return scaled.astype(np.float32)


def _check_size(n_nodes: int, n_edges: int) -> None:
    if n_nodes == 0:
        raise ValueError("The graph has no nodes.")
    if n_nodes > MAX_NODES or n_edges > MAX_EDGES:
        raise ValueError(
            f"The graph has {n_nodes:,} nodes and at least {n_edges:,} edges, which is past the "
            f"limit of {MAX_NODES:,} nodes and {MAX_EDGES:,} edges."
        )


def _read_networkx(graph: Any, weight: str | None) -> tuple[int, Ints, Floats]:
    _check_size(len(graph), graph.number_of_edges() // (1 + graph.is_directed()))
    positions = {node: position for position, node in enumerate(graph)}
    edges = list(graph.edges(data=True))
    ends = np.array([(positions[tail], positions[head]) for tail, head, _ in edges], dtype=np.intp)
    named = [data.get(weight) for _, _, data in edges]
    return len(graph), ends.reshape(-1, 2), _named_weights(named, weight)


def _read_igraph(graph: Any, weight: str | None) -> tuple[int, Ints, Floats]:
    _check_size(graph.vcount(), graph.ecount() // (1 + graph.is_directed()))
    ends = np.array(graph.get_edgelist(), dtype=np.intp).reshape(-1, 2)
    named = graph.es[weight] if weight in graph.edge_attributes() else [None] * len(ends)
    return graph.vcount(), ends, _named_weights(named, weight)


def _named_weights(values: list[Any], name: str | None) -> Floats:
    if name not in (None, "weight") and values and all(value is None for value in values):
        raise ValueError(f"No edge has the attribute {name!r}, which weight= names.")
    return _as_numbers([1 if value is None else value for value in values])


def _read_matrix(graph: Any) -> tuple[int, Ints, Floats]:
    matrix: Any = graph if sparse.issparse(graph) else np.asarray(graph)
    if matrix.ndim != 2 or matrix.shape[0] != matrix.shape[1]:
        raise ValueError(
            f"The graph must be a square adjacency matrix, a networkx graph or an igraph graph, "
            f"but this {type(graph).__name__} has the shape {matrix.shape}. For a list of edges, "
            "pass networkx.Graph(edges) or networkx.from_pandas_edgelist(edges)."
        )
    n_entries = matrix.nnz if sparse.issparse(matrix) else np.count_nonzero(matrix)
    _check_size(matrix.shape[0], (n_entries - matrix.shape[0]) // 2)
    if sparse.issparse(matrix):
        entries = sparse.coo_array(matrix)
        return matrix.shape[0], np.c_[entries.row, entries.col], _as_numbers(entries.data)
    is_edge = matrix != 0
    return len(matrix), np.argwhere(is_edge), _as_numbers(matrix[is_edge])


def _as_numbers(weights: Any) -> Floats:
    try:
        if np.iscomplexobj(weights):
            raise TypeError("they are complex")
        return np.asarray(weights, dtype=float).reshape(len(weights))
    except (TypeError, ValueError) as error:
        raise ValueError(f"Edge weights must be real numbers: {error}") from error
