"""Four AutoML frameworks, re-implemented from their published descriptions.

None of this is their authors' code. Each one only decides how to set up an `AutoClusterer`.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any, Self

import numpy as np
from ConfigSpace import ConfigurationSpace
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.ensemble import RandomForestClassifier

from automlclust import AutoClusterer
from automlclust._typing import Floats, Ints
from automlclust.benchmark.frameworks._algorithms import ALGORITHMS, K_CENTER, with_uniform_k
from automlclust.benchmark.frameworks._knowledge import experiences, most_similar
from automlclust.benchmark.frameworks._meta_features import meta_features
from automlclust.geometry import Points
from automlclust.indices import INDICES
from automlclust.optimizers import Bayes, Request
from automlclust.search import nearest_config

_ML2DAC_MOST_CLUSTERS = 200
_AUTOCLUSTER_NEIGHBOURS = 5
_AUTOCLUSTER_ALGORITHMS = 3


class _Framework(ClusterMixin, BaseEstimator):
    budget: int
    random_state: int

    def fit(self, X: Floats, y: Any = None) -> Self:
        """Search, and keep the fitted `AutoClusterer` as `search_`."""
        usual = {"n_clusters": (2, max(2, len(X) // 10)), "preprocess": "standard"}
        settings = usual | self._settings(X)
        search = AutoClusterer(self.budget, random_state=self.random_state, verbose=False)
        self.search_ = search.set_params(**settings).fit(X)
        self.labels_ = self.search_.labels_
        return self

    def _settings(self, X: Floats) -> dict[str, Any]:
        raise NotImplementedError


class AutoML4Clust(_Framework):
    """Our re-implementation of AutoML4Clust (Tschechlov, Fritz and Schwarz, 2021).

    It searches four k-center algorithms and k, on unscaled data.

    Parameters
    ----------
    budget : int, default=60
    optimizer : {"random", "bayes", "hyperband", "bohb"}, default="hyperband"
    cvi : {"calinski_harabasz", "davies_bouldin", "silhouette"}, default="calinski_harabasz"
    log_k : bool, default=False
        Draw k on a log scale, which is faster and finds small counts sooner. The original does not.
    random_state : int, default=0
    """

    def __init__(
        self,
        budget: int = 60,
        optimizer: str = "hyperband",
        cvi: Any = "calinski_harabasz",
        log_k: bool = False,
        random_state: int = 0,
    ) -> None:
        self.budget = budget
        self.optimizer = optimizer
        self.cvi = cvi
        self.log_k = log_k
        self.random_state = random_state

    def _settings(self, X: Floats) -> dict[str, Any]:
        search = {"optimizer": self.optimizer, "cvi": self.cvi}
        algorithms = [spec if self.log_k else with_uniform_k(spec) for spec in K_CENTER]
        return {"algorithms": algorithms, "preprocess": "none", **search}


class ML2DAC(_Framework):
    """Our re-implementation of ML2DAC (Treder-Tschechlov, Fritz, Schwarz and Mitschang, 2023).

    A forest predicts the index from meta-features. Bayesian optimization starts from the ten best
    configurations of the most similar known data set, and keeps to their algorithms.

    Parameters
    ----------
    budget : int, default=100
    random_state : int, default=0
    """

    def __init__(self, budget: int = 100, random_state: int = 0) -> None:
        self.budget = budget
        self.random_state = random_state

    def _settings(self, X: Floats) -> dict[str, Any]:
        features, known = meta_features(X), experiences()
        forest = RandomForestClassifier(random_state=self.random_state)
        forest.fit([e.features for e in known], [next(iter(e.indices)) for e in known])
        configs = most_similar(features)[0].configs
        return {
            "algorithms": [ALGORITHMS[name] for name in sorted({c["algorithm"] for c in configs})],
            "cvi": str(forest.predict([features])[0]),
            "optimizer": _WarmBayes(configs),
            "n_clusters": (2, max(2, min(_ML2DAC_MOST_CLUSTERS, len(X) // 2))),
        }


class Autocluster(_Framework):
    """Our re-implementation of Autocluster (Liu, Li and Tian, 2021).

    Similar known data sets recommend three algorithms. These are searched on a grid, and
    Calinski-Harabasz, Davies-Bouldin and silhouette vote on the results.

    Parameters
    ----------
    budget : int, default=60
    random_state : int, default=0
    """

    def __init__(self, budget: int = 60, random_state: int = 0) -> None:
        self.budget = budget
        self.random_state = random_state

    def _settings(self, X: Floats) -> dict[str, Any]:
        similar = most_similar(meta_features(X))[:_AUTOCLUSTER_NEIGHBOURS]
        mentions = Counter(name for experience in similar for name in experience.algorithms)
        chosen = [ALGORITHMS[name] for name, _ in mentions.most_common(_AUTOCLUSTER_ALGORITHMS)]
        return {"algorithms": chosen, "optimizer": "grid", "cvi": "vote"}


class CSmartML(_Framework):
    """Our re-implementation of cSmartML (ElShawi, Lekunze and Sakr, 2021).

    The most similar known data set recommends one algorithm and the indices. Evolution then tunes
    the algorithm.

    Parameters
    ----------
    budget : int, default=60
    n_indices : int, default=3
        How many indices make up the objective.
    random_state : int, default=0
    """

    def __init__(self, budget: int = 60, n_indices: int = 3, random_state: int = 0) -> None:
        self.budget = budget
        self.n_indices = n_indices
        self.random_state = random_state

    def _settings(self, X: Floats) -> dict[str, Any]:
        nearest = most_similar(meta_features(X))[0]
        objective = IndexBlend(dict(list(nearest.indices.items())[: self.n_indices]))
        chosen = [ALGORITHMS[nearest.algorithms[0]]]
        return {"algorithms": chosen, "optimizer": "evolution", "cvi": objective}


class IndexBlend:
    """A `cvi` for one search: the sum of several indices, each divided by its usual spread."""

    def __init__(self, spreads: Mapping[str, float]) -> None:
        self._spreads = spreads
        self._points: Points | None = None

    def __call__(self, X: Floats, labels: Ints) -> float:
        # Every call gets the same rows, so their distances are computed once.
        self._points = points = self._points or Points(X - X.mean(axis=0))
        scores = [INDICES[name].score(points, labels) for name in self._spreads]
        return float(np.sum(np.arcsinh(scores) / list(self._spreads.values())))


class _WarmBayes(Bayes):
    def __init__(self, configs: Sequence[Mapping[str, Any]]) -> None:
        super().__init__()
        self._configs = configs

    def start(self, space: ConfigurationSpace, budget: int, seed: int) -> None:
        super().start(space, budget, seed)
        self._waiting = [Request(nearest_config(space, config)) for config in self._configs]

    def ask(self) -> Sequence[Request]:
        waiting, self._waiting = self._waiting, []
        return waiting or super().ask()
