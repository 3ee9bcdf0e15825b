"""Describe a data set in a few numbers, so that similar ones can be found."""

import numpy as np
from scipy import stats
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import KMeans
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import scale

from automlclust._threads import quiet_single_thread
from automlclust._typing import Floats

_ROWS = 500
_LANDMARK_COUNTS = (2, 5, 15, 40)


def meta_features(X: Floats) -> Floats:
    """Return simple, statistical, PCA-based, distance-based and landmarking features."""
    rows = np.random.default_rng(0).permutation(len(X))[:_ROWS]
    with quiet_single_thread():
        Z = scale(SimpleImputer(keep_empty_features=True).fit_transform(np.asarray(X)[rows]))
        variances = np.linalg.svd(Z, compute_uv=False) ** 2
        shares, distances = variances.cumsum() / variances.sum(), pdist(Z)
        nearest = np.sort(squareform(distances), axis=1)[:, 1:2]
        unexplained = [
            KMeans(min(k, len(Z)), random_state=0).fit(Z).inertia_ / variances.sum()
            for k in _LANDMARK_COUNTS
        ]
        features = [
            *np.log(np.shape(X)),
            np.arcsinh(np.nanmean(np.abs(stats.skew(Z)))),
            np.arcsinh(np.nanmean(stats.kurtosis(Z))),
            shares[0],
            np.mean(shares < 0.95),
            *np.quantile(distances, [0.01, 0.1, 0.5, 0.9]) / distances.mean(),
            nearest.mean() / distances.mean(),
            *unexplained,
        ]
    return np.nan_to_num(features)
