"""Fit boosted trees."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import xgboost

from automlclust._typing import Floats
from automlclust.metaivm import Table, Trees

_TEMPERATURE = 0.1
_MAX_BIN = 64
_SETTINGS = {
    "eta": 0.06,
    "subsample": 0.7,
    "colsample_bynode": 0.3,
    "max_bin": _MAX_BIN,
    "lambda": 10,
}


def fit_trees(
    tables: Sequence[Table],
    targets: Sequence[Floats],
    *,
    rounds: int,
    ranks: bool = False,
    hedges: bool = False,
    start: Trees | None = None,
    **settings: Any,
) -> Trees:
    """Fit to the rows of all tables. With `start`, add trees that correct it.

    With `ranks`, the targets are shortfalls from each table's best row, and only the
    differences within a table count. With `hedges` too, the scores aim at the expected shortfall,
    which favours a safe answer over the likeliest winner.
    """
    values = np.concatenate([table.values for table in tables])
    data = xgboost.QuantileDMatrix(values, np.concatenate(targets), max_bin=_MAX_BIN)
    booster = xgboost.train(
        _SETTINGS | ({"base_score": 0} if ranks else {}) | settings,
        data,
        rounds,
        obj=_RankingLoss(targets, hedges) if ranks else None,
        xgb_model=None if start is None else start.booster,
    )
    booster.set_param({"nthread": 1})
    return Trees(booster, tables[0].names)


class _RankingLoss:
    """Squared error up to a constant per table, plus cross-entropy of who wins.

    The first keeps the scores in units of agreement. The second spends the trees on the top.
    """

    def __init__(self, shortfalls: Sequence[Floats], hedges: bool) -> None:
        sizes = np.array([len(shortfall) for shortfall in shortfalls])
        self._starts, self._sizes = np.cumsum(sizes) - sizes, sizes
        self._targets = np.concatenate(shortfalls)
        self._weights, self._winner_weight = np.ones(len(self._targets)), 30.0
        if not hedges:
            # Telling bad partitions from terrible ones matters little.
            self._targets = -0.4 * np.log1p(-self._targets / 0.4)
            self._weights, self._winner_weight = 0.25 + np.exp(self._targets / 0.1), 200.0
        self._chances = self._softmax(self._targets)

    def __call__(self, scores: Floats, data: xgboost.DMatrix) -> tuple[Floats, Floats]:
        errors = scores - self._targets
        # A faint pull remains on the constant, so that scores compare across data sets too.
        errors -= 0.95 * self._total(errors * self._weights) / self._total(self._weights)
        chances = self._softmax(scores)
        slope = self._weights * errors + self._winner_weight * _TEMPERATURE * (
            chances - self._chances
        )
        return slope, self._weights + self._winner_weight * (chances + self._chances) / 2

    def _total(self, values: Floats) -> Floats:
        return np.repeat(np.add.reduceat(values, self._starts), self._sizes)

    def _softmax(self, scores: Floats) -> Floats:
        odds = np.exp(np.clip(scores / _TEMPERATURE, -60, 60))
        return odds / self._total(odds)
