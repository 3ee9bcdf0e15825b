"""The paper's two feature sets, for all candidate partitions of a data set."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from automlclust._typing import Floats, Ints
from automlclust.indices import INDICES
from automlclust.training.paper._dataset import DESCRIPTOR_NAMES, Dataset
from automlclust.training.paper._partition import (
    GRAPH_NAMES,
    PARTITION_NAMES,
    SIZE_NAMES,
    SPREAD_NAMES,
    partition_features,
)

_INDEX_FEATURES = {
    "ivm_silhouette": "silhouette",
    "ivm_calinski_harabasz": "calinski_harabasz",
    "ivm_davies_bouldin_neg": "davies_bouldin",
}
_ALGORITHMS = ("kmeans", "gmm", "spectral", "dbscan", "hdbscan", "agglomerative")
# The paper names the first and the last; the others are the rest of its numeric grid.
_HYPERPARAMETERS = ("n_clusters", "n_components", "eps", "min_samples", "min_cluster_size")
_RENAMED = {"gmm:n_clusters": "gmm:n_components", "dbscan:relative_eps": "dbscan:eps"}

PAPER_FEATURE_GROUPS: Mapping[str, tuple[str, ...]] = {
    "sizes": SIZE_NAMES,
    "spread": SPREAD_NAMES,
    "graph": GRAPH_NAMES,
    "dataset": DESCRIPTOR_NAMES,
    "indices": tuple(_INDEX_FEATURES),
    "algorithm": (
        *(f"algo_{name}" for name in _ALGORITHMS),
        *(f"hp_{name}" for name in _HYPERPARAMETERS),
    ),
}
PAPER_FEATURE_NAMES: Mapping[int, tuple[str, ...]] = {
    28: PARTITION_NAMES,
    56: sum(PAPER_FEATURE_GROUPS.values(), ()),
}


def paper_features(
    X: ArrayLike,
    labelings: Sequence[ArrayLike] | Ints,
    configs: Sequence[Mapping[str, Any]] | None = None,
    feature_set: int = 28,
    *,
    neighbours: Ints | None = None,
) -> Floats:
    """Describe candidate partitions of one data set by the MetaIVM paper's features.

    Parameters
    ----------
    X : array-like of shape (n_samples, n_features)
        Finite numbers. Constant columns are dropped and the others standardized.
    labelings : array-like of shape (n_candidates, n_samples)
        Integer labels; negative ones are noise.
    configs : sequence of mappings, optional
        What made each candidate, such as ``{"algorithm": "kmeans", "kmeans:n_clusters": 5}``.
        Only the 56 set reads it.
    feature_set : {28, 56}
        The paper's default set, or that followed by data set descriptors, three indices and the
        configuration. The indices count noise as one more cluster.
    neighbours : ndarray of shape (n_samples, n_neighbours), optional
        Each row's nearest rows, with or without itself. By default, 15 in standardized `X`.

    Returns
    -------
    ndarray of shape (n_candidates, feature_set)
        Columns as in ``PAPER_FEATURE_NAMES[feature_set]``, NaN where undefined. Pairwise
        distances and the indices come from a fixed sample of at most 2,000 rows.
    """
    if feature_set not in PAPER_FEATURE_NAMES:
        raise ValueError(f"feature_set must be 28 or 56, got {feature_set!r}.")
    if configs is not None and len(configs) != len(labelings):
        raise ValueError(f"Got {len(labelings)} labelings but {len(configs)} configs.")
    data = Dataset(X, neighbours)
    descriptors = data.descriptors() if feature_set == 56 else []
    features = np.empty((len(labelings), feature_set))
    for candidate, labeling in enumerate(labelings):
        labels = np.asarray(labeling)
        if labels.shape != (len(data.X),) or labels.dtype.kind not in "iu":
            raise ValueError(
                f"Labeling {candidate} must hold {len(data.X)} integers, "
                f"got {labels.dtype} of shape {labels.shape}."
            )
        labels = np.maximum(labels.astype(np.intp), -1)
        row = partition_features(data, labels)
        if feature_set == 56:
            config = {} if configs is None else configs[candidate]
            row += [*descriptors, *_index_features(data, labels), *_config_features(config)]
        features[candidate] = row
    return features


def _index_features(data: Dataset, labels: Ints) -> list[float]:
    _, sampled = np.unique(labels[data.sample_rows], return_inverse=True)
    return [INDICES[name].score(data.sample, sampled) for name in _INDEX_FEATURES.values()]


def _config_features(config: Mapping[str, Any]) -> list[float]:
    algorithm = config.get("algorithm")
    config = {_RENAMED.get(key, key): value for key, value in config.items()}
    return [float(algorithm == name) for name in _ALGORITHMS] + [
        config.get(f"{algorithm}:{name}", np.nan) for name in _HYPERPARAMETERS
    ]
