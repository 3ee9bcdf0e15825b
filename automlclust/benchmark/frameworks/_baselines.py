"""What people do without AutoML."""

from typing import Any, Self

from hdbscan import HDBSCAN
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.cluster import KMeans
from sklearn.impute import SimpleImputer
from sklearn.metrics import silhouette_score
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from automlclust import _genieclust
from automlclust._typing import Floats, Ints
from automlclust.benchmark.harness import GivenK

_MOST_CLUSTERS = 20
_SILHOUETTE_ROWS = 10_000
_FULL_COVARIANCE_COLUMNS = 30


class _Loop(ClusterMixin, BaseEstimator):
    """Keeps the best of k = 2 to 20."""

    def __init__(self, random_state: int = 0) -> None:
        self.random_state = random_state

    def fit(self, X: Floats, y: Any = None) -> Self:
        attempts = (self._attempt(X, k) for k in range(2, min(_MOST_CLUSTERS + 1, len(X))))
        self.labels_ = max(attempts, key=lambda attempt: attempt[0])[1]
        return self

    def _attempt(self, X: Floats, k: int) -> tuple[float, Ints]:
        raise NotImplementedError


class KMeansLoop(_Loop):
    def _attempt(self, X: Floats, k: int) -> tuple[float, Ints]:
        labels = KMeans(k, random_state=self.random_state).fit_predict(X)
        return silhouette_score(X, labels, sample_size=_SILHOUETTE_ROWS, random_state=0), labels


class MixtureLoop(_Loop):
    def _attempt(self, X: Floats, k: int) -> tuple[float, Ints]:
        covariance = "full" if X.shape[1] <= _FULL_COVARIANCE_COLUMNS else "diag"
        mixture = GaussianMixture(k, covariance_type=covariance, random_state=self.random_state)
        labels = mixture.fit_predict(X)
        return -mixture.bic(X), labels


def baselines() -> dict[str, Any]:
    """Return four plain methods by name, ready for `run_benchmark`.

    They are k-means with silhouette and Gaussian mixtures with BIC, both over k = 2 to 20, and
    default HDBSCAN, all on standardized data; and Genie, unscaled, with k given.
    """
    genie = Pipeline([("fill", SimpleImputer(strategy="median")), ("genie", _genieclust.genie())])
    return {
        "k-means with silhouette": _standardized(KMeansLoop()),
        "Mixtures with BIC": _standardized(MixtureLoop()),
        "HDBSCAN": _standardized(HDBSCAN(core_dist_n_jobs=1)),
        "Genie, k given": GivenK(genie, "genie__n_clusters"),
    }


def _standardized(clusterer: Any) -> Pipeline:
    return make_pipeline(SimpleImputer(strategy="median"), StandardScaler(), clusterer)
