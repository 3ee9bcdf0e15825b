"""Load a saved estimator."""

import os
from collections.abc import Mapping
from typing import Any

from automlclust._estimator import AutoClusterer
from automlclust._saving import INPUT_ATTRIBUTES
from automlclust.storage import read_archive


def load(path: str | os.PathLike[str]) -> AutoClusterer:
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


def load_model(path: str | os.PathLike[str]) -> tuple[AutoClusterer, dict[str, Any]]:
    """Return the estimator and the readings that were saved with it."""
    return read_archive(path, _rebuild)


def _rebuild(tree: Mapping[str, Any]) -> tuple[AutoClusterer, dict[str, Any]]:
    if tree["estimator"] != "AutoClusterer":
        raise ValueError(f"unknown estimator {tree['estimator']!r}")
    estimator = AutoClusterer()
    # A user's subclass comes back as the estimator that it extends.
    known = estimator.get_params(deep=False)
    estimator.set_params(
        **{key: value for key, value in tree["parameters"].items() if key in known}
    )
    for key in INPUT_ATTRIBUTES:
        if tree["inputs"][key] is not None:
            setattr(estimator, key, tree["inputs"][key])
    estimator._set_fitted(tree["clustering"])
    return estimator, tree["readings"]
