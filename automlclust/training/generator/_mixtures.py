"""Convex clusters that are packed closely, yet distinct."""

import numpy as np
from scipy.spatial.distance import cdist

from automlclust._typing import Floats, Ints
from automlclust.training.generator._distortions import with_background
from automlclust.training.generator._parts import (
    Rng,
    Sample,
    any_law,
    apportion,
    chance,
    cloud,
    cluster_sizes,
    labels_of,
    log_int,
    log_uniform,
    pick,
    ratios,
    rotation,
    stack,
    unit_rows,
    wave,
)
from automlclust.training.generator._shapes import along, wandering_path

# The separation of two clusters is the distance of their centres over the sum of their standard
# deviations, along the discriminant axis. Two Gaussians at separation z overlap by 2 * Phi(-z):
# 7% at 1.8, 0.3% at 3 and 1e-7 at 5.3.


def _reaches(centres: Floats, factors: Floats) -> Floats:
    """Find the distance at which each pair, in its present direction, has separation 1."""
    covariances = factors.transpose(0, 2, 1) @ factors
    lines = unit_rows(centres[:, None] - centres)
    # Summed precisions approximate the discriminant axis without one solve per pair.
    whitened = lines @ np.linalg.inv(covariances)
    reaches = []
    for axes in (lines, unit_rows(whitened - whitened.transpose(1, 0, 2))):
        spread = np.sqrt(np.sum(axes @ covariances * axes, axis=2))
        reaches.append((spread + spread.T) / np.maximum(np.sum(axes * lines, axis=2), 1e-12))
    return np.minimum(*reaches) + np.eye(len(centres))


def packed_centres(rng: Rng, factors: Floats, separation: float, slack: float) -> Floats:
    """Push and pull centres until nearest neighbours lie 1 to `slack` separations apart."""
    k, d, _ = factors.shape
    rows = np.arange(k)
    itself = np.diag(np.full(k, np.inf))
    centres = rng.uniform(-1, 1, (k, d)) * ratios(rng, pick(rng, [1, 1, 3]), d)
    for stage in range(3):
        wanted = separation * _reaches(centres, factors)
        if stage == 0:
            nearest = np.min((cdist(centres, centres) + itself) / wanted, axis=1)
            centres *= np.sqrt(slack) / np.median(nearest)
        for _ in range(12):
            room = (cdist(centres, centres) + itself) / wanted
            push = np.maximum(1 / room - 1, 0)
            neighbour = room.argmin(axis=1)
            push[rows, neighbour] -= np.maximum(1 - slack / room[rows, neighbour], 0)
            push /= 1 + np.sqrt(np.count_nonzero(push, axis=1))[:, None]
            centres += push.sum(axis=1)[:, None] * centres - push @ centres
    room = (cdist(centres, centres) + itself) / _reaches(centres, factors)
    return centres * max(1, separation / room.min())


def _factors(rng: Rng, radii: Floats, d: int, aspect: float) -> Floats:
    """Draw for each cluster the linear map that shapes a round blob."""
    shared = rotation(rng, d) if chance(rng, 0.5) else np.eye(d)
    aligned = chance(rng, 0.2)
    maps = []
    for radius in radii:
        powers = np.r_[0.5, -0.5, rng.uniform(-0.5, 0.5, d)][:d]
        axes = radius * (aspect ** rng.uniform(0.3, 1)) ** rng.permutation(powers)
        maps.append(axes[:, None] * (shared if aligned else rotation(rng, d)))
    return np.array(maps)


def mixture(
    rng: Rng,
    sizes: Ints,
    d: int,
    separation: float,
    *,
    aspect: float = 3,
    radius_ratio: float = 3,
    laws: list[str] | None = None,
) -> Sample:
    """Draw blobs of these sizes; aspect and radius_ratio are upper limits."""
    k = len(sizes)
    radii = log_uniform(rng, 1, radius_ratio) ** rng.permutation(np.linspace(-0.5, 0.5, k))
    factors = _factors(rng, radii, d, log_uniform(rng, 1, aspect))
    # Few rows in many dimensions need a wider gap before it shows.
    separation = max(separation, 1 + 1.3 * (d / np.median(sizes)) ** 0.25)
    centres = packed_centres(rng, factors, separation, log_uniform(rng, 1.05, 2.2))
    laws = laws or ["gaussian"]
    return stack(
        [
            cloud(rng, size, d, pick(rng, laws)) @ factor + centre
            for size, factor, centre in zip(sizes, factors, centres, strict=True)
        ]
    )


