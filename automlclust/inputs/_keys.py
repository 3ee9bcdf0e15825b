"""Row hashes, and samples that depend on the rows but not on their order."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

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


def _multipliers(columns: Ints) -> Ints:
    return scramble(columns.astype(np.uint64)) | np.uint64(1)


def matrix_keys(matrix: Floats) -> Ints:
    """Hash each row of a dense matrix that holds no NaN."""
    multipliers = _multipliers(np.arange(matrix.shape[1]))
    sums = np.empty(len(matrix), dtype=np.uint64)
    for block in blocks(*matrix.shape, cells=_CACHED_CELLS):
        np.einsum("ij,j->i", cell_bits(matrix[block]), multipliers, out=sums[block])
    return scramble(sums)


def sparse_keys(matrix: sparse.csr_array) -> Ints:
    """Hash each row of a CSR matrix that stores no zero, NaN or repeated entry."""
    cells = cell_bits(matrix.data) * _multipliers(matrix.indices)
    running = np.append(np.uint64(0), np.cumsum(cells))
    return scramble(np.diff(running[matrix.indptr]))


def string_keys(strings: Any) -> Ints:
    """Hash strings, the same way in every process."""
    encoded = [string.encode(errors="surrogatepass") for string in strings]
    return pd.util.hash_array(np.array(encoded, dtype=object), categorize=False)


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


def all_keys(rows: Any, keys_of: Callable[[Any], Ints], width: int | None = None) -> Ints:
    """Hash `rows` block by block. `width` is the values per row, if not one per column."""
    keys = np.empty(rows.shape[0], dtype=np.uint64)
    # Each block of a table has an overhead per column.
    cells = 2**22 if isinstance(rows, pd.DataFrame) else 2**19
    for block in blocks(rows.shape[0], width or rows.shape[1], cells=cells):
        keys[block] = keys_of(take(rows, block))
    return keys


def representative_sample(rows: Any, keys_of: Callable[[Any], Ints], size: int) -> Any:
    return take(rows, representative_rows(all_keys(rows, keys_of), size))
