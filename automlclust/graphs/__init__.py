"""Community detection: the same search, on graphs."""

from automlclust.graphs._estimator import GraphClusterer

__all__ = ["GraphClusterer"]
