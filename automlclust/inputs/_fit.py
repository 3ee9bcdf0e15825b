"""Choose the encoder that suits the rows and the metric."""

from collections.abc import Mapping
from typing import Any

from automlclust.inputs._array import fit_array_encoder
from automlclust.inputs._base import Encoder


def fit_encoder(
    rows: Any,
    *,
    metric: str = "auto",
    column_weights: Mapping[Any, float] | None = None,
    seed: int = 0,
) -> Encoder:
    """Learn how to turn `rows`, from `as_rows`, into a finite numeric matrix."""
    return fit_array_encoder(rows, column_weights)
