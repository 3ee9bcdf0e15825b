"""Tables of counts, ratings, categories and repeated rows."""

import numpy as np

from automlclust._typing import Floats, Ints
from automlclust.training.generator._distortions import as_recorded, in_unit_range
from automlclust.training.generator._parts import (
    Rng,
    Sample,
    categorical,
    chance,
    cluster_sizes,
    labels_of,
    log_int,
    log_uniform,
    pick,
    standardized,
)
from automlclust.training.generator._tables import class_centres, class_labels, measurements


def counts(rng: Rng, n: int) -> Sample:
    X, y = measurements(rng, n, 150)
    logs = np.clip(X / X.std() * rng.uniform(0.5, 1.2), -6, 6) + rng.normal(0, 0.8, X.shape[1])
    exposure = log_uniform(rng, 1, 30) * rng.lognormal(0, rng.uniform(0, 0.4), (n, 1))
    X = rng.poisson(np.exp(logs) * exposure).astype(float)
    return (np.log1p(X) if chance(rng, 0.3) else X), y


def ratings(rng: Rng, n: int) -> Sample:
    """Short ordinal scales, whose grid of values must not be taken for clusters."""
    X, y = measurements(rng, n, 40)
    top = pick(rng, [2, 3, 4, 4, 6, 9, 15])
    middle = top * pick(rng, [0.5, 0.5, 0.2])
    return np.clip(np.rint(middle + standardized(X) * top * rng.uniform(0.2, 0.4)), 0, top), y


def _answers(
    rng: Rng, y: Ints, questions: int, most_levels: int, one_hot: bool, signal: float = 1
) -> Floats:
    """Draw categorical columns that depend on the class and on one shared trait."""
    k = y.max() + 1
    strength = signal * rng.uniform(2.2, 5) * (np.log2(k) / questions) ** 0.4
    trait = rng.normal(0, rng.uniform(0, 0.8), (len(y), 1))
    columns = []
    for _ in range(questions):
        levels = log_int(rng, 2, most_levels)
        logits = rng.normal(0, strength * rng.uniform(0.3, 1.5), (k, levels))[y]
        logits += rng.normal(0, 0.7, levels) + trait * rng.normal(size=levels)
        answer = categorical(rng, np.exp(logits))
        columns.append(np.eye(levels)[answer] if one_hot and most_levels > 2 else answer)
    return np.column_stack(columns).astype(float)


def categories(rng: Rng, n: int) -> Sample:
    y = class_labels(rng, n, most=15)
    return _answers(rng, y, log_int(rng, 6, 60), pick(rng, [2, 2, 4, 8]), chance(rng, 0.8)), y


def mixed_types(rng: Rng, n: int) -> Sample:
    """Numbers beside categories, of which some bear on the class and some do not."""
    X, y = measurements(rng, n, 15)
    X = as_recorded(rng, X)
    X = pick(rng, [X, standardized(X), in_unit_range(X)])
    related = _answers(rng, y, log_int(rng, 1, 8), 5, one_hot=chance(rng, 0.7), signal=0.6)
    unrelated = rng.random((n, rng.integers(4))) < rng.uniform(0.1, 0.5)
    codes = rng.integers(rng.integers(2, 5), size=(n, rng.integers(3)))
    return np.hstack([X, related, unrelated, codes]), y


def duplicates(rng: Rng, n: int) -> Sample:
    """A table with many repeated rows, or nothing but a few point masses."""
    if chance(rng, 0.3):
        k = log_int(rng, 2, min(12, n // 10))
        y = labels_of(cluster_sizes(rng, n, k))
        return class_centres(rng, k, log_int(rng, 1, 12), 1)[y], y
    X, y = measurements(rng, max(40, int(n * rng.uniform(0.1, 0.6))), 20)
    repeats = rng.lognormal(0, rng.uniform(0.3, 1.5), len(y))
    rows = rng.choice(len(y), n, p=repeats / repeats.sum())
    return as_recorded(rng, X)[rows], y[rows]