def _archetype(rng: Rng, n: int, laws: list[str], least_separation: float) -> Sample:
    d = pick(rng, [2, log_int(rng, 1, 10), log_int(rng, 3, 30), log_int(rng, 10, 100)])
    k = log_int(rng, 2, min(40, n // 12, 5 if d == 1 else 40))
    sizes = cluster_sizes(rng, n, k, minimum=10)
    separation = rng.uniform(least_separation, 5.5)
    return mixture(rng, sizes, d, separation, aspect=15, radius_ratio=10, laws=laws)


def gaussians(rng: Rng, n: int) -> Sample:
    return _archetype(rng, n, ["gaussian"], 1.8)


def non_gaussians(rng: Rng, n: int) -> Sample:
    laws = ["exponential", "exponential", "heavy", "skewed", "box", "ball"]
    return _archetype(rng, n, laws if chance(rng, 0.3) else [pick(rng, laws)], 2.2)


def many_wide_gaussians(rng: Rng, n: int) -> Sample:
    """Many clusters of unequal radius in many columns, where a wide one's rows lie far apart."""
    sizes = cluster_sizes(rng, n, log_int(rng, 4, min(30, n // 10)), minimum=9, imbalance=4)
    d, separation = log_int(rng, 8, 100), rng.uniform(3, 5.2)
    return mixture(rng, sizes, d, separation, aspect=10, radius_ratio=10)


def round_blobs(rng: Rng, n: int) -> Sample:
    """Equal round blobs at random places, so that some gaps are far wider than others."""
    k, d = log_int(rng, 2, min(40, n // 8)), log_int(rng, 2, pick(rng, [4, 30, 1000]))
    centres = rng.uniform(size=(k, d))
    closest = np.min(cdist(centres, centres)[np.triu_indices(k, 1)])
    centres *= log_uniform(rng, 3.6, 12) * max(1, (d / 8) ** 0.3) / closest
    y = labels_of(cluster_sizes(rng, n, k, minimum=4, imbalance=5))
    return centres[y] + cloud(rng, n, d), y


def many_blobs(rng: Rng, n: int) -> Sample:
    """Dozens of touching blobs on a grid, along a curve or at random."""
    k, d = log_int(rng, 15, min(pick(rng, [60, 200]), n // 22)), pick(rng, [2, 2, 2, 3])
    sizes = cluster_sizes(rng, n, k, minimum=15, imbalance=4)
    separation = log_uniform(rng, 1.6, 3.4)
    if chance(rng, 0.55):
        return mixture(rng, sizes, d, separation, radius_ratio=2, laws=[any_law(rng)])
    if chance(rng, 0.6):
        side = int(np.ceil(k ** (1 / d)))
        centres = np.indices((side,) * d).reshape(d, -1).T[:k].astype(float)
        centres[:, 0] += pick(rng, [0, 0.5]) * (centres[:, 1] % 2)
        centres += rng.normal(0, pick(rng, [0, 0.03, 0.08]), centres.shape)
    else:
        x = np.linspace(0, 1, 400)
        sine = np.c_[x, rng.uniform(0.1, 0.4) * np.sin(x * rng.uniform(4, 6 + k / 5))]
        path = sine if chance(rng, 0.6) else wandering_path(rng, turning=1.5)
        centres = along(path, np.linspace(0, 1, k))
        # Blobs that touch along a curve would read as one band.
        separation = max(separation, 2.3)
    gaps = np.partition(cdist(centres, centres), 1, axis=1)[:, 1]
    y = labels_of(sizes)
    spread = np.quantile(gaps, 0.2) / (2 * separation)
    return centres[y] + spread * cloud(rng, n, centres.shape[1]), y


def imbalanced(rng: Rng, n: int) -> Sample:
    """One or a few dominant clusters beside tiny, well separated ones."""
    large, tiny = pick(rng, [1, 1, 1, 2, 3]), log_int(rng, 1, 7)
    shares = log_uniform(rng, 0.005, 0.04) * rng.uniform(1, 2.5, tiny)
    small = np.maximum(6, (n * shares).astype(int))
    sizes = np.r_[cluster_sizes(rng, n - small.sum(), large, imbalance=4), small]
    return mixture(rng, sizes, log_int(rng, 2, 30), rng.uniform(3.3, 7))


def dense_and_sparse(rng: Rng, n: int) -> Sample:
    k, d = log_int(rng, 2, min(10, n // 25)), pick(rng, [2, 2, 3, log_int(rng, 4, 20)])
    radii = log_uniform(rng, 3, 12) ** rng.permutation(np.r_[0, 1, rng.random(k - 2)])
    centres = packed_centres(rng, radii[:, None, None] * np.eye(d), rng.uniform(2, 3.5), 1.2)
    y = labels_of(cluster_sizes(rng, n, k, minimum=15, imbalance=6))
    return centres[y] + radii[y, None] * cloud(rng, n, d, pick(rng, ["gaussian", "ball"])), y


def nested(rng: Rng, n: int) -> Sample:
    """Groups of groups. The inner level is the answer unless its blobs run together."""
    d, groups = log_int(rng, 2, 30), log_int(rng, 2, min(6, n // 50))
    distinct = chance(rng, 0.8)
    separation = rng.uniform(2.6, 5) if distinct else rng.uniform(0.5, 1.1)
    members, labels = [], []
    for group, size in enumerate(cluster_sizes(rng, n, groups, minimum=40, imbalance=3)):
        k = log_int(rng, 2, min(6, size // 15))
        centres = packed_centres(rng, _factors(rng, np.ones(k), d, 1), separation, 1.2)
        y = labels_of(cluster_sizes(rng, size, k, minimum=12, imbalance=3))
        members.append(centres[y] - centres.mean(axis=0) + cloud(rng, size, d))
        labels.append(10 * group + y * distinct)
    radii = np.array([np.linalg.norm(rows, axis=1).max() for rows in members])
    places = packed_centres(rng, radii[:, None, None] * np.eye(d), log_uniform(rng, 1.2, 3.5), 1.5)
    X, group_of = stack(members)
    return X + places[group_of], np.concatenate(labels)


def blobs_in_noise(rng: Rng, n: int) -> Sample:
    share = rng.uniform(0.05, 0.5)
    n = int(n * (1 - share))
    sizes = cluster_sizes(rng, n, log_int(rng, 2, min(15, n // 30)), minimum=20, imbalance=5)
    X, y = mixture(rng, sizes, log_int(rng, 2, 20), rng.uniform(2.8, 7), radius_ratio=2)
    return with_background(rng, X, y, share)


def _hidden(rng: Rng, X: Floats, noise: Floats) -> Floats:
    """Put the relevant columns among noise columns of similar or larger scale."""
    scale = np.sqrt(X.var(axis=0).mean()) * pick(rng, [0.5, 1, 1, log_uniform(rng, 1, 4)])
    scales = scale * ratios(rng, pick(rng, [1, 1, 3]), noise.shape[1])
    return rng.permutation(np.hstack([X, noise * scales]), axis=1)


def _relevant_part(rng: Rng, n: int) -> Sample:
    sizes = cluster_sizes(rng, n, log_int(rng, 2, min(10, n // 40)), minimum=25, imbalance=4)
    return mixture(rng, sizes, int(rng.integers(2, 11)), rng.uniform(2.5, 7), radius_ratio=2)


def among_noise_columns(rng: Rng, n: int) -> Sample:
    X, y = _relevant_part(rng, n)
    law = pick(rng, ["gaussian", "gaussian", "box"])
    return _hidden(rng, X, cloud(rng, n, log_int(rng, 4, min(190, n // 2)), law)), y


def among_correlated_columns(rng: Rng, n: int) -> Sample:
    X, y = _relevant_part(rng, n)
    d = log_int(rng, 3, min(100, n // 3))
    common = wave(rng, cloud(rng, n, log_int(rng, 2, 8)), d, 0.25)
    noise = common / common.std() * rng.uniform(0.3, 0.9) + 0.7 * cloud(rng, n, d)
    return _hidden(rng, X, noise), y


def few_rows(rng: Rng, n: int) -> Sample:
    """A handful of rows in tight groups, some of them far off by themselves."""
    k, d = log_int(rng, 2, min(4, n // 3)), log_int(rng, 1, 12)
    y = labels_of(apportion(n, np.where(rng.random(k) < 0.5, 1e-6, 1), 1))
    X = rng.normal(size=(k, d))[y] + rng.normal(size=(n, d)) * log_uniform(rng, 1e-5, 0.1)
    return X, y
