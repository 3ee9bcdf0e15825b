"""Three ways to put rows of many dimensions on a plane, and the choice among them."""

import numpy as np
from scipy.linalg import eigh

from automlclust._typing import Floats, Ints
from automlclust.geometry import Points, centroids, principal_coordinates

PRINCIPAL = "The two directions in which the rows vary most (PCA)"
DISCRIMINANT = "The two directions that best separate the clusters (LDA)"
NEIGHBOURS = "Similar rows drawn together; long distances mean little"

# A flat view is good enough if it mixes the clusters only this much more than the data does.
_TOLERATED_MIXING = 0.06
_ROWS_PER_AXIS = 10
_LINKS = 7
_STEPS = 120


def flatten(Z: Floats, labels: Ints) -> tuple[Floats, str]:
    """Return the plainest layout that shows the clusters, and what it is."""
    points = Points(Z - Z.mean(axis=0))
    principal = principal_coordinates(points)[0]
    if principal.shape[1] <= 2:
        return principal, PRINCIPAL
    good_enough = _purity(points, labels) - _TOLERATED_MIXING
    layouts = {
        PRINCIPAL: lambda: principal[:, :2],
        DISCRIMINANT: lambda: _discriminant(principal, labels),
        NEIGHBOURS: lambda: _neighbour_layout(points.neighbours[0][:, :_LINKS], principal[:, :2]),
    }
    tried = []
    for name, layout in layouts.items():
        xy = layout()
        tried.append((_purity(Points(xy), labels), xy, name))
        if tried[-1][0] >= good_enough:
            break
    return max(tried, key=lambda entry: entry[0])[1:]


def _purity(points: Points, labels: Ints) -> float:
    """Return the share of a row's neighbours that are in its cluster, averaged over clusters."""
    same = (labels[points.neighbours[0][:, :5]] == labels[:, None]).mean(axis=1)
    return float(centroids(same[:, None], labels).mean())


def _discriminant(principal: Floats, labels: Ints) -> Floats:
    # With too few rows per axis, any labels could be separated.
    X = principal[:, : max(2, len(principal) // _ROWS_PER_AXIS)]
    residuals = X - centroids(X, labels)[labels]
    total = X.T @ X
    # The ridge also settles the second axis of two clusters: it is where the rows vary most.
    ridge = 0.01 * np.trace(total) / len(total) * np.eye(len(total))
    return X @ eigh(total, residuals.T @ residuals + ridge)[1][:, :-3:-1]


def _neighbour_layout(neighbours: Ints, start: Floats) -> Floats:
    """Pull neighbours together and push random rows apart, with the forces of UMAP.

    It never sees the labels. scikit-learn's t-SNE would take many seconds.
    """
    rng, n = np.random.default_rng(0), len(start)
    tails, heads = np.repeat(np.arange(n), neighbours.shape[1]), neighbours.ravel()
    degrees = np.bincount(np.r_[tails, heads])
    # Complex numbers, so that one lookup fetches both coordinates.
    z = (start @ [1, 1j] * 4 / start[:, 0].std()).astype(np.complex64)
    for rate in np.linspace(1.5, 0.1, _STEPS):
        gaps = z[heads] - z[tails]
        pulls = gaps / (1 + 0.1 * np.abs(gaps) ** 2)
        moves = np.zeros_like(z)
        np.add.at(moves, tails, pulls)
        np.subtract.at(moves, heads, pulls)
        gaps = z - z[rng.integers(n, size=(2 * _LINKS, n))]
        squares = np.abs(gaps) ** 2
        pushes = np.sum(8 * gaps / ((0.3 + squares) * (1 + 0.1 * squares)), axis=0)
        z += rate * (moves + pushes) / degrees
    return np.c_[z.real, z.imag].astype(float)
