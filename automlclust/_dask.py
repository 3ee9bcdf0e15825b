"""Sample and label Dask collections block by block. Dask is imported only once one is seen."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from automlclust._typing import Floats, Ints
from automlclust.assign import Assigner
from automlclust.inputs import as_rows, take
from automlclust.result import Clustering, Population, count_labels

# Enough for `draw_sample` to fill its reserve, in which it looks for rare groups.
_MOST_ROWS = 100_000
_FEWEST_ROWS = 5000
_MOST_CELLS = 10_000_000


def is_dask(X: Any) -> bool:
    return type(X).__module__.partition(".")[0] == "dask"


def draw(X: Any, metric: str, seed: int, including: Ints | None = None) -> tuple[Any, Population]:
    """Fetch a bounded uniform sample, which is the same however `X` is cut into blocks."""
    import dask

    if metric == "precomputed":
        raise ValueError(
            "metric='precomputed' needs all distances in memory, so it cannot be fitted on a Dask "
            "collection. Pass X.compute(), or the rows themselves."
        )
    X = _in_row_blocks(X)
    blocks = list(X.to_delayed().ravel() if _is_array(X) else X.to_delayed())
    lengths = X.chunks[0] if _is_array(X) else [np.nan]
    if np.isnan(lengths).any():
        lengths = dask.compute(*(block.shape[0] for block in blocks))
    starts = np.cumsum([0, *lengths])
    if not (n_rows := int(starts[-1])):
        raise ValueError("X has no rows.")

    width = X.shape[1] if X.ndim == 2 else 1
    size = min(n_rows, np.clip(_MOST_CELLS // max(width, 1), _FEWEST_ROWS, _MOST_ROWS))
    positions = np.sort(np.random.default_rng(seed).choice(n_rows, size, replace=False))
    if including is not None:
        positions = np.union1d(positions, including[including < n_rows])
    wanted = np.split(positions, np.searchsorted(positions, starts[1:-1]))
    pieces = [
        dask.delayed(_rows_at)(block, here - start, metric)
        for block, here, start in zip(blocks, wanted, starts, strict=False)
        if len(here)
    ]

    def count(clustering: Clustering) -> Ints:
        label = _shipped(clustering, Assigner.labels, metric)
        k = clustering.answer.n_clusters
        counts = (dask.delayed(_count_block)(block, label, k) for block in blocks)
        return np.sum(dask.compute(*counts), axis=0)

    return _joined(dask.compute(*pieces)), Population(n_rows, positions, count)


def apply_lazily(
    clustering: Clustering, method: Callable[[Assigner, Floats], Any], X: Any, metric: str
) -> Any:
    """Return a Dask array for an array, and for a table a Series or DataFrame with its index."""
    X, empty = _in_row_blocks(X), _empty_result(clustering, method)
    apply = _shipped(clustering, method, metric)
    if not _is_array(X):
        return X.map_partitions(_on_partition, apply, meta=_indexed(empty, X._meta.index))
    import dask.array as da

    return da.blockwise(
        _on_block,
        "ik"[: empty.ndim],
        X,
        "ij"[: X.ndim],
        apply,
        None,
        new_axes={"k": empty.shape[1]} if empty.ndim == 2 else {},
        concatenate=True,
        meta=empty,
    )


def header(X: Any) -> Any:
    """Return the columns of `X` without rows, to check their names and number against."""
    X = _in_row_blocks(X)
    return np.empty((0, *X.shape[1:])) if _is_array(X) else X._meta


def _is_array(X: Any) -> bool:
    return not hasattr(type(X), "map_partitions")


def _in_row_blocks(X: Any) -> Any:
    """Return `X` with whole rows in each block."""
    if not hasattr(type(X), "ndim"):
        raise TypeError(f"X must be a Dask array, DataFrame or Series, not a {type(X).__name__}.")
    if not _is_array(X) or X.ndim == 1:
        return X
    if X.ndim != 2:
        raise ValueError(f"Expected 2D array, got a Dask array with {X.ndim} dimensions.")
    if np.isnan(X.shape[1]):
        raise ValueError("The number of columns is unknown. Call X.compute_chunk_sizes() first.")
    if X.numblocks[1] == 1:
        return X
    # Joining tall chunks side by side could put all the data into one block.
    is_tall = max(X.chunks[0]) * X.shape[1] > _MOST_CELLS and not np.isnan(X.shape[0])
    return X.rechunk({0: "auto", 1: -1} if is_tall else {1: -1}, method="tasks")


def _rows_at(block: Any, positions: Ints, metric: str) -> Any:
    return take(as_rows(block, metric), positions)


def _joined(pieces: Sequence[Any]) -> Any:
    if sparse.issparse(pieces[0]):
        return sparse.vstack(pieces, format="csr")
    if not isinstance(pieces[0], pd.DataFrame):
        return np.concatenate(pieces)
    table = pd.concat(pieces, ignore_index=True)
    # Where the partitions know different categories, pandas falls back to plain values.
    return table.astype(dict.fromkeys(pieces[0].select_dtypes("category"), "category"))


def _shipped(clustering: Clustering, method: Callable[[Assigner, Floats], Any], metric: str) -> Any:
    """Put the model into the graph once, so that each worker fetches it once."""
    import dask

    apply = partial(_apply, clustering.applier(method), metric, _empty_result(clustering, method))
    return dask.delayed(apply, traverse=False)


def _empty_result(clustering: Clustering, method: Callable[[Assigner, Floats], Any]) -> Any:
    return method(clustering.assigner, clustering.findings.sample.X[:1])[:0]


def _apply(applier: Callable[[Any], Any], metric: str, empty: Any, block: Any) -> Any:
    return applier(as_rows(block, metric)) if block.shape[0] else empty


def _on_block(block: Any, apply: Callable[[Any], Any]) -> Any:
    return apply(block)


def _on_partition(partition: Any, apply: Callable[[Any], Any]) -> Any:
    return _indexed(apply(partition), partition.index)


def _count_block(block: Any, label: Callable[[Any], Ints], n_clusters: int) -> Ints:
    return count_labels(label(block), n_clusters)


def _indexed(values: Any, index: pd.Index) -> Any:
    return (pd.Series if values.ndim == 1 else pd.DataFrame)(values, index=index)
