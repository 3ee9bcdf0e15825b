"""Principal axes."""

import numpy as np
from sklearn.utils.extmath import randomized_svd

from automlclust._typing import Floats
from automlclust.geometry._points import Points

MAX_AXES = 100
_EXACT_SIZE = 400


def principal_axes(centred: Floats) -> tuple[Floats, Floats]:
    """Return up to `MAX_AXES` leading axes as columns, and the standard deviation along each."""
    n, d = centred.shape
    if min(n, d) > _EXACT_SIZE:
        _, singular, axes = randomized_svd(
            centred.astype(np.float32), MAX_AXES, n_iter=2, random_state=0
        )
        return axes.T.astype(float), singular.astype(float) / np.sqrt(n)
    values, vectors = np.linalg.eigh(centred.T @ centred if d <= n else centred @ centred.T)
    rank = int(np.clip(np.sum(values > values[-1] * 1e-12), 1, MAX_AXES))
    singular = np.sqrt(np.maximum(values[::-1][:rank], 1e-30))
    vectors = vectors[:, ::-1][:, :rank]
    return (vectors if d <= n else centred.T @ vectors / singular), singular / np.sqrt(n)


def principal_coordinates(points: Points) -> tuple[Floats, Floats]:
    """Return the rows along their principal axes, and those axes."""
    axes, _ = principal_axes(points.X - points.X.mean(axis=0))
    return points.X @ axes, axes
