"""The fitted state that AutoClusterer and its mixins share."""

from typing import Any

from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from automlclust._dask import apply_lazily, is_dask
from automlclust.assign import Assigner
from automlclust.result import Clustering, readable_config


class FittedBase(BaseEstimator):
    """Everything fitted is in `clustering_`; the other attributes are read off it."""

    metric: str

    def _set_fitted(self, clustering: Clustering, X: Any = None) -> None:
        self.clustering_ = clustering
        self.labels_: Any = (
            apply_lazily(clustering, Assigner.labels, X, self.metric)
            if is_dask(X)
            else clustering.labels
        )
        self.n_clusters_ = clustering.answer.n_clusters
        self.best_config_ = readable_config(clustering.answer.config)
        self.best_score_ = clustering.answer.score
        self.cvi_ = clustering.findings.cvi
        self.left_out_ = dict(clustering.findings.encoder.left_out)

    def _fitted(self) -> Clustering:
        check_is_fitted(self, "clustering_")
        return self.clustering_

    def __getstate__(self) -> dict[str, Any]:
        state = super().__getstate__()
        # Lazy labels would take the training data along, or futures that die with their cluster.
        if is_dask(state.get("labels_")):
            return state | {"labels_": self.clustering_.labels}
        return state
