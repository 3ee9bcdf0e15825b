"""Gaussian mixtures, written as linear models on products of the coordinates.

Fitting and scoring then are one matrix product each, about ten times faster than
scikit-learn's mixtures at our sizes, and a fitted mixture is a single array.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from automlclust._typing import Floats, Ints
from automlclust.geometry._points import Points
from automlclust.geometry._principal import principal_coordinates

# "centroid" is k-means' model: equal weights and one variance for all clusters and directions.
Covariance = Literal["centroid", "tied", "diag", "full"]

_FULL_DIMENSIONS = 16
_VARIANCE_FLOOR = 1e-7


@dataclass(frozen=True, eq=False)
class Expansion:
    """The terms in which a kind of Gaussian has a linear log density: 1, x and products of x.

    `axes`, if given, first reduces the rows to principal coordinates.
    """

    covariance: Covariance
    axes: Floats | None

    @classmethod
    def of(
        cls, points: Points, covariance: Covariance, max_dimensions: int = _FULL_DIMENSIONS
    ) -> "Expansion":
        if covariance in ("centroid", "diag"):
            return cls(covariance, None)
        axes = points.shared(principal_coordinates)[1]
        return cls(covariance, axes[:, :max_dimensions] if covariance == "full" else axes)

    def terms(self, X: Floats) -> Floats:
        """Return one column per row of `X`."""
        x = np.ascontiguousarray(X.T) if self.axes is None else self.axes.T @ X.T
        parts = [np.ones((1, len(X))), x]
        if self.covariance == "diag":
            parts.append(x * x)
        elif self.covariance == "full":
            parts += [x[i] * x[i:] for i in range(len(x))]
        return np.concatenate(parts)

    def fit(self, terms: Floats, memberships: Floats) -> Floats:
        """Return the coefficients (clusters by terms) of log(weight * density)."""
        sums = memberships @ terms.T
        counts = sums[:, :1] + 1e-10
        moments = sums[:, 1:] / counts
        log_weights = np.log(counts[:, 0] / counts.sum())
        if self.covariance == "diag":
            means, squares = np.split(moments, 2, axis=1)
            return _diagonal(means, squares, counts, log_weights)
        if self.covariance == "full":
            assert self.axes is not None
            means, products = np.split(moments, [self.axes.shape[1]], axis=1)
            return _full(means, products, counts, log_weights)
        return _shared(terms[1:], moments, counts, log_weights, self.covariance == "tied")


def _shared(x: Floats, means: Floats, counts: Floats, log_weights: Floats, tied: bool) -> Floats:
    d, n = x.shape
    if not tied:
        scatter = np.vdot(x, x) - np.vdot(counts * means, means)
        slopes = means / (max(scatter, 0) / (n * d) + _VARIANCE_FLOOR)
        return np.c_[-0.5 * np.sum(slopes * means, axis=1), slopes]
    pooled = (x @ x.T - (counts * means).T @ means) / n
    # With few rows per dimension, chance directions would look tight.
    ridge = min((d / n) ** 2 * 4, 1) * np.trace(pooled) / d + _VARIANCE_FLOOR
    slopes = np.linalg.solve(pooled + ridge * np.eye(d), means.T).T
    return np.c_[log_weights - 0.5 * np.sum(slopes * means, axis=1), slopes]


def _toward_pooled(spreads: Floats, counts: Floats, prior_rows: float) -> Floats:
    """Let small clusters borrow their shape from the others."""
    pooled = np.sum(counts * spreads, axis=0) / counts.sum()
    return (counts * spreads + prior_rows * pooled) / (counts + prior_rows)


def _diagonal(means: Floats, squares: Floats, counts: Floats, log_weights: Floats) -> Floats:
    variances = _toward_pooled(np.maximum(squares - means**2, 0), counts, 3.0) + _VARIANCE_FLOOR
    slopes = means / variances
    constants = log_weights - 0.5 * np.sum(slopes * means + np.log(variances), axis=1)
    return np.c_[constants, slopes, -0.5 / variances]


def _full(means: Floats, products: Floats, counts: Floats, log_weights: Floats) -> Floats:
    k, d = means.shape
    i, j = np.nonzero(np.arange(d)[:, None] <= np.arange(d))
    upper = _toward_pooled(products - means[:, i] * means[:, j], counts, d * d / 8)
    covariances = np.empty((k, d, d))
    covariances[:, i, j] = covariances[:, j, i] = upper + _VARIANCE_FLOOR * (i == j)
    precisions = np.linalg.inv(covariances)
    slopes = np.einsum("kij,kj->ki", precisions, means)
    log_volumes = np.linalg.slogdet(covariances)[1]
    constants = log_weights - 0.5 * (np.sum(slopes * means, axis=1) + log_volumes)
    return np.c_[constants, slopes, precisions[:, i, j] * np.where(i == j, -0.5, -1.0)]


def one_hot(labels: Ints) -> Floats:
    """Return memberships, clusters by rows."""
    return (labels == np.arange(labels.max() + 1)[:, None]).astype(float)


def centroids(X: Floats, labels: Ints) -> Floats:
    """Return the mean of each cluster. Every label from 0 up must be in use."""
    return one_hot(labels) @ X / np.bincount(labels)[:, None]


def posterior(log_joint: Floats) -> tuple[Floats, Floats]:
    """Return memberships (clusters by rows) and each row's log likelihood."""
    top = log_joint.max(axis=0)
    # The floor keeps the arithmetic clear of subnormal numbers, which are very slow.
    memberships = np.exp(np.maximum(log_joint - top, -50, dtype=np.float32))
    totals = memberships.sum(axis=0)
    memberships /= totals
    return memberships, top + np.log(totals)


def fit_mixture(expansion: Expansion, terms: Floats, labels: Ints, max_steps: int) -> Floats:
    """Run expectation-maximization from `labels` and return the coefficients.

    The centroid model assigns hard, which makes this Lloyd's k-means.
    """
    coefficients = expansion.fit(terms, one_hot(labels))
    clusters, previous = np.arange(len(coefficients))[:, None], -np.inf
    for _ in range(max_steps):
        log_joint = coefficients @ terms
        if expansion.covariance == "centroid":
            labels, before = log_joint.argmax(axis=0), labels
            memberships, converged = (labels == clusters) * 1.0, np.array_equal(labels, before)
        else:
            memberships, likelihoods = posterior(log_joint)
            converged, previous = abs(likelihoods.mean() - previous) < 3e-4, likelihoods.mean()
        if converged:
            break
        coefficients = expansion.fit(terms, memberships)
    return coefficients


def expanded(points: Points, covariance: Covariance) -> tuple[Expansion, Floats]:
    expansion = Expansion.of(points, covariance)
    return expansion, expansion.terms(points.X)


def mixture_labels(
    points: Points, covariance: Covariance, start: Ints, max_steps: int = 20
) -> Ints:
    """Fit a mixture from the labels `start`, and return each row's likeliest component."""
    expansion, terms = points.shared(expanded, covariance)
    return (fit_mixture(expansion, terms, start, max_steps) @ terms).argmax(axis=0)
