"""Validate the user's data and give it one of a few forms that can be cut into rows."""

import sys
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.utils import check_array

from automlclust._typing import Floats

METRICS = ("auto", "euclidean", "cosine", "manhattan", "precomputed", "levenshtein")
NUMERIC_KINDS = "biuf"
# Relative to the largest distance. One minus a cosine, for one, can come out just below zero.
ROUNDING = 1e-6

TEXT_ADVICE = (
    "Use metric='levenshtein' to cluster strings by spelling, or a vectorizer such as "
    "TfidfVectorizer to cluster texts."
)

MAX_ROWS = 500_000_000
MAX_DENSE_COLUMNS = 1_000_000
MAX_PRECOMPUTED_ROWS = 100_000
MAX_STRING_LENGTH = 10_000


def as_rows(X: Any, metric: str = "auto") -> Any:
    """Validate `X` and return it in a form that `take` and the encoders accept.

    Parameters
    ----------
    X
        An array, a list of rows, a pandas or polars table or series, or a sparse matrix.
    metric
        With "precomputed", `X` holds distances. With "levenshtein", it holds one string per row.

    Returns
    -------
    ndarray, DataFrame or CSR matrix
        A numeric array is neither copied nor converted. Strings come back as a 1-D object array.
    """
    check_metric(metric)
    if hasattr(X, "shape") and len(X.shape):
        # Before any conversion, which may copy.
        _check_size(X, metric)
    X = _from_polars(X)
    if metric == "levenshtein":
        return _as_strings(X)
    rows = _as_matrix_or_table(X)
    _check_size(rows, metric)
    return _as_distances(rows) if metric == "precomputed" else rows


def take(rows: Any, which: Any) -> Any:
    """Return the rows at the given positions (an index array or a slice), in the same form."""
    return rows.iloc[which] if isinstance(rows, pd.DataFrame) else rows[which]


def blocks(n_rows: int, n_columns: int = 1, *, cells: int = 2**19) -> Iterator[slice]:
    """Cut the rows into slices of about `cells` values each."""
    step = max(1, cells // max(1, n_columns))
    return (slice(start, start + step) for start in range(0, n_rows, step))


def check_metric(metric: str) -> None:
    if not isinstance(metric, str) or metric not in METRICS:
        raise ValueError(f"metric must be one of {', '.join(map(repr, METRICS))}, got {metric!r}.")


def _check_size(X: Any, metric: str) -> None:
    n_rows, n_columns = X.shape[0], X.shape[1] if len(X.shape) > 1 else 1
    if metric == "precomputed" and n_columns > MAX_PRECOMPUTED_ROWS:
        raise ValueError(
            f"X holds distances to {n_columns:,} rows; the limit is {MAX_PRECOMPUTED_ROWS:,}."
        )
    if n_rows > MAX_ROWS:
        raise ValueError(f"X has {n_rows:,} rows; the limit is {MAX_ROWS:,}.")
    if n_columns > MAX_DENSE_COLUMNS and not sparse.issparse(X):
        raise ValueError(
            f"X has {n_columns:,} columns; the limit for dense data is {MAX_DENSE_COLUMNS:,}."
        )


def _from_polars(X: Any) -> Any:
    """Convert column by column, because polars' own conversion needs pyarrow."""
    polars = sys.modules.get("polars")
    if polars is None or not isinstance(X, polars.DataFrame | polars.Series):
        return X
    columns = {}
    for column in X.get_columns() if isinstance(X, polars.DataFrame) else [X]:
        values = column.to_numpy()
        if column.dtype.is_nested():
            values = pd.Series(column.to_list(), dtype=object)
        elif column.dtype in (polars.Categorical, polars.Enum):
            values = pd.Categorical(values)
        elif zone := getattr(column.dtype, "time_zone", None):
            values = pd.DatetimeIndex(values, tz="UTC").tz_convert(zone)
        columns[column.name] = values
    return pd.DataFrame(columns, copy=False)


def _as_matrix_or_table(X: Any) -> Any:
    if isinstance(X, pd.Series):
        X = X.to_frame()
    if isinstance(X, pd.DataFrame):
        return _checked_table(X)
    if sparse.issparse(X):
        X = check_array(X, accept_sparse="csr", dtype=None, ensure_all_finite=False)
        if not X.has_canonical_format:
            X = X.copy()
            X.sum_duplicates()
        return X
    if type(X).__module__.partition(".")[0] in ("networkx", "igraph"):
        raise ValueError("X is a graph. Use GraphClusterer to find its communities.")
    if isinstance(X, np.ma.MaskedArray):
        cells = X if X.dtype.kind in NUMERIC_KINDS else X.astype(object)
        X = np.where(np.ma.getmaskarray(X), np.nan, cells)
    array = np.asarray(X)
    if array.dtype.names:
        return _checked_table(pd.DataFrame(array))
    if array.dtype.kind in "US" and not isinstance(X, np.ndarray):
        array = np.array(X, dtype=object)  # Or the numbers and gaps among strings would be text.
    if array.ndim == 1 and len(array) and isinstance(array[0], str):
        raise ValueError(f"Expected 2D array, got a 1D array of strings. {TEXT_ADVICE}")
    if array.ndim != 2 or not array.size or array.dtype.kind == "c":
        check_array(array, dtype=None, ensure_all_finite=False)  # Raises the customary error.
    return array if array.dtype.kind in NUMERIC_KINDS else pd.DataFrame(array)


def _checked_table(table: pd.DataFrame) -> pd.DataFrame:
    if table.empty:
        check_array(np.empty(table.shape))  # Raises the customary error.
    if not table.columns.is_unique:
        repeated = table.columns[table.columns.duplicated()].tolist()[0]
        raise ValueError(f"Column names must be unique, but {repeated!r} is repeated.")
    return table


def _as_strings(X: Any) -> Any:
    strings = np.asarray(X, dtype=object)
    if strings.ndim == 2 and strings.shape[1] == 1:
        strings = strings[:, 0]
    if strings.ndim != 1 or not len(strings):
        raise ValueError(
            "metric='levenshtein' needs a list or one column of at least one string, "
            f"got shape {strings.shape}."
        )
    strings = np.where(pd.isna(strings), "", strings)
    for string in strings:
        if not isinstance(string, str):
            raise ValueError(f"metric='levenshtein' needs strings, got {type(string).__name__}.")
        if len(string) > MAX_STRING_LENGTH:
            raise ValueError(
                f"X holds a string of {len(string):,} characters; "
                f"the limit is {MAX_STRING_LENGTH:,}."
            )
    return strings


def _as_distances(rows: Any) -> Floats:
    if sparse.issparse(rows):
        raise ValueError(
            "metric='precomputed' needs a dense matrix: a sparse one leaves distances unknown."
        )
    if isinstance(rows, pd.DataFrame):
        try:
            rows = rows.to_numpy(dtype=np.float64, na_value=np.nan)
        except (TypeError, ValueError) as error:
            raise ValueError(f"The distance matrix must hold only numbers: {error}") from error
    for block in blocks(*rows.shape):
        if not np.isfinite(rows[block]).all():
            raise ValueError("The distance matrix is not finite: it contains NaN or inf.")
        if rows[block].min() < -ROUNDING * float(rows[block].max()):
            raise ValueError("Negative values in data: a distance cannot be negative.")
    return rows
