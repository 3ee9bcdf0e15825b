"""Free compositions of figures in the plane."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.sparse.csgraph import minimum_spanning_tree
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from automlclust._typing import Floats
from automlclust.training.generator._distortions import with_background
from automlclust.training.generator._parts import (
    NOISE,
    Rng,
    Sample,
    apportion,
    chance,
    cloud,
    cluster_sizes,
    directions,
    log_int,
    log_uniform,
    neighbour_distances,
    pick,
    ratios,
    rotation,
    spacing,
    stack,
    unit_rows,
    wave,
)
from automlclust.training.generator._shapes import blob, curve, evened, region, stroke, worm

Figure = Callable[[Rng, int], Floats]


def _body(points: Floats) -> Floats:
    """Drop the stragglers of a soft edge, which the eye ignores when it judges a gap."""
    distances = neighbour_distances(points)
    return points[distances <= 2.2 * np.median(distances)]


def arranged(rng: Rng, figures: Sequence[Floats], gap: float) -> Sample:
    """Lay figures side by side, at least `gap` times their own spacing apart."""
    figures = sorted(figures, key=lambda points: -points.var(axis=0).sum())
    snug = chance(rng, 0.7)
    placed: list[Floats] = []
    scene, coarsest = np.empty((0, 2)), 0.0
    for figure in figures:
        figure = figure - figure.mean(axis=0)
        body, own = _body(figure), spacing(figure)
        clearance = gap * max(own, np.sqrt(own * coarsest))
        place = _free_place(rng, scene, body, clearance, snug) if placed else np.zeros(2)
        placed.append(figure + place)
        scene, coarsest = np.vstack([scene, body + place]), max(coarsest, own)
    return stack(placed)


def _free_place(rng: Rng, scene: Floats, body: Floats, clearance: float, snug: bool) -> Floats:
    """Search outwards from the middle, so that hollows fill first."""
    tree = KDTree(scene)
    middle, half = (scene.max(axis=0) + scene.min(axis=0)) / 2, np.ptp(scene, axis=0).mean() / 2
    probes = body[:: 1 + len(body) // 25]
    reach = 0.6 * half + clearance
    while True:
        places = middle + rng.uniform(-reach, reach, (8, 2))
        probed = tree.query(places[:, None] + probes, distance_upper_bound=clearance)[0]
        for place in places[np.isinf(probed).all(axis=1)]:
            distances, nearest = tree.query(body + place)
            if distances.min() < clearance:
                continue
            # No move shorter than the spare room can bring any two points too close.
            row = distances.argmin()
            towards = unit_rows(scene[nearest[row]] - body[row] - place)
            return place + snug * towards * (distances[row] - clearance)
        reach *= 1.2


def _composition(rng: Rng, n: int, kinds: Sequence[Figure], most: int, gap: float) -> Sample:
    k = log_int(rng, 2, min(most, n // 45))
    density_ratio, upright = pick(rng, [1, 1.5, 2, 4]), chance(rng, 0.25)
    figures = []
    for size in cluster_sizes(rng, n, k, minimum=25, imbalance=10):
        figure = pick(rng, kinds)(rng, size)
        turn = np.eye(2)[rng.permutation(2)] if upright else rotation(rng, 2)
        figures.append(figure @ turn / spacing(figure) * ratios(rng, density_ratio, 1))
    return arranged(rng, figures, gap)


def mixed_shapes(rng: Rng, n: int) -> Sample:
    kinds = pick(rng, [[curve, region, blob], [curve, blob], [curve, region], [curve]])
    return _composition(rng, n, kinds, 10, log_uniform(rng, 2.2, 8))


def shapes_in_noise(rng: Rng, n: int) -> Sample:
    share = log_uniform(rng, 0.05, 0.5)
    kinds = pick(rng, [[curve, region, blob], [curve, region], [curve], [region]])
    X, y = _composition(rng, int(n * (1 - share)), kinds, 12, log_uniform(rng, 3, 9))
    X, y = with_background(rng, X, y, share)
    if chance(rng, 0.25):
        # A faint streak of interference across the picture.
        count = min(len(X) // 40, 60)
        streak = stroke(rng, X[rng.choice(len(X), 2, replace=False)], count, 1, soft=True)
        X[-count:], y[-count:] = streak, NOISE
    return X, y


def worms(rng: Rng, n: int) -> Sample:
    return _composition(rng, n, [worm, worm, worm, blob], 30, log_uniform(rng, 1.3, 4))


def hand_placed(rng: Rng, n: int) -> Sample:
    kinds = pick(rng, [[region], [curve, region], [curve, region, blob]])
    X, y = _composition(rng, n, kinds, 8, log_uniform(rng, 2.2, 5))
    return evened(X), y


def bridged(rng: Rng, n: int) -> Sample:
    """Solid figures that touch at a point or hang together by thin bridges."""
    touching = chance(rng, 0.4)
    kinds = [_disc] if touching else pick(rng, [[_disc], [region], [region, blob]])
    X, y = _composition(rng, int(0.9 * n), kinds, 8, 0.7 if touching else rng.uniform(2.5, 7))
    if not touching:
        clusters = [X[y == label] for label in range(y.max() + 1)]
        centres = np.array([cluster.mean(axis=0) for cluster in clusters])
        links = np.transpose(minimum_spanning_tree(cdist(centres, centres)).nonzero())
        for first, second in links[: log_int(rng, 1, 4)]:
            distances, nearest = KDTree(clusters[first]).query(clusters[second])
            row = distances.argmin()
            ends = np.array([clusters[first][nearest[row]], clusters[second][row]])
            count = int(np.clip(distances[row] * rng.uniform(1, 2.5), 2, max(2, n // 40)))
            bridge = stroke(rng, ends, count, rng.uniform(0.2, 1.5), soft=False)
            X = np.vstack([X, bridge])
            y = np.r_[y, np.where(np.arange(count) < count / 2, first, second)]
    return (evened(X) if n < 1000 and chance(rng, 0.5) else X), y


def _disc(rng: Rng, n: int) -> Floats:
    return cloud(rng, n, 2, "ball") * [1, rng.uniform(0.7, 1)]


def _square(rng: Rng, n: int, lattice: float) -> Floats:
    """Fill the unit square with about n points, on a lattice with the given probability."""
    if not chance(rng, lattice):
        return rng.random((n, 2))
    side = int(np.sqrt(n))
    points = np.indices((side, side)).reshape(2, -1).T + 0.5
    points[:, 0] += pick(rng, [0, 0, 0.5]) * (points[:, 1] // 1 % 2)
    return (points + rng.normal(0, pick(rng, [0, 0.1, 0.2]), points.shape)) / side


def territories(rng: Rng, n: int) -> Sample:
    """One evenly filled area, cut into irregular regions by narrow channels."""
    k = log_int(rng, 2, min(9, n // 130))
    X = _square(rng, n, lattice=0.5 if n < 1200 else 0.1)
    if chance(rng, 0.5):
        X = X[np.linalg.norm(X - 0.5, axis=1) < 0.52]
    # Regions are unions of the cells around seeds; a region grows from one seed to the next.
    seeds = evened(rng.random((4 * k + 8, 2)))[: k * pick(rng, [1, 2, 4])]
    owner = np.r_[np.arange(k), np.full(len(seeds) - k, -1)]
    between = cdist(seeds, seeds)
    for _ in range(k, len(seeds)):
        open_links = np.where((owner[:, None] >= 0) & (owner < 0), between, np.inf)
        source, target = np.unravel_index(open_links.argmin(), between.shape)
        owner[target] = owner[source]
    warped = X + pick(rng, [0, 0.04, 0.07]) * wave(rng, X, 2, 4)
    y = owner[cdist(warped, seeds).argmin(axis=1)]
    keep = np.ones(len(X), bool)
    for label in np.unique(y):
        if not np.all(inside := y == label):
            border = KDTree(X[~inside]).query(X[inside])[0]
            keep[inside] = border > rng.uniform(1.5, 2.4) / np.sqrt(n)
    X, y = X[keep], y[keep]
    return X * [1, rng.uniform(0.7, 1)], np.where(np.bincount(y)[y] < 8, NOISE, y)


def corners(rng: Rng, n: int) -> Sample:
    """Squares or diamonds that meet only at their corners."""
    board = np.array([[0, 0], [1, 1], [2, 0], [0, 2], [2, 2], [3, 1], [3, 3], [1, 3]])
    k, lattice = log_int(rng, 2, min(8, n // 70)), pick(rng, [0, 1])
    places = board[:k] * rng.uniform(1, 1.12)
    X, y = stack([_square(rng, n // k, lattice) + place for place in places])
    diagonal = np.array([[1, -1], [1, 1]])
    return X @ pick(rng, [np.eye(2), diagonal, rotation(rng, 2)]), y


def density_steps(rng: Rng, n: int) -> Sample:
    """Areas that differ sharply in density, with little or no gap between them."""
    contrast, lattice = log_uniform(rng, 6, 30), pick(rng, [0, 0, 1])
    if chance(rng, 0.5):
        k = log_int(rng, 2, min(4, n // 100))
        widths = rng.uniform(0.4, 1, k) * np.where(np.arange(k) % 2, 2, 1)
        sizes = apportion(n, widths * np.where(np.arange(k) % 2, 1, contrast), 30)
        starts = np.cumsum(widths + pick(rng, [0, 0.05, 0.15])) - widths
        return stack(
            [
                _square(rng, size, lattice) * [width, 1] + [start, 0]
                for size, width, start in zip(sizes, widths, starts, strict=True)
            ]
        )
    # Dense islands in a sparse field, which is a cluster only if a moat sets it apart.
    field_size = int(n * rng.uniform(0.2, 0.4))
    k = log_int(rng, 1, min(3, n // 100))
    islands = [region(rng, size) for size in cluster_sizes(rng, n - field_size, k, 25, 3)]
    X, y = arranged(rng, [island / spacing(island) for island in islands], rng.uniform(3, 6))
    X -= X.mean(axis=0)
    step = np.sqrt(contrast) / 1.4
    radius = max(step * np.sqrt(field_size / np.pi), np.linalg.norm(X, axis=1).max() + 4 * step)
    field = evened(cloud(rng, field_size, 2, "ball") * radius / 2)
    field = field[KDTree(X).query(field)[0] > step * rng.uniform(1, 2)]
    return np.vstack([X, field]), np.r_[y, np.full(len(field), k)]


def gradients(rng: Rng, n: int) -> Sample:
    """Figures that fade from a dense side to a sparse one."""

    def fading(rng: Rng, size: int) -> Floats:
        candidates = pick(rng, [region, region, curve])(rng, 5 * size)
        position = candidates @ directions(rng, 1, 2)[0]
        weights = rng.uniform(4, 25) ** (position / np.ptp(position))
        return rng.choice(candidates, size, replace=False, p=weights / weights.sum())

    return _composition(rng, n, [fading], 6, log_uniform(rng, 3, 7))


def enclosures(rng: Rng, n: int) -> Sample:
    """Long walls, frames and combs of even density, with small figures in their hollows."""
    cells = int(rng.integers(3, 4 + int(np.sqrt(n) / 10)))
    # Regions are trees on a coarse grid, drawn as corridors through the cells' centres.
    ids = np.arange(cells * cells).reshape(cells, cells)
    doors = np.r_[
        np.c_[ids[:-1].ravel(), ids[1:].ravel()], np.c_[ids[:, :-1].ravel(), ids[:, 1:].ravel()]
    ]
    centres = np.indices(ids.shape).reshape(2, -1).T
    on_rim = np.isin(centres, [0, cells - 1]).sum(axis=1) > 0
    order = rng.random(len(doors)) - chance(rng, 0.5) * on_rim[doors].all(axis=1)
    owner, k = ids.ravel().copy(), log_int(rng, 2, min(7, cells * cells // 2))
    boxes = [(centre, centre, cell) for cell, centre in enumerate(centres)]
    for first, second in doors[np.argsort(order)]:
        if owner[first] != owner[second] and len(set(owner)) > k:
            owner[owner == owner[second]] = owner[first]
            boxes.append((centres[first], centres[second], first))
    half, X = rng.uniform(0.15, 0.32), rng.uniform(-0.5, cells - 0.5, (6 * n, 2))
    y = np.full(len(X), NOISE)
    for low, high, cell in boxes:
        y[np.all((low - half < X) & (high + half > X), axis=1)] = owner[cell]
    kept = np.flatnonzero(y != NOISE)[:n]
    return X[kept] * [1, rng.uniform(0.7, 1)], y[kept]


def walks(rng: Rng, n: int) -> Sample:
    """Random walks: lumpy at every scale, yet each plainly one piece."""
    sizes = cluster_sizes(rng, n, log_int(rng, 2, 7), 40, 3)
    step = log_int(rng, 1, 6)
    paths = [np.cumsum(rng.normal(size=(size * step, 2)), axis=0)[::step] for size in sizes]
    return arranged(rng, paths, rng.uniform(8, 25))
