"""Any scikit-learn clusterer as an algorithm."""

from functools import partial
from typing import Any

from sklearn.base import clone

from automlclust._typing import Ints
from automlclust.algorithms._base import Algorithm, Limits, Range
from automlclust.geometry import Points


def from_estimator(estimator: Any) -> Algorithm:
    return Algorithm(
        type(estimator).__name__, partial(_run, estimator), partial(_ranges, estimator)
    )


def _ranges(estimator: Any, limits: Limits) -> dict[str, Range]:
    parameters = estimator.get_params()
    name = "n_clusters" if "n_clusters" in parameters else "n_components"
    return {} if parameters.get(name) is None else {name: limits.cluster_range}


def _run(estimator: Any, points: Points, limits: Limits, seed: int, /, **chosen: Any) -> list[Ints]:
    if estimator.get_params().get("random_state", 0) is None:
        chosen = {"random_state": seed, **chosen}
    # Its lengths, such as eps, are in the units that the user knows the view by.
    return [clone(estimator).set_params(**chosen).fit_predict(points.in_natural_units())]
