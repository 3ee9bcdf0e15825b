"""Validate the user's data and give it one of a few forms that can be cut into rows."""

from collections.abc import Iterator
from typing import Any

import pandas as pd
from sklearn.utils import check_array


def as_rows(X: Any, metric: str = "auto") -> Any:
    """Validate `X` and return it in a form that `take` and the encoders accept."""
    return check_array(X, ensure_all_finite=False, input_name="X")


def take(rows: Any, which: Any) -> Any:
    """Return the rows at the given positions (an index array or a slice), in the same form."""
    return rows.iloc[which] if isinstance(rows, pd.DataFrame) else rows[which]


def blocks(n_rows: int, n_columns: int = 1, *, cells: int = 2**19) -> Iterator[slice]:
    """Cut the rows into slices of about `cells` values each."""
    step = max(1, cells // max(1, n_columns))
    return (slice(start, start + step) for start in range(0, n_rows, step))
