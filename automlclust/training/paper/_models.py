"""The paper's three regressors, tuned as in its appendix H on held-out data sets."""

from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from functools import partial
from itertools import product
from typing import NamedTuple, Protocol

import numpy as np
from sklearn.impute import SimpleImputer
from sklearn.linear_model import Ridge
from sklearn.metrics import mean_squared_error
from sklearn.neural_network import MLPRegressor
from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from automlclust._typing import Floats, Ints

_MAX_ROUNDS = 500
_PATIENCE = 20
# Depths and learning rates.
_TREE_GRID = tuple(product((3, 5, 7), (0.01, 0.05, 0.1)))
_QUICK_TREE_GRID = ((5, 0.1),)


class Regressor(Protocol):
    """A fitted model."""

    def predict(self, features: Floats, /) -> Floats:
        """Estimate the AMI of each row of `paper_features`."""


class _Examples(NamedTuple):
    features: Floats
    ami: Floats

    def error(self, model: Regressor) -> float:
        return mean_squared_error(self.ami, model.predict(self.features))


def _fit_ridge(train: _Examples, validation: _Examples, both: _Examples, seed: int) -> Regressor:
    models = [make_pipeline(_scaler(), Ridge(alpha)) for alpha in (0.01, 0.1, 1, 10, 100)]
    return min((model.fit(*train) for model in models), key=validation.error).fit(*both)


def _fit_mlp(train: _Examples, validation: _Examples, both: _Examples, seed: int) -> Regressor:
    # scikit-learn's own early stopping holds out rows, which leaks data sets into validation.
    scaler = _scaler()
    scaled = scaler.fit_transform(train.features)
    # Given a plain seed, partial_fit would shuffle every epoch alike.
    network = MLPRegressor(hidden_layer_sizes=(256, 128), random_state=np.random.RandomState(seed))
    model = make_pipeline(scaler, network)
    best, least_error, best_epoch = model, np.inf, 0
    for epoch in range(_MAX_ROUNDS):
        network.partial_fit(scaled, train.ami)
        error = validation.error(model)
        if error < least_error:
            best, least_error, best_epoch = deepcopy(model), error, epoch
        elif epoch - best_epoch >= _PATIENCE:
            break
    return best


def _fit_xgboost(
    train: _Examples,
    validation: _Examples,
    both: _Examples,
    seed: int,
    grid: Sequence[tuple[int, float]] = _TREE_GRID,
) -> Regressor:
    from xgboost import XGBRegressor

    models = (
        XGBRegressor(
            max_depth=depth,
            learning_rate=rate,
            n_estimators=_MAX_ROUNDS,
            early_stopping_rounds=_PATIENCE,
            random_state=seed,
        ).fit(*train, eval_set=[validation], verbose=False)
        for depth, rate in grid
    )
    best = min(models, key=lambda model: model.best_score)
    refit = {"n_estimators": best.best_iteration + 1, "early_stopping_rounds": None}
    return XGBRegressor(**best.get_params() | refit).fit(*both)


def _scaler() -> Pipeline:
    zeros = SimpleImputer(strategy="constant", fill_value=0, keep_empty_features=True)
    return make_pipeline(zeros, StandardScaler())


_FITTERS: Mapping[str, Callable[[_Examples, _Examples, _Examples, int], Regressor]] = {
    "ridge": _fit_ridge,
    "mlp": _fit_mlp,
    "xgboost": _fit_xgboost,
}
PAPER_MODELS = tuple(_FITTERS)


def fit_paper_model(
    name: str,
    features: Sequence[Floats],
    ami: Sequence[Floats],
    seed: int = 0,
    *,
    tune: bool = True,
) -> Regressor:
    """Tune and fit one of the MetaIVM paper's models.

    A quarter of the data sets is held out for tuning, so the training and validation parts of
    `split_datasets` together give the paper's proportions. Ridge and XGBoost are then refitted on
    all of them; the MLP keeps the weights of its best epoch.

    Parameters
    ----------
    name : {"ridge", "mlp", "xgboost"}
        The model.
    features : sequence of ndarrays of shape (n_candidates, n_features)
        `paper_features` of each data set. NaN is allowed.
    ami : sequence of ndarrays of shape (n_candidates,)
        The candidates' agreement with each data set's true labels.
    seed : int
        Seeds the split and the model.
    tune : bool
        If False, XGBoost tries only depth 5 at learning rate 0.1.

    Returns
    -------
    object
        Its ``predict(features)`` estimates AMI.
    """
    if name not in _FITTERS:
        raise ValueError(f"Unknown model {name!r}. Choose from {', '.join(_FITTERS)}.")
    if len(features) < 2:
        raise ValueError(f"Tuning needs at least 2 data sets, got {len(features)}.")
    if list(map(len, features)) != list(map(len, ami)):
        raise ValueError("features and ami must have the same data sets and candidates.")

    def examples(datasets: Ints) -> _Examples:
        return _Examples(
            np.concatenate([features[i] for i in datasets]),
            np.concatenate([ami[i] for i in datasets]),
        )

    order = np.random.default_rng(seed).permutation(len(features))
    validation, train = np.split(order, [max(1, len(order) // 4)])
    fit = _FITTERS[name]
    if fit is _fit_xgboost and not tune:
        fit = partial(_fit_xgboost, grid=_QUICK_TREE_GRID)
    return fit(examples(train), examples(validation), examples(order), seed)


def split_datasets(n_datasets: int, seed: int = 0) -> tuple[Ints, Ints, Ints]:
    """Split data sets 60/20/20, so that no data set's partitions fall on two sides.

    Parameters
    ----------
    n_datasets : int
        At least 4.
    seed : int
        The paper averages over seeds 0 to 4.

    Returns
    -------
    train, validation, test : ndarray of int
        Positions of data sets.
    """
    if n_datasets < 4:
        raise ValueError(f"A 60/20/20 split needs at least 4 data sets, got {n_datasets}.")
    order = np.random.default_rng(seed).permutation(n_datasets)
    train, validation, test = np.split(order, [round(0.6 * n_datasets), round(0.8 * n_datasets)])
    return train, validation, test
