"""Turn the user's data into a finite numeric matrix."""

from automlclust.inputs._array import ArrayEncoder
from automlclust.inputs._balance import Balanced
from automlclust.inputs._base import Encoder, Layout
from automlclust.inputs._cells import GAP_SPELLINGS
from automlclust.inputs._columns import Column, is_mostly_readable
from automlclust.inputs._cosine import CosineEncoder, unit_rows
from automlclust.inputs._donors import Donors
from automlclust.inputs._fit import fit_encoder
from automlclust.inputs._keys import representative_rows
from automlclust.inputs._landmarks import LandmarkMap
from automlclust.inputs._manhattan import ManhattanEncoder, SparseManhattanEncoder
from automlclust.inputs._precomputed import PrecomputedEncoder
from automlclust.inputs._relevance import MOST_CODE_VALUES
from automlclust.inputs._rows import METRICS, as_rows, blocks, take
from automlclust.inputs._screening import NUMBERING_SPREAD
from automlclust.inputs._sparse import SparseEncoder, SparseReader, is_wide_sparse
from automlclust.inputs._strings import StringEncoder
from automlclust.inputs._table import TableEncoder

__all__ = [
    "GAP_SPELLINGS",
    "METRICS",
    "MOST_CODE_VALUES",
    "NUMBERING_SPREAD",
    "ArrayEncoder",
    "Balanced",
    "Column",
    "CosineEncoder",
    "Donors",
    "Encoder",
    "LandmarkMap",
    "Layout",
    "ManhattanEncoder",
    "PrecomputedEncoder",
    "SparseEncoder",
    "SparseManhattanEncoder",
    "SparseReader",
    "StringEncoder",
    "TableEncoder",
    "as_rows",
    "blocks",
    "fit_encoder",
    "is_mostly_readable",
    "is_wide_sparse",
    "representative_rows",
    "take",
    "unit_rows",
]
