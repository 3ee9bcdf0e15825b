"""Choose the encoder that suits the rows and the metric."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from automlclust.inputs._array import fit_array_encoder
from automlclust.inputs._balance import balance
from automlclust.inputs._base import Encoder, embedded_layout
from automlclust.inputs._cosine import CosineEncoder
from automlclust.inputs._manhattan import fit_manhattan_encoder, fit_sparse_manhattan_encoder
from automlclust.inputs._precomputed import fit_precomputed_encoder
from automlclust.inputs._rows import check_metric
from automlclust.inputs._sparse import fit_sparse_encoder, is_wide_sparse, sparse_reader
from automlclust.inputs._strings import fit_string_encoder
from automlclust.inputs._table import fit_table_encoder


def fit_encoder(
    rows: Any,
    *,
    metric: str = "auto",
    column_weights: Mapping[Any, float] | None = None,
    seed: int = 0,
) -> Encoder:
    """Learn how to turn rows into a finite numeric matrix.

    Parameters
    ----------
    rows
        The training data, from `as_rows` with the same `metric`. Their order does not matter.
    metric
        "auto", "euclidean", "cosine", "manhattan", "precomputed" or "levenshtein".
    column_weights
        Weights by column name, or by position in an array. 0 leaves a column out; any other
        weight keeps it, even if it looks like an identifier.
    seed
        Seeds the SVD of a wide sparse matrix.

    Returns
    -------
    Encoder
        A frozen dataclass of arrays and plain values.
    """
    check_metric(metric)
    if metric in ("precomputed", "levenshtein"):
        if column_weights:
            raise ValueError(f"column_weights cannot be used with metric={metric!r}.")
        if metric == "precomputed":
            return fit_precomputed_encoder(rows)
        return fit_string_encoder(rows)
    if is_wide_sparse(rows):
        reader = sparse_reader(rows.shape[1], column_weights)
        if metric == "manhattan":
            return fit_sparse_manhattan_encoder(reader, rows)
        return fit_sparse_encoder(reader, rows, seed)
    fit_columns = fit_table_encoder if isinstance(rows, pd.DataFrame) else fit_array_encoder
    # A constant column changes no difference between rows, but it does change an angle.
    base = fit_columns(rows, column_weights, keep_constants=metric == "cosine")
    if metric == "cosine":
        return CosineEncoder(embedded_layout(len(base.layout.weights)), balance(base, rows))
    if metric == "manhattan":
        return fit_manhattan_encoder(balance(base, rows), rows)
    return base
