"""The fitted state that AutoClusterer and its mixins share."""

from typing import Any

from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted, validate_data

from automlclust.inputs import as_rows
from automlclust.result import Clustering, readable_config


class FittedBase(BaseEstimator):
    """Everything fitted is in `clustering_`; the other attributes are read off it."""

    metric: str

    def _set_fitted(self, clustering: Clustering) -> None:
        self.clustering_ = clustering
        self.labels_ = clustering.labels
        self.n_clusters_ = clustering.answer.n_clusters
        self.best_config_ = readable_config(clustering.answer.config)
        self.best_score_ = clustering.answer.score
        self.cvi_ = clustering.findings.cvi
        self.left_out_ = dict(clustering.findings.encoder.left_out)

    def _fitted(self) -> Clustering:
        check_is_fitted(self, "clustering_")
        return self.clustering_

    def _checked_rows(self, X: Any) -> Any:
        self._fitted()
        rows = as_rows(X, self.metric)
        validate_data(self, X, skip_check_array=True, reset=False)
        return rows
