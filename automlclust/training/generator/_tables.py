"""Measurements of classes that overlap, as in real classification tables."""

import numpy as np
from scipy.spatial.distance import cdist

from automlclust._typing import Floats, Ints
from automlclust.training.generator._distortions import as_recorded, in_unit_range, rounded
from automlclust.training.generator._parts import (
    Rng,
    Sample,
    apportion,
    batches,
    chance,
    cloud,
    cluster_sizes,
    directions,
    labels_of,
    log_int,
    log_uniform,
    pick,
    principal_scores,
    ratios,
    rotation,
    shared_within,
    standardized,
    unit_rows,
    wave,
)


def class_labels(rng: Rng, n: int, most: int = 30) -> Ints:
    k = pick(rng, [2, 2, 3, 3, 4, 5]) if chance(rng, 0.55) else log_int(rng, 6, most)
    return labels_of(cluster_sizes(rng, n, max(2, min(k, n // 15)), imbalance=25))


def class_centres(rng: Rng, k: int, d: int, distance: float) -> Floats:
    """Draw centres, some in close pairs, whose nearest neighbours are about this far away."""
    centres = rng.normal(size=(k, d)) * np.arange(1, d + 1) ** -rng.uniform(0, 0.6)
    kinship = rng.uniform(0, 0.6)
    for index in range(2, k):
        if chance(rng, kinship):
            centres[index] = centres[rng.integers(index)] + rng.uniform(0.3, 0.7) * centres[index]
    nearest = np.partition(cdist(centres, centres), 1, axis=1)[:, 1]
    return (centres - centres.mean(axis=0)) * distance / nearest.mean()


def latent_classes(rng: Rng, y: Ints, d: int, distance: float, modes: int = 1) -> Floats:
    """Give each class its own place, spread, shape and up to so many sub-clusters."""
    k = y.max() + 1
    Z = class_centres(rng, k, d, distance)[y]
    law = pick(rng, ["gaussian", "gaussian", "heavy", "skewed"])
    aspect, spreads = log_uniform(rng, 1.2, 6), ratios(rng, log_uniform(rng, 1.1, 3.5), k)
    flaws = [pick(rng, [0, rng.uniform(0, most)]) for most in (0.9, 0.6)]
    flaws.append(pick(rng, [0, 0, rng.uniform(0.4, 0.97)]))
    for label, size in enumerate(np.bincount(y)):
        axes = unit_rows(ratios(rng, aspect, d)) * np.sqrt(d) * spreads[label]
        rows = _irregular(rng, cloud(rng, size, d, law), *flaws) * axes @ rotation(rng, d)
        count = log_int(rng, 1, modes)
        offsets = rng.normal(0, rng.uniform(0.3, 0.8) * distance / np.sqrt(d), (count, d))
        offsets = offsets[rng.choice(count, size, p=rng.dirichlet(np.full(count, 2)))]
        Z[y == label] += rows + offsets - offsets.mean(axis=0)
    if chance(rng, 0.15):
        # A condition, such as sex or site, that splits every class a little.
        levels = rng.integers(rng.integers(2, 5), size=len(y))
        Z += directions(rng, 5, d)[levels] * distance * rng.uniform(0.15, 0.55)
    return Z


def _irregular(rng: Rng, rows: Floats, bend: float, flare: float, lumpiness: float) -> Floats:
    """Real classes are curved, have a dense core with a wide fringe, and come in batches."""
    n, d = rows.shape
    groups = batches(rng, np.zeros(n), log_uniform(rng, 2, max(3, n / 6)))
    rows = shared_within(rng, rows, groups, lumpiness)
    rows = (1 - 0.8 * bend) * rows + bend * wave(rng, rows[:, : max(1, d // 3)], d, 0.6)
    rows = rows * np.exp(flare * np.clip(rows[:, :1] / (rows[:, 0].std() + 1e-9), -3, 3))
    rows = rows - rows.mean(axis=0)
    return rows / max(rows.std(), 1e-9)


def observed(rng: Rng, Z: Floats, d: int, noise: float) -> Floats:
    """Mix latent factors into d columns; the noise is relative to one latent unit."""
    q = Z.shape[1]
    loadings = rng.normal(size=(q, d))
    if chance(rng, 0.5):
        # Most measurements reflect one factor above all.
        loadings *= np.where(np.arange(q)[:, None] == rng.permutation(d) % q, 1, 0.25)
        loadings = unit_rows(loadings.T).T
    else:
        loadings = rotation(rng, q, max(q, d))[:, :d] * np.sqrt(d / q)
    return Z @ loadings + noise * ratios(rng, 3, d) * rng.normal(size=(len(Z), d))


def measurements(rng: Rng, n: int, most_columns: int = 60, modes: int = 1) -> Sample:
    """Draw a clean table, before any flaw of recording."""
    y = class_labels(rng, n)
    d = log_int(rng, 4, most_columns)
    q = log_int(rng, 2 + y.max() // 6, min(d, 15))
    Z = latent_classes(rng, y, q, log_uniform(rng, 2, 6), modes)
    return observed(rng, Z, d, log_uniform(rng, 0.06, 0.9)), y


def linear_factors(rng: Rng, n: int) -> Sample:
    X, y = measurements(rng, n, pick(rng, [15, 40, 200]))
    return as_recorded(rng, X), y


def subclasses(rng: Rng, n: int) -> Sample:
    X, y = measurements(rng, n, modes=5)
    return as_recorded(rng, X), y


def skewed_units(rng: Rng, n: int) -> Sample:
    X, y = measurements(rng, n, 40, modes=2)
    return as_recorded(rng, X, skew=1, units=0.85), y


def network_features(rng: Rng, n: int) -> Sample:
    """Classes seen through a small random network."""
    y = class_labels(rng, n)
    q, d = log_int(rng, 3, 14), log_int(rng, 8, 600)
    X = latent_classes(rng, y, q, log_uniform(rng, 2.2, 6), modes=3)
    for width in (log_int(rng, 24, 80), d):
        X = (X - X.mean(axis=0)) @ rng.normal(size=(X.shape[1], width))
        X = X / X.std() * rng.uniform(0.7, 1.8) + rng.normal(0, 0.5, width)
        X = np.tanh(X) if chance(rng, 0.5) else np.maximum(X, 0)
    X += X.std() * log_uniform(rng, 0.05, 0.5) * rng.normal(size=X.shape)
    return as_recorded(rng, X, skew=0.1, units=0.2), y


def morphometrics(rng: Rng, n: int) -> Sample:
    """Lengths, areas and ratios of bodies, in which overall size stretches every class."""
    y = class_labels(rng, n, most=15)
    d = log_int(rng, 4, 30)
    form = latent_classes(rng, y, log_int(rng, 2, min(d - 1, 6)), rng.uniform(2.5, 7))
    size = rng.normal(size=n) + rng.normal(0, rng.uniform(0.3, 2.5), y.max() + 1)[y]
    powers = rng.choice([0, 1, 1, 1, 2, 3], d) if chance(rng, 0.6) else np.ones(d)
    logs = observed(rng, form, d, rng.uniform(0.2, 0.7))
    logs += np.outer(size * log_uniform(rng, 0.8, 4), powers)
    X = np.exp(logs / logs.std() * rng.uniform(0.1, 0.5))
    X *= ratios(rng, pick(rng, [3, 10, 20]), d) ** powers
    return (rounded(rng, X, 1, 30) if chance(rng, 0.4) else X), y


def derived_columns(rng: Rng, n: int) -> Sample:
    """Areas, ratios and the like, computed without noise from a few measurements."""
    y = class_labels(rng, n, most=10)
    q = log_int(rng, 2, 5)
    Z = standardized(latent_classes(rng, y, q, log_uniform(rng, 2, 5)))
    powers = rng.choice([-1, 0, 0, 0.5, 1, 1, 2], (q, log_int(rng, 2, 20)))
    logs = np.c_[Z, Z @ powers]
    logs += rng.normal(size=logs.shape) * pick(rng, [0.01, 0.05]) * ratios(rng, 30, logs.shape[1])
    X = np.exp(np.clip(logs, -8, 8) * rng.uniform(0.05, 0.3))
    return as_recorded(rng, X, units=0.8), y


def spectra(rng: Rng, n: int) -> Sample:
    """Smooth curves with class-specific peaks, on a varying baseline and gain."""
    y = class_labels(rng, n, most=12)
    grid, q = np.linspace(0, 1, log_int(rng, 20, 500)), log_int(rng, 3, 12)
    shifts = rng.normal(0, pick(rng, [0, 0.005, 0.02]), n)
    amounts = latent_classes(rng, y, q, rng.uniform(3.5, 9), modes=2) + 8
    peaks = np.exp(-(((grid - rng.random((q, 1))) / rng.uniform(0.02, 0.15, (q, 1))) ** 2))
    X = amounts @ peaks
    X += shifts[:, None] * np.gradient(X, grid, axis=1)
    X *= rng.lognormal(0, log_uniform(rng, 0.01, 0.12), (n, 1))
    X += rng.normal(0, log_uniform(rng, 0.05, 0.8), (n, 2)) @ np.array([grid**0, grid])
    return X + rng.normal(0, log_uniform(rng, 0.03, 1), X.shape), y


def continuum(rng: Rng, n: int) -> Sample:
    """Ordered stages along one bent axis."""
    k = log_int(rng, 2, min(8, n // 20))
    y = labels_of(cluster_sizes(rng, n, k, imbalance=6))
    stages = np.cumsum(rng.uniform(2, 4.5) * ratios(rng, 2.5, k))
    position = stages[y] + rng.normal(size=n) * ratios(rng, 2, k)[y]
    q = log_int(rng, 1, 5)
    bend = wave(rng, standardized(position[:, None]), q, 0.8) * position.std() * rng.uniform(0, 0.8)
    Z = np.c_[position, bend + rng.uniform(0.5, 1.5) * cloud(rng, n, q)]
    return as_recorded(rng, observed(rng, Z, log_int(rng, q + 2, 40), rng.uniform(0.2, 0.7))), y


def image_manifolds(rng: Rng, n: int) -> Sample:
    """One curved sheet of poses and styles per class, some of them touching."""
    k = pick(rng, [10, log_int(rng, 10, 30), log_int(rng, 3, 30)])
    k, q, intrinsic = min(k, n // 12), log_int(rng, 16, 50), log_int(rng, 2, 15)
    y = labels_of(cluster_sizes(rng, n, k, imbalance=2))
    Z = class_centres(rng, k, q, rng.uniform(0.6, 1.45))[y]
    decay = np.arange(1, intrinsic + 1) ** -rng.uniform(0.2, 0.8)
    poses = cloud(rng, n, intrinsic, pick(rng, ["gaussian", "box"])) * unit_rows(decay)
    spectrum = unit_rows(np.arange(1, q + 1) ** -rng.uniform(0.2, 0.7))
    Z += wave(rng, poses, q, 0.7) * spectrum * rng.uniform(0.2, 0.9)
    curvature, flare = rng.uniform(0.6, 1.6), rng.uniform(0, 0.4)
    for label, spread in enumerate(ratios(rng, 2, k)):
        rows = y == label
        styles = rng.normal(0, rng.uniform(0, 0.8), (3, intrinsic)) * unit_rows(decay)
        own = poses[rows] + styles[rng.integers(3, size=rows.sum())]
        own *= rng.lognormal(0, flare, (len(own), 1))
        sheet = wave(rng, own, q, curvature, terms=30) * spectrum
        Z[rows] += spread * (sheet - sheet.mean(axis=0)) * 1.2
    Z += cloud(rng, n, q, "heavy") * rng.uniform(0.15, 0.6) / np.sqrt(q)
    X = Z @ rng.normal(size=(q, log_int(rng, q, pick(rng, [100, 600]))))
    if chance(rng, 0.7):
        # Pixels saturate at both ends, and some are nearly always blank.
        X = np.clip(X / X.std() + rng.normal(0, 0.8, X.shape[1]), 0, 2)
    return (principal_scores(rng, X - X.mean(axis=0), 50) if chance(rng, 0.45) else X), y


def expression(rng: Rng, n: int) -> Sample:
    """Few samples of many genes, which vary together in modules."""
    y = class_labels(rng, n, most=12)
    q, d = log_int(rng, 4, 20), log_int(rng, 60, 1000)
    Z = latent_classes(rng, y, q, rng.uniform(2.5, 7), modes=2)
    modules = rng.normal(size=(q, d)) * (rng.random((q, d)) < rng.uniform(0.05, 0.3))
    X = Z @ unit_rows(modules) + cloud(rng, n, d, "heavy") * ratios(rng, 3, d) * 4 / d**0.4
    if chance(rng, 0.4):
        return principal_scores(rng, X - X.mean(axis=0), log_int(rng, 10, 50)), y
    X = X / X.std() + rng.normal(0, 1, d)
    return (np.exp(np.minimum(X, 8) * rng.uniform(0.3, 0.8)) if chance(rng, 0.25) else X), y


def single_cells(rng: Rng, n: int) -> Sample:
    """Principal components of very unequal cell types that descend from a few lineages."""
    k, d = log_int(rng, 4, min(20, n // 30)), pick(rng, [20, 30, 50, 50])
    y = labels_of(apportion(n, rng.lognormal(0, rng.uniform(0.5, 1.4), k), 6))
    lineages = rng.integers(log_int(rng, 2, 6), size=k)
    centres = class_centres(rng, 6, d, rng.uniform(4, 16))[lineages]
    centres += class_centres(rng, k, d, rng.uniform(3, 8))
    X = centres[y] * rng.lognormal(0, rng.uniform(0.05, 0.25), (n, 1))
    for state in range(3):
        drifts = unit_rows(rng.normal(size=(k, d))) * rng.uniform(0.5, 3, (k, 1)) / (1 + state / 2)
        X += cloud(rng, n, 1, "skewed") * drifts[y]
    if chance(rng, 0.5):
        # Cell cycle, donor or plate: groups within a type that nobody labels.
        groups = batches(rng, y, n / k / rng.uniform(1.5, 4))
        X += directions(rng, groups.max() + 1, d)[groups] * rng.uniform(1, 3.5)
    X += cloud(rng, n, d, "heavy") * ratios(rng, 2, k)[y, None] * rng.lognormal(0, 0.2, (n, 1))
    return principal_scores(rng, X - X.mean(axis=0), d), y


def cytometry(rng: Rng, n: int) -> Sample:
    """Very unequal populations in which each marker is off, dim or bright."""
    d = int(rng.integers(3, 9))
    levels = rng.choice([0, 0.55, 1], (log_int(rng, 3, 12), d), p=[0.5, 0.15, 0.35])
    levels = np.unique(np.vstack([levels, 1 - np.rint(levels[0])]), axis=0)
    k = len(levels)
    y = labels_of(apportion(n, rng.lognormal(0, rng.uniform(0.7, 1.6), k), 15))
    spreads = rng.uniform(0.12, 0.26) * ratios(rng, 2.5, (k, d))
    wobble = cloud(rng, n, d, "skewed") * np.where(levels > 0, -1, 1)[y] + cloud(rng, n, d, "heavy")
    X = (levels + rng.normal(0, 0.07, (k, d)))[y] + 0.7 * spreads[y] * wobble
    X += cloud(rng, n, 1) * rng.uniform(0, 0.12) * levels[y]
    # Markers that no gate looks at may still be on in part of a population.
    ungated = rng.random((k, d)) < rng.uniform(0, 0.2)
    X += ungated[y] * rng.beta(0.6, 1.2, (n, d)) * rng.uniform(0.2, 0.7)
    X = X @ (np.eye(d) + rng.exponential(0.06, (d, d)))
    if chance(rng, 0.2):
        return np.sinh(X * rng.uniform(1, 3)), y
    return (np.rint(1023 * in_unit_range(np.maximum(X, -0.1))) if chance(rng, 0.4) else X), y
