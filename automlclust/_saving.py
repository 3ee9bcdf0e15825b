"""Save a fitted estimator."""

import os
from collections.abc import Mapping
from typing import Any

from automlclust._fitted import FittedBase

INPUT_ATTRIBUTES = ("n_features_in_", "feature_names_in_")


class SavingMixin(FittedBase):
    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fitted model to one file, for `automlclust.load`.

        The file holds arrays and JSON only, and appears whole or not at all. It contains a sample
        of the training rows, so treat it like the data. A parameter that is a function or an
        object is not saved: the loaded model predicts and describes, but needs it again to refit.
        """
        save_model(self, path, {})


def save_model(
    estimator: FittedBase, path: str | os.PathLike[str], readings: Mapping[str, Any]
) -> None:
    """Save the estimator with `readings`, which say how the command read the input file."""
    from automlclust.storage import write_archive

    clustering = estimator._fitted()
    tree = {
        "estimator": "AutoClusterer",
        "parameters": estimator.get_params(deep=False),
        "inputs": {key: getattr(estimator, key, None) for key in INPUT_ATTRIBUTES},
        "clustering": clustering,
        "readings": readings,
    }
    write_archive(tree, path)
