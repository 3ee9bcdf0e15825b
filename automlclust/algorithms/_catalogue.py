"""Find an algorithm by name, narrow it, or make one from a scikit-learn clusterer."""

from dataclasses import replace
from typing import Any

from automlclust.algorithms._affinity_propagation import AFFINITY_PROPAGATION
from automlclust.algorithms._agglomerative import AGGLOMERATIVE
from automlclust.algorithms._base import Algorithm, Limits, Range
from automlclust.algorithms._birch import BIRCH
from automlclust.algorithms._dbscan import DBSCAN
from automlclust.algorithms._density_peaks import DENSITY_PEAKS
from automlclust.algorithms._diffusion import DIFFUSION
from automlclust.algorithms._genie import GENIE
from automlclust.algorithms._gmm import GMM
from automlclust.algorithms._graph_linkage import GRAPH_LINKAGE
from automlclust.algorithms._hdbscan import HDBSCAN
from automlclust.algorithms._kmeans import KMEANS, MINIBATCH_KMEANS
from automlclust.algorithms._kmedoids import KMEDOIDS
from automlclust.algorithms._leiden import LEIDEN
from automlclust.algorithms._mean_shift import MEAN_SHIFT
from automlclust.algorithms._optics import OPTICS
from automlclust.algorithms._sklearn import from_estimator
from automlclust.algorithms._spectral import SPECTRAL

DEFAULT_ALGORITHMS = (
    AGGLOMERATIVE,
    DENSITY_PEAKS,
    DIFFUSION,
    GENIE,
    GMM,
    GRAPH_LINKAGE,
    HDBSCAN,
    KMEANS,
    LEIDEN,
)
_ON_REQUEST = (
    AFFINITY_PROPAGATION,
    BIRCH,
    DBSCAN,
    KMEDOIDS,
    MEAN_SHIFT,
    MINIBATCH_KMEANS,
    OPTICS,
    SPECTRAL,
)
ALGORITHMS = {spec.name: spec for spec in DEFAULT_ALGORITHMS + _ON_REQUEST}


def algorithm(source: Any, /, **ranges: Range) -> Algorithm:
    """Describe an algorithm for ``AutoClusterer(algorithms=[...])``.

    Parameters
    ----------
    source : str, Algorithm or scikit-learn clusterer
        A clusterer's `n_clusters` or `n_components` is searched unless `ranges` fixes it.
    **ranges
        For a hyperparameter, a tuple ``(low, high)``, a list of choices, or one fixed value.

    Examples
    --------
    >>> algorithm("genie", gini_threshold=(0.1, 0.5), min_samples=1)
    Algorithm(name='genie', narrowed={'gini_threshold': (0.1, 0.5), 'min_samples': 1})
    """
    if hasattr(source, "fit_predict") and not isinstance(source, type):
        spec, known = from_estimator(source), source.get_params()
    else:
        found = ALGORITHMS.get(source) if isinstance(source, str) else source
        if not isinstance(found, Algorithm):
            raise ValueError(
                f"Unknown algorithm {source!r}. Give a clusterer object, an Algorithm, or one "
                f"of {', '.join(sorted(ALGORITHMS))}."
            )
        spec, known = found, found.space(Limits(n_rows=1000, min_clusters=1, max_clusters=100))
    if unknown := sorted(set(ranges) - set(known)):
        raise ValueError(
            f"{spec.name} has no hyperparameter {unknown[0]!r}. It has {', '.join(known)}."
        )
    return replace(spec, narrowed={**spec.narrowed, **ranges})
