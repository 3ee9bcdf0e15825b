"""Figures that wind around, enclose or cross each other."""

from collections.abc import Sequence

import numpy as np
from scipy.spatial import KDTree

from automlclust._typing import Floats
from automlclust.training.generator._parts import (
    MAX_ROWS,
    Rng,
    Sample,
    apportion,
    chance,
    cloud,
    cluster_sizes,
    directions,
    log_int,
    log_uniform,
    pick,
    ratios,
    rotation,
    spacing,
    stack,
    wave,
)
from automlclust.training.generator._scenes import arranged
from automlclust.training.generator._shapes import STEPS, blob, length, polar, region, stroke


def _strands(
    rng: Rng, paths: Sequence[Floats], n: int, widest: float = 0.6, taper: float = 1
) -> Sample:
    """Scatter n points along the paths, or as many more as make the gaps between them show."""
    gap = min(
        KDTree(np.vstack(paths[:index])).query(paths[index])[0].min()
        for index in range(1, len(paths))
    )
    fill, soft = rng.uniform(0.04, widest), chance(rng, 0.6)
    lengths = np.array([length(path) for path in paths])
    weights = lengths ** pick(rng, [0, 1, 1]) * ratios(rng, pick(rng, [1, 1, 4]), len(paths))
    points_per_gap = (3 + 22 * min(fill, 0.6) ** 1.5) * taper**0.4
    needed = np.maximum(points_per_gap * lengths / gap, 20)
    sizes = np.maximum(apportion(n, weights, 0), needed)
    sizes = (sizes * min(1, MAX_ROWS / sizes.sum())).astype(int)
    width = gap * (fill if soft else min(fill, 0.6))
    return stack(
        [
            stroke(rng, path, size, width, soft, taper)
            for path, size in zip(paths, sizes, strict=True)
        ]
    )


def _turned(rng: Rng, X: Floats) -> Floats:
    return X @ rotation(rng, X.shape[1]) if chance(rng, 0.6) else X


def rings(rng: Rng, n: int) -> Sample:
    """Concentric rings or open arcs, in one set or two."""
    radii = rng.uniform(0, 1) + np.cumsum(rng.uniform(0.8, 1.4, log_int(rng, 2, 5)))
    sweep = pick(rng, [2, 2, 2, rng.uniform(0.8, 1.8)]) * np.pi
    squash = [1, pick(rng, [1, 1, rng.uniform(0.6, 1)])]
    drift = pick(rng, [0, 0, 0.3])
    paths = [polar(radius, STEPS * sweep) * squash + [drift * radius, 0] for radius in radii]
    if chance(rng, 0.2):
        shift = np.array([(2 + drift) * radii[-1] + rng.uniform(1, 2), 0])
        paths += [path + shift for path in paths[: log_int(rng, 1, 3)]]
    X, y = _strands(rng, paths, n)
    return _turned(rng, X), y


