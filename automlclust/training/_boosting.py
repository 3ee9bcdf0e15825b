"""Fit boosted trees."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xgboost

from automlclust._typing import Floats
from automlclust.metaivm._features import Table
from automlclust.metaivm._model import Trees

_SETTINGS = {"eta": 0.06, "subsample": 0.7, "colsample_bynode": 0.3, "max_bin": 64, "lambda": 10}


def fit_trees(
    tables: Sequence[Table],
    targets: Sequence[Floats],
    weights: Sequence[Floats] | None = None,
    *,
    rounds: int,
    start: Trees | None = None,
    **settings: Any,
) -> Trees:
    """Fit to the rows of all tables. With `start`, add trees that correct it."""
    data = xgboost.QuantileDMatrix(
        np.concatenate([table.values for table in tables]),
        np.concatenate(targets),
        weight=None if weights is None else np.concatenate(weights),
        max_bin=_SETTINGS["max_bin"],
    )
    earlier = None if start is None else start.booster
    booster = xgboost.train(_SETTINGS | settings, data, rounds, xgb_model=earlier)
    booster.set_param({"nthread": 1})
    return Trees(booster, tables[0].names)
