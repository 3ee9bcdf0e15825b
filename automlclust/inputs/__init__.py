"""Turn the user's data into a finite numeric matrix."""

from automlclust.inputs._base import Encoder, Layout
from automlclust.inputs._columns import Column
from automlclust.inputs._fit import fit_encoder
from automlclust.inputs._keys import representative_rows
from automlclust.inputs._rows import METRICS, as_rows, blocks, take
from automlclust.inputs._sparse import is_wide_sparse

__all__ = [
    "METRICS",
    "Column",
    "Encoder",
    "Layout",
    "as_rows",
    "blocks",
    "fit_encoder",
    "is_wide_sparse",
    "representative_rows",
    "take",
]