def cores(rng: Rng, n: int) -> Sample:
    """A core inside shells, a horseshoe or a sparse halo, sometimes with satellites."""
    d, shells = pick(rng, [2, 2, 2, 3, 3]), pick(rng, [1, 1, 1, 2])
    n = max(n, 150 * shells * (d - 1) ** 2)
    shares = np.r_[log_uniform(rng, 0.15, 1.3), np.arange(1, shells + 1) ** (d - 1)]
    sizes = apportion(n, shares, 25)
    core = cloud(rng, sizes[0], d, pick(rng, ["gaussian", "ball"])) * rng.uniform(0.04, 0.17)
    parts = [core]
    if d == 2 and sizes[0] > 70 and chance(rng, 0.35):
        X, y = arranged(rng, [blob(rng, size) for size in cluster_sizes(rng, sizes[0], 2, 30)], 3)
        X -= X.mean(axis=0)
        parts = [0.55 * X[y == label] / np.linalg.norm(X, axis=1).max() for label in (0, 1)]
    halo = shells == 1 and chance(rng, 0.35)
    for radius, size in enumerate(sizes[1:], start=1):
        if d == 2 and not halo:
            path = polar(radius, STEPS * np.pi * pick(rng, [2, 2, rng.uniform(1, 1.8)]))
            parts.append(stroke(rng, path, size, rng.uniform(0.03, 0.35), chance(rng, 0.5)))
        else:
            depth = rng.uniform(0.3, 1) if halo else rng.uniform(0.01, 0.2)
            parts.append(directions(rng, size, d) * (radius + depth * rng.random((size, 1))))
    if d == 2 and not halo and n < 4000 and chance(rng, 0.3):
        for angle in rng.permutation(6)[: log_int(rng, 1, 4)]:
            place = polar(shells + rng.uniform(0.9, 1.3), np.array([angle]))
            parts.append(0.5 * pick(rng, [blob, region])(rng, max(20, n // 16)) + place)
    X, y = stack(parts)
    return _turned(rng, X), y


def spirals(rng: Rng, n: int) -> Sample:
    arms = pick(rng, [2, 2, 2, 3, 3, 4, 5])
    angles = np.linspace(0, 1, 600) * rng.uniform(1.3, 5) / arms * 2 * np.pi
    radii = rng.uniform(1.2, 3) + angles
    paths = [polar(radii, angles + 2 * np.pi * arm / arms) for arm in range(arms)]
    X, y = _strands(rng, paths, n, widest=0.5, taper=pick(rng, [1, rng.uniform(1.5, 5)]))
    return _turned(rng, X), y


def moons(rng: Rng, n: int) -> Sample:
    """Crescents that reach into each other."""
    arc = polar(1, np.pi * (0.5 + (STEPS - 0.5) * rng.uniform(0.85, 1.1)))
    shift, lift = rng.uniform(0.85, 1.15), rng.uniform(0.1, 0.55)
    k = pick(rng, [2, 2, 2, 2, 2, 3, 4])
    shift += 0.35 * (k > 2)
    paths = [arc * [1, (-1) ** i] + [i * shift, i % 2 * lift] for i in range(k)]
    X, y = _strands(rng, paths, n, widest=1.15)
    return _turned(rng, X * [1, pick(rng, [1, rng.uniform(0.8, 1.4)])]), y


def stripes(rng: Rng, n: int) -> Sample:
    """Long parallel bands: straight, wavy, zigzag or fanning out."""
    k = log_int(rng, 2, 8)
    x = STEPS * log_uniform(rng, 4, 20)
    phase = x * rng.uniform(0.4, 1.5)
    course = pick(rng, [0 * x, 0 * x, np.sin(phase), 0.6 * np.arcsin(np.sin(phase))])
    fan, ragged = pick(rng, [0, 0, 1]), pick(rng, [1, 1, 60])
    paths = []
    for offset in np.cumsum(rng.uniform(1, 1.5, k)):
        path = np.c_[x, course + offset * (1 + fan * STEPS)]
        paths.append(path[rng.integers(ragged) : len(path) - rng.integers(ragged)])
    if chance(rng, 0.25):
        parts = [
            cloud(rng, max(n // k, 50), 2) * [x[-1] / 5, rng.uniform(0.06, 0.15)] for _ in paths
        ]
        X, y = stack(parts)
        X += np.c_[rng.normal(0, x[-1] / 12, k), np.arange(k)][y]
    else:
        X, y = _strands(rng, paths, n, taper=pick(rng, [1, 1, 1, 3]))
    return _turned(rng, X), y


def tangles(rng: Rng, n: int) -> Sample:
    """Chain links, helices and folded sheets in space."""
    k = log_int(rng, 2, 4)
    if chance(rng, 0.45):
        link = np.c_[polar(1, STEPS * 2 * np.pi), 0 * STEPS]
        step = 1 if k == 2 else 1.35
        paths = [link[:, [0, 1 + i % 2, 2 - i % 2]] + [step * i, 0, 0] for i in range(k)]
        X, y = _strands(rng, paths, n)
    elif chance(rng, 0.5):
        angles = STEPS * rng.uniform(5, 15)
        paths = [np.c_[polar(1, angles + 2 * np.pi * i / k), 0.2 * k * angles] for i in range(k)]
        X, y = _strands(rng, paths, n)
    else:
        X, y = stack([rng.random((max(n // k, 150), 2)) for _ in range(k)])
        gap = spacing(X[y == 0]) * rng.uniform(3, 6)
        height = 0.15 * wave(rng, X, 1, 2.5)[:, 0] + gap * (y + rng.normal(0, 0.05, len(y)))
        X = np.c_[X, height]
    return _turned(rng, X), y


def crossings(rng: Rng, n: int) -> Sample:
    """Lines or elongated Gaussians that cross or meet at a clear angle."""
    k = log_int(rng, 2, min(5, n // 60))
    angles = np.pi * (np.arange(k) + rng.uniform(-0.2, 0.2, k)) / k
    gaussian, scatter = chance(rng, 0.55), pick(rng, [0, 0.25, 0.5])
    width = log_uniform(rng, 0.012, 0.12 / k)
    parts = []
    for axis, size in zip(polar(1, angles), cluster_sizes(rng, n, k, 40, 3), strict=True):
        position = rng.normal(0, 0.5, size) if gaussian else rng.uniform(-1, 1, size)
        line = np.outer(position * rng.uniform(0.7, 1.3), axis) + rng.normal(0, scatter, 2)
        parts.append(line + width * cloud(rng, size, 2))
    X, y = stack(parts)
    return _turned(rng, X), y
