"""How compact a partition's clusters are, and how far apart."""

import numpy as np

from automlclust._typing import Floats
from automlclust.geometry import Points
from automlclust.metaivm._partitions import Partitions

_TINY = 1e-7


def shape_features(points: Points, parts: Partitions) -> dict[str, Floats]:
    X = (points.X - points.X.mean(axis=0)).astype(np.float32)
    centres = parts.means(X).astype(np.float32)
    apart, reach, second_moment, own, rival = _compare_centres(X, centres, parts)
    pairs, starts = parts.pairs, parts.bounds[:-1]

    # Along the line between two centres: each cluster's spread, and the empty stretch between.
    lengths = np.sqrt(apart) + _TINY
    variances = second_moment / parts.sizes[pairs.first] - apart**2 / 4
    widths = np.sqrt(np.maximum(variances, 0)) / lengths
    widths = widths + widths[pairs.mirror] + 1e-3 * lengths
    separation = np.log(pairs.lowest(lengths / widths))
    gaps = np.arcsinh(pairs.lowest(-(reach + reach[pairs.mirror]) / lengths / widths))

    scatter = np.add.reduceat(own, starts) / parts.sizes + _TINY
    radii = np.sqrt(scatter)
    crowding = pairs.highest((radii[pairs.first] + radii[pairs.second]) / lengths)
    tails = np.add.reduceat(own * own, starts) / parts.sizes / scatter**2
    near, far = np.sqrt(own), np.sqrt(rival)
    silhouettes = np.add.reduceat((far - near) / (np.maximum(far, near) + _TINY), starts)
    silhouettes /= parts.sizes
    strays = np.add.reduceat(rival < own, starts, dtype=np.intp) / parts.sizes
    unexplained = parts.weighted(scatter) / (X.var(axis=0).sum() + _TINY)
    between = np.maximum(1 - unexplained, _TINY) / (parts.counts - 1)
    return {
        "separation_min": parts.lowest(separation),
        "separation_weighted": parts.weighted(separation),
        "separation_spread": parts.spread(separation),
        "gap_min": parts.lowest(gaps),
        "gap_weighted": parts.weighted(gaps),
        "crowding_mean": parts.average(crowding),
        "crowding_max": parts.highest(crowding),
        "silhouette": parts.weighted(silhouettes),
        "silhouette_min": parts.lowest(silhouettes),
        "strays": parts.weighted(strays),
        "unexplained": np.log(unexplained),
        "variance_ratio": np.log(between / unexplained),
        "radius_spread": parts.spread(np.log(radii)),
        "radius_max": parts.highest(np.log(radii)) - parts.weighted(np.log(radii)),
        "spacing_spread": parts.spread(np.log(pairs.lowest(lengths))),
        "tails_weighted": parts.weighted(tails),
        "tails_min": parts.lowest(tails),
    }


def _compare_centres(X: Floats, centres: Floats, parts: Partitions) -> list[Floats]:
    """Measure every row against every centre of its partition.

    A row's lean toward a centre is half the squared distance to its own, less half that to this
    one. Returns, per pair, the squared distance of the centres and the largest and summed
    squared lean of the first one's rows toward the second; and, per row in sorted order, the
    squared distances to its own centre and to the nearest other.
    """
    # One product then gives minus half the squared distance.
    rows = np.c_[X, np.ones(len(X)), -0.5 * np.sum(X * X, axis=1)].astype(np.float32).T.copy()
    half_norms = 0.5 * np.sum(centres * centres, axis=1)
    lifted = np.c_[centres, -half_norms, np.ones(len(centres))].astype(np.float32)
    positions, results = np.arange(len(X)), []
    for index, (start, k) in enumerate(zip(parts.starts, parts.counts, strict=True)):
        clusters, order = slice(start, start + k), parts.order[index]
        bounds = parts.bounds[clusters] - index * len(X)
        own_cells = parts.labels[index].take(order) * np.intp(len(X)) + positions
        lean = (lifted[clusters] @ rows).take(order, axis=1)
        own = lean.take(own_cells)
        lean -= own
        reach = np.maximum.reduceat(lean, bounds, axis=1)
        second_moment = np.add.reduceat(lean * lean, bounds, axis=1)
        lean.put(own_cells, -np.inf)
        apart = 2 * half_norms[clusters] - centres[clusters] @ centres[clusters].T
        results.append((apart + apart.T, reach.T, second_moment.T, own, own + lean.max(axis=0)))
    apart, reach, second_moment, own, rival = (
        np.concatenate(pieces, axis=None) for pieces in zip(*results, strict=True)
    )
    return [
        np.maximum(apart, 0),
        reach,
        second_moment,
        *(np.maximum(-2 * v, 0) for v in (own, rival)),
    ]
