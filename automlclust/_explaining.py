"""The methods that explain a fitted clustering."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from automlclust._fitted import FittedBase
from automlclust._parameters import as_list
from automlclust.metaivm import MetaIVM
from automlclust.search import is_count

if TYPE_CHECKING:
    from sklearn.pipeline import Pipeline

    from automlclust.explain import Description


class ExplainingMixin(FittedBase):
    """None of these needs the training data, so they work on a loaded model too."""

    algorithms: Any
    cvi: Any

    @property
    def confidence_(self) -> float | None:
        """MetaIVM's estimate, from 0 to 1, of how well the answer agrees with the true clusters.

        For the answer that there are no clusters, it is the chance of that. It is None under any
        other `cvi`, and when there was nothing to choose from.
        """
        clustering = self._fitted()
        if clustering.findings.confidence is None:
            return None
        return float(np.clip(clustering.answer.score, 0, 1))

    def describe(self, feature_names: Sequence[Any] | None = None) -> "Description":
        """Say what each cluster is: its size, what sets it apart, a short rule and typical rows.

        Parameters
        ----------
        feature_names : sequence, default=None
            A name for each column of an array or a sparse matrix, such as a vectorizer's
            ``get_feature_names_out()``.

        Returns
        -------
        Description
            It prints well in a terminal and a notebook, and has ``to_frame()``.
        """
        from automlclust.explain import describe

        clustering = self._fitted()
        names = None if feature_names is None else np.asarray(feature_names, object).tolist()
        if names is not None:
            if hasattr(self, "feature_names_in_") or self.metric == "levenshtein":
                raise ValueError("feature_names is only for columns that have no names.")
            if np.shape(names) != (self.n_features_in_,):
                raise ValueError(
                    f"feature_names must list {self.n_features_in_} names, one for each column."
                )
        return describe(clustering, self.metric, self.confidence_, names)

    def stability(self, n_resamples: int = 10, random_state: int = 0) -> pd.Series:
        """Measure how well a fresh search finds each cluster again in resampled data.

        Parameters
        ----------
        n_resamples : int, default=10
            Each costs a short search, in the winning view and for the same number of clusters.
        random_state : int, default=0
            The same integer gives the same result.

        Returns
        -------
        Series
            By cluster, the mean Jaccard similarity to its best match, from 0 to 1. It is NaN for
            a single cluster, and for one so small that no resample held any of it.
        """
        from automlclust.explain import stability

        clustering = self._fitted()
        if not is_count(n_resamples):
            raise ValueError(
                f"n_resamples must be a whole number of at least 1, not {n_resamples!r}."
            )
        metaivm = self.cvi if isinstance(self.cvi, MetaIVM) else MetaIVM()
        return stability(clustering, metaivm, n_resamples, random_state)

    def to_pipeline(self) -> "Pipeline":
        """Return the winning preprocessing and algorithm as an unfitted scikit-learn Pipeline.

        It holds scikit-learn's own classes only. Of the near equivalents, it takes the one that
        best reproduces the sample's labels; its ``fit_predict(X)`` need not equal `labels_`.

        Raises
        ------
        ValueError
            For inputs that scikit-learn cannot transform, such as dates, strings and distances.
        """
        from automlclust.explain import to_pipeline

        algorithms = [] if self.algorithms is None else as_list("algorithms", self.algorithms)
        by_name = hasattr(self, "feature_names_in_")
        return to_pipeline(self._fitted(), self.metric, by_name, algorithms)
