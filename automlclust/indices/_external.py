"""Measures of agreement between two partitions of the same rows."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType

from numpy.typing import ArrayLike
from sklearn import metrics

from automlclust import _genieclust
from automlclust._typing import Ints
from automlclust.indices._base import encode_labels


@dataclass(frozen=True)
class _Measure:
    """Lets a library's measure take any label values."""

    formula: Callable[[Ints, Ints], float]

    def __call__(self, reference: ArrayLike, labels: ArrayLike) -> float:
        expected, found = encode_labels(reference)[0], encode_labels(labels)[0]
        if len(expected) != len(found):
            raise ValueError(f"Got {len(expected)} reference labels but {len(found)} labels.")
        return float(self.formula(expected, found))


EXTERNAL_MEASURES: Mapping[str, Callable[[ArrayLike, ArrayLike], float]] = MappingProxyType(
    {
        "ari": _Measure(metrics.adjusted_rand_score),
        "fowlkes_mallows": _Measure(metrics.fowlkes_mallows_score),
        "ami": _Measure(metrics.adjusted_mutual_info_score),
        "nmi": _Measure(metrics.normalized_mutual_info_score),
        "normalized_accuracy": _Measure(_genieclust.normalized_accuracy),
        "pair_sets_index": _Measure(_genieclust.pair_sets_index),
    }
)


def compare(reference: ArrayLike, labels: ArrayLike) -> dict[str, float]:
    """Measure how well a partition agrees with a reference, by ARI, AMI and four more.

    Parameters
    ----------
    reference, labels : array-like of shape (n_samples,)
        Any values, and any two numbers of clusters. Here -1 is a cluster like any other.

    Returns
    -------
    dict of str to float
        Higher is better, and 1 is full agreement.
    """
    return {name: measure(reference, labels) for name, measure in EXTERNAL_MEASURES.items()}
