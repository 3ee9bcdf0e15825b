"""The internal indices by name, and scoring one partition of raw data."""

from collections.abc import Mapping
from functools import cached_property
from types import MappingProxyType

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import pairwise_distances_argmin
from sklearn.utils import check_array

from automlclust._typing import Floats
from automlclust.indices import _centroid, _dbcv, _pairwise
from automlclust.indices._base import Index, encode_labels

INDICES: Mapping[str, Index] = MappingProxyType(
    {
        "calinski_harabasz": Index(_centroid.calinski_harabasz),
        "davies_bouldin": Index(_centroid.davies_bouldin, higher_is_better=False),
        "silhouette": Index(_pairwise.silhouette),
        "dbcv": Index(_dbcv.dbcv),
        "dunn": Index(_pairwise.dunn),
        "coggins_jain": Index(_centroid.coggins_jain),
        "cop": Index(_pairwise.cop, higher_is_better=False),
        "adjusted_calinski_harabasz": Index(_centroid.adjusted_calinski_harabasz),
    }
)

_MAX_PAIRWISE_ROWS = 10_000


class EuclideanGeometry:
    """A `Geometry` that computes its Euclidean distances on first use."""

    def __init__(self, X: Floats) -> None:
        self.X = X

    @cached_property
    def distances(self) -> Floats:
        if len(self.X) > _MAX_PAIRWISE_ROWS:
            raise ValueError(
                f"This index needs all pairwise distances and takes at most "
                f"{_MAX_PAIRWISE_ROWS:,} rows, got {len(self.X):,}. Score a sample of the rows."
            )
        return squareform(pdist(self.X).astype(np.float32))


def validity_index(name: str, X: ArrayLike, labels: ArrayLike) -> float:
    """Compute an internal validity index of one partition, with Euclidean distances.

    Parameters
    ----------
    name : str
        "calinski_harabasz", "davies_bouldin", "silhouette", "dbcv", "dunn", "coggins_jain", "cop"
        or "adjusted_calinski_harabasz".
    X : array-like of shape (n_samples, n_features)
        Finite numbers. Silhouette, DBCV, Dunn and COP take at most 10,000 rows.
    labels : array-like of shape (n_samples,)
        Any values. A row labelled -1 is scored in the cluster of its nearest labelled row,
        so leaving hard rows out cannot beat the best way of assigning them.

    Returns
    -------
    float
        Lower is better for Davies-Bouldin and COP, higher for the others. NaN if there are
        fewer than two clusters, or as many as rows.

    Examples
    --------
    >>> round(validity_index("dunn", [[0], [1], [5], [6]], ["a", "a", "b", "b"]), 2)
    4.0
    """
    if name not in INDICES:
        raise ValueError(f"Unknown index {name!r}. Choose from {', '.join(INDICES)}.")
    points = check_array(X, dtype=np.float64, input_name="X")
    codes, values = encode_labels(labels)
    if len(codes) != len(points):
        raise ValueError(f"X has {len(points)} rows but there are {len(codes)} labels.")
    # No index depends on origin or unit, and in this range float32 distances are safe.
    points = points - points[0]
    points /= np.abs(points).max() or 1

    is_noise = values.isin([-1])[codes]
    if is_noise.all():
        return np.nan
    if is_noise.any():
        nearest = pairwise_distances_argmin(points[is_noise], points[~is_noise])
        codes[is_noise] = codes[~is_noise][nearest]
        codes, _ = encode_labels(codes)
    return INDICES[name].value(EuclideanGeometry(points), codes)
