"""The clustering algorithms, one file each."""

from automlclust.algorithms._base import Algorithm, Limits, Range
from automlclust.algorithms._catalogue import ALGORITHMS, DEFAULT_ALGORITHMS, algorithm

__all__ = ["ALGORITHMS", "DEFAULT_ALGORITHMS", "Algorithm", "Limits", "Range", "algorithm"]
