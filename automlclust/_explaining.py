"""The methods that explain a fitted clustering."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from automlclust._fitted import FittedBase

if TYPE_CHECKING:
    from automlclust.explain import Description


class ExplainingMixin(FittedBase):
    """None of these needs the training data, so they work on a loaded model too."""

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
