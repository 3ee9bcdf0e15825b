"""Choose the rows that the search works on, whatever order the data came in."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from automlclust._typing import Floats, Ints
from automlclust.geometry import RowIndex
from automlclust.inputs import Encoder, blocks, representative_rows, take
from automlclust.views._columns import standardizer

# The reserve is searched for rare groups, and later sharpens the cluster borders.
_RESERVE_ROWS = 30_000
_RESERVE_CELLS = 4_000_000
_RESERVED_PER_SAMPLED = 6
_FEWEST_RARE_ROWS = 8
_MOST_RARE_ROWS = 90


@dataclass(frozen=True, eq=False)
class Sample:
    """Encoded rows in a seeded random order.

    Attributes
    ----------
    positions
        Where each row stands in the input. Equal rows share one position.
    weights
        How many input rows each one stands for.
    twins
        For each row, the first row that equals it.
    distances
        Exact distances under the user's metric, unless that is Euclidean.
    reserve
        A larger uniform sample, or None if `X` already holds every distinct row.
    """

    X: Floats
    positions: Ints
    weights: Floats
    twins: Ints
    distances: Floats | None
    reserve: Floats | None


def usual_sample_size(n_rows: int, n_columns: int) -> int:
    """Grow with the data, since more rows can hold more clusters, but stay near a second."""
    return 5000 if n_columns > 100 else int(np.clip(n_rows // 2, 2000, 5000))


def draw_sample(
    rows: Any, encoder: Encoder, seed: int, min_size: int = 0, max_size: float = np.inf
) -> Sample:
    """Sample `rows`, keeping rare groups and thinning repeats. `min_size` beats `max_size`."""
    keys = np.concatenate([encoder.keys(take(rows, block)) for block in blocks(*rows.shape)])
    n, d = len(keys), len(encoder.layout.weights)
    size = max(int(min(usual_sample_size(n, d), max_size)), min_size)
    n_reserved = int(min(_RESERVE_ROWS, _RESERVE_CELLS // d, _RESERVED_PER_SAMPLED * max_size))
    in_reserve = representative_rows(keys, max(size, n_reserved))
    # Where few rows are distinct, take them all, however seldom one of them occurs.
    is_complete = len(np.unique(keys[in_reserve])) <= size and len(np.unique(keys)) <= size
    if is_complete:
        _, positions, counts = np.unique(keys, return_index=True, return_counts=True)
        X, weights, reserve = encoder.encode(take(rows, positions)), counts.astype(float), None
    else:
        reserve = encoder.encode(take(rows, in_reserve))
        chosen, row_weights = _with_rare_rows(reserve, keys[in_reserve], size, encoder)
        _, first, group = np.unique(
            keys[in_reserve[chosen]], return_index=True, return_inverse=True
        )
        X, positions = reserve[chosen[first]], in_reserve[chosen[first]]
        counts, weights = np.bincount(group), np.bincount(group, n * row_weights)

    copies = _thinned(counts)
    # Sorting by value before the shuffle also makes the order independent of the units.
    by_value = np.lexsort(X[:, :8].T)
    picked = np.random.default_rng(seed).permutation(np.repeat(by_value, copies[by_value]))
    return Sample(
        X=X[picked],
        positions=positions[picked],
        weights=(weights / copies)[picked],
        twins=np.unique(picked, return_index=True)[1][picked],
        distances=encoder.distances(rows, positions[picked]),
        reserve=reserve,
    )


def _with_rare_rows(
    reserve: Floats, keys: Ints, size: int, encoder: Encoder
) -> tuple[Ints, Floats]:
    """Choose rows of the reserve, each with the share of the input that it stands for."""
    chosen = representative_rows(keys, size)
    rare = _rare_rows(reserve, chosen, encoder) if len(reserve) > 3 * size else chosen[:0]
    chosen = np.union1d(chosen, rare)
    return chosen, 1 / np.where(np.isin(chosen, rare), len(reserve), size)


def _thinned(counts: Ints) -> Ints:
    """Keep repeats in proportion, but so few that a row's neighbours are not just its copies."""
    most = max(6, 120 // len(counts))
    shrink = min(1.0, most / np.quantile(counts, 0.95))
    return np.clip(np.round(counts * shrink), np.minimum(counts, most // 6), most).astype(np.intp)


def _rare_rows(reserve: Floats, chosen: Ints, encoder: Encoder) -> Ints:
    """Find small groups of rows that stand apart from all others."""
    Z = standardizer(reserve[chosen[:2000]], encoder.layout.measured)(reserve)
    Z *= encoder.layout.weights
    # A cheap first pass. The third nearest, because a rare group may hold two landmarks by luck.
    remoteness = RowIndex(Z[chosen[:: len(chosen) // 600]]).nearest(Z, 3)[1][:, -1]
    remote = np.argsort(-remoteness, kind="stable")[: len(Z) // 20]
    peers, spans = RowIndex(Z).nearest(Z[remote], _MOST_RARE_ROWS + _FEWEST_RARE_ROWS)
    # A group ends where the distances to further rows jump. Sparse regions have no such end.
    spans = spans[:, _FEWEST_RARE_ROWS - 1 :]
    has_end = np.any(spans[:, _FEWEST_RARE_ROWS:] > 2 * spans[:, :-_FEWEST_RARE_ROWS], axis=1)
    # By chance one row may see a jump, but not most of its neighbours too.
    peers = peers[:, :_FEWEST_RARE_ROWS]
    agreed = np.isin(peers, remote[has_end]).mean(axis=1) > 0.7
    return np.unique(peers[agreed][: 5 * _MOST_RARE_ROWS])
