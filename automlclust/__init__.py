"""Automatic clustering: finds the algorithm, the scaling and the number of clusters."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from automlclust._estimator import AutoClusterer
    from automlclust._loading import load
    from automlclust.algorithms import Algorithm, algorithm
    from automlclust.graphs import GraphClusterer
    from automlclust.metaivm import MetaIVM

__all__ = ["Algorithm", "AutoClusterer", "GraphClusterer", "MetaIVM", "algorithm", "load"]

# Importing on first use lets the command line answer --help without loading scikit-learn.
_HOMES = {
    "Algorithm": "algorithms",
    "AutoClusterer": "_estimator",
    "GraphClusterer": "graphs",
    "MetaIVM": "metaivm",
    "algorithm": "algorithms",
    "load": "_loading",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'automlclust' has no attribute {name!r}")
    return getattr(import_module(f"automlclust.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
