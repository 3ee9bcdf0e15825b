"""Random building blocks that the families share."""

from collections.abc import Sequence
from typing import TypeAlias, TypeVar

import numpy as np
from scipy.spatial import KDTree

from automlclust._typing import Floats, Ints

Rng: TypeAlias = np.random.Generator
Sample: TypeAlias = tuple[Floats, Ints]
T = TypeVar("T")

NOISE = -1
MAX_ROWS = 5000


def chance(rng: Rng, probability: float) -> bool:
    return bool(rng.random() < probability)


def pick(rng: Rng, options: Sequence[T]) -> T:
    return options[int(rng.integers(len(options)))]


def log_uniform(rng: Rng, low: float, high: float) -> float:
    return float(low * (high / low) ** rng.random())


def log_int(rng: Rng, low: int, high: int) -> int:
    """Draw an integer from low to high inclusive, favouring small ones; low if high is less."""
    return int(log_uniform(rng, low, max(low, high) + 1))


def ratios(rng: Rng, largest: float, shape: int | tuple[int, ...]) -> Floats:
    """Draw factors around 1, no two of which differ by more than the largest ratio."""
    return largest ** rng.uniform(-0.5, 0.5, shape)


def apportion(n: int, weights: Floats, minimum: int) -> Ints:
    """Split n rows by weight, giving each part the minimum first if the rows suffice."""
    minimum = min(minimum, n // len(weights))
    edges = np.cumsum(weights) / np.sum(weights) * (n - minimum * len(weights))
    return minimum + np.diff(np.rint(edges).astype(int), prepend=0)


def cluster_sizes(rng: Rng, n: int, k: int, minimum: int = 6, imbalance: float = 15) -> Ints:
    """Split n rows equally or, more often, with a size ratio up to the imbalance."""
    ratio = 1 if chance(rng, 0.35) else log_uniform(rng, 1.3, imbalance)
    return apportion(n, ratio ** rng.permutation(np.linspace(0, 1, k)), minimum)


def labels_of(sizes: Ints | Sequence[int]) -> Ints:
    return np.repeat(np.arange(len(sizes)), sizes)


def stack(clusters: Sequence[Floats]) -> Sample:
    return np.vstack(clusters), labels_of([len(cluster) for cluster in clusters])


def unit_rows(X: Floats) -> Floats:
    return X / np.maximum(np.linalg.norm(X, axis=-1, keepdims=True), 1e-12)


def standardized(X: Floats) -> Floats:
    return (X - X.mean(axis=0)) / np.maximum(X.std(axis=0), 1e-12)


def directions(rng: Rng, n: int, d: int) -> Floats:
    return unit_rows(rng.normal(size=(n, d)))


def rotation(rng: Rng, d: int, into: int | None = None) -> Floats:
    """Draw a map from d columns, into as many or more, that keeps distances."""
    q, r = np.linalg.qr(rng.normal(size=(into or d, d)))
    return (q * np.sign(np.diag(r))).T


def cloud(rng: Rng, n: int, d: int, law: str = "gaussian") -> Floats:
    """Draw one blob at the origin, with about unit spread along every axis."""
    match law:
        case "gaussian":
            return rng.normal(size=(n, d))
        case "exponential":
            return directions(rng, n, d) * rng.exponential(np.sqrt(d / 2), (n, 1))
        case "heavy":
            freedom = rng.uniform(3, 8)
            return 0.85 * rng.normal(size=(n, d)) / np.sqrt(rng.gamma(freedom, 1 / freedom, (n, 1)))
        case "skewed":
            shape = rng.uniform(2, 10, d)
            return (rng.gamma(shape, size=(n, d)) - shape) / np.sqrt(shape)
        case "box":
            return rng.uniform(-1, 1, (n, d)) * np.sqrt(3)
        case "ball":
            return directions(rng, n, d) * rng.random((n, 1)) ** (1 / d) * np.sqrt(d + 2)
    raise ValueError(f"Unknown law {law!r}.")


def any_law(rng: Rng) -> str:
    return pick(rng, ["gaussian"] * 5 + ["exponential", "heavy", "skewed", "box", "ball"])


def neighbour_distances(X: Floats, rank: int = 4) -> Floats:
    """Measure each row's distance to its neighbour of the given rank."""
    return KDTree(X).query(X, [min(rank + 1, len(X))])[0][:, 0]


def spacing(X: Floats) -> float:
    """Measure the typical distance between neighbouring rows; a visible gap is wider."""
    return float(np.median(neighbour_distances(X)))


def wave(rng: Rng, X: Floats, d: int, frequency: float, terms: int = 12) -> Floats:
    """Evaluate a smooth random function with d outputs of about unit size."""
    phases = X @ rng.normal(0, frequency, (X.shape[1], terms)) + rng.uniform(0, 2 * np.pi, terms)
    return np.sin(phases) @ rng.normal(0, np.sqrt(2 / terms), (terms, d))


def principal_scores(rng: Rng, X: Floats, d: int) -> Floats:
    """Project onto the d leading uncentred components, found by randomized iteration."""
    d = min(d, *X.shape)
    basis = np.linalg.qr(X.T @ (X @ (X.T @ rng.normal(size=(X.shape[0], d + 8)))))[0]
    scores = X @ basis
    return scores @ np.linalg.eigh(scores.T @ scores)[1][:, ::-1][:, :d]


def categorical(rng: Rng, weights: Floats) -> Ints:
    """Draw one index along the last axis, in proportion to the weights."""
    edges = np.cumsum(weights, axis=-1)
    return np.sum(edges < rng.random((*edges.shape[:-1], 1)) * edges[..., -1:], axis=-1)


def batches(rng: Rng, y: Ints, usual_size: float) -> Ints:
    """Split each class into unequal groups, such as one subject's records, numbered from 0."""
    groups, count = np.empty(len(y), int), 0
    for label in np.unique(y):
        rows = y == label
        weights = rng.lognormal(0, 0.8, max(1, round(rows.sum() / usual_size)))
        groups[rows] = count + rng.choice(len(weights), rows.sum(), p=weights / weights.sum())
        count += len(weights)
    return groups


def shared_within(rng: Rng, X: Floats, groups: Ints, share: float) -> Floats:
    """Let each group's rows have this share of their variance in common."""
    _, first, inverse = np.unique(groups, return_index=True, return_inverse=True)
    return np.sqrt(share) * X[first][inverse] + np.sqrt(1 - share) * rng.permutation(X)
