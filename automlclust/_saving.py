"""Save a fitted estimator, and load it again."""

import os
from collections.abc import Mapping
from typing import Any

import automlclust
from automlclust._fitted import FittedBase

# The public estimators that a file may name.
_ESTIMATORS = ("AutoClusterer",)
_INPUT_ATTRIBUTES = ("n_features_in_", "feature_names_in_")


class SavingMixin(FittedBase):
    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the fitted model to one file, for `automlclust.load`.

        The file holds arrays and JSON only, and appears whole or not at all. It contains a sample
        of the training rows, so treat it like the data. A parameter that is a function or an
        object is not saved: the loaded model predicts and describes, but needs it again to refit.
        """
        save_model(self, path, {})


def load(path: str | os.PathLike[str]) -> Any:
    """Read a model that `save` wrote. No code from the file is run.

    Parameters
    ----------
    path : str or path

    Returns
    -------
    AutoClusterer
        Fitted, with the same `predict` and `describe()` as the saved one.

    Raises
    ------
    ValueError
        If the file is not a saved model, is damaged, or has a newer format.
    """
    return load_model(path)[0]


def save_model(
    estimator: FittedBase, path: str | os.PathLike[str], readings: Mapping[str, Any]
) -> None:
    """Save the estimator with `readings`, which say how the command read the input file."""
    from automlclust.storage import write_archive

    clustering = estimator._fitted()
    # A user's subclass is saved as the estimator that it extends.
    name = next(cls.__name__ for cls in type(estimator).__mro__ if cls.__name__ in _ESTIMATORS)
    parameters = getattr(automlclust, name)().get_params(deep=False)
    tree = {
        "estimator": name,
        "parameters": {key: getattr(estimator, key) for key in parameters},
        "inputs": {key: getattr(estimator, key, None) for key in _INPUT_ATTRIBUTES},
        "clustering": clustering,
        "readings": readings,
    }
    write_archive(tree, path)


def load_model(path: str | os.PathLike[str]) -> tuple[Any, dict[str, Any]]:
    """Return the estimator and the readings that were saved with it."""
    from automlclust.storage import read_archive

    return read_archive(path, _rebuild)


def _rebuild(tree: Mapping[str, Any]) -> tuple[Any, dict[str, Any]]:
    if tree["estimator"] not in _ESTIMATORS:
        raise ValueError(f"unknown estimator {tree['estimator']!r}")
    estimator = getattr(automlclust, tree["estimator"])(**tree["parameters"])
    for key in _INPUT_ATTRIBUTES:
        if tree["inputs"][key] is not None:
            setattr(estimator, key, tree["inputs"][key])
    estimator._set_fitted(tree["clustering"])
    return estimator, tree["readings"]
