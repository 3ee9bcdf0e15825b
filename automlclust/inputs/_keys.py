"""Row hashes, and samples that depend on the rows but not on their order."""

from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np

from automlclust._typing import Floats, Ints
from automlclust.inputs._rows import blocks, take

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)
_CACHED_CELLS = 2**15
_FILTER_BITS = 22


def scramble(values: Ints) -> Ints:
    """Map uint64 values one to one onto well-mixed ones, with the SplitMix64 constants."""
    values = values + _GOLDEN
    values ^= values >> 30
    values *= np.uint64(0xBF58476D1CE4E5B9)
    values ^= values >> 27
    values *= np.uint64(0x94D049BB133111EB)
    values ^= values >> 31
    return values


def cell_bits(values: Floats) -> Ints:
    """Return a uint64 per number that is the same in any dtype, and for either zero."""
    bits = np.add(values, 0.0, dtype=np.float64, order="C").view(np.uint64)
    # Round numbers differ only in their top bits, which a product modulo 2**64 would lose.
    bits ^= bits >> 32
    bits *= _GOLDEN
    bits ^= bits >> 32
    return bits


@lru_cache(maxsize=8)
def column_multipliers(n_columns: int) -> Ints:
    return scramble(np.arange(n_columns, dtype=np.uint64)) | np.uint64(1)


def matrix_keys(matrix: Floats) -> Ints:
    """Hash each row of a dense matrix that holds no NaN."""
    multipliers = column_multipliers(matrix.shape[1])
    sums = np.empty(len(matrix), dtype=np.uint64)
    for block in blocks(*matrix.shape, cells=_CACHED_CELLS):
        np.einsum("ij,j->i", cell_bits(matrix[block]), multipliers, out=sums[block])
    return scramble(sums)


def representative_rows(keys: Ints, size: int) -> Ints:
    """Choose rows at even steps through the sorted keys.

    Repeated rows keep their share, and shuffling the data changes neither the chosen rows nor
    their order.

    Parameters
    ----------
    keys
        One uint64 hash per row, from `Encoder.keys`.
    size
        The number of rows wanted. All rows are returned if there are no more than that.

    Returns
    -------
    ndarray
        Distinct row indices, by rising key.
    """
    if size >= len(keys):
        return np.argsort(keys, kind="stable")
    ordered = np.sort(keys)
    positions = (2 * np.arange(size) + 1) * len(keys) // (2 * size)
    chosen = ordered[positions]
    rank_among_equals = positions - np.searchsorted(ordered, chosen)
    del ordered
    # Sorting indices is many times slower than sorting values, so first narrow down the rows.
    shift = 64 - min(_FILTER_BITS, len(keys).bit_length())
    wanted = np.zeros(2 ** (64 - shift), dtype=bool)
    wanted[chosen >> shift] = True
    candidates = np.flatnonzero(wanted[(keys >> shift).view(np.int64)])
    candidates = candidates[np.argsort(keys[candidates], kind="stable")]
    return candidates[np.searchsorted(keys[candidates], chosen) + rank_among_equals]


def sample_indices(rows: Any, keys_of: Callable[[Any], Ints], size: int) -> Ints:
    """Hash `rows` block by block and choose `size` representative ones."""
    keys = np.empty(rows.shape[0], dtype=np.uint64)
    for block in blocks(*rows.shape):
        keys[block] = keys_of(take(rows, block))
    return representative_rows(keys, size)
