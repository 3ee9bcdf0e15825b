"""MetaIVM on its own, for anyone's partitions."""

from collections.abc import Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from automlclust._threads import quiet_single_thread
from automlclust._typing import Floats, Ints
from automlclust.inputs import as_rows, fit_encoder
from automlclust.metaivm._advice import best_views
from automlclust.metaivm._features import partition_features
from automlclust.metaivm._judge import LearnedJudge
from automlclust.metaivm._model import Model, shipped_model
from automlclust.views import View, build_views, draw_sample


class MetaIVM:
    """A learned score for partitions. Pass one as `cvi`, or use it by itself.

    Parameters
    ----------
    path : str or Path, optional
        A model written by `save` or by the training command. The default is the shipped model.

    Examples
    --------
    >>> from sklearn.datasets import make_moons
    >>> X, moons = make_moons(400, noise=0.05, random_state=0)
    >>> MetaIVM().rank(X, [X[:, 0] > 0.5, moons])
    array([1, 0])
    """

    def __init__(self, path: str | Path | None = None) -> None:
        self.model = shipped_model() if path is None else Model.load(path, like=shipped_model())

    @classmethod
    def of(cls, model: Model) -> "MetaIVM":
        metaivm = cls.__new__(cls)
        metaivm.model = model
        return metaivm

    def score(self, X: Any, labelings: Iterable[Any], *, metric: str = "auto") -> Floats:
        """Estimate each labeling's agreement with the true clusters of `X`; 1 is perfect.

        The labelings are also compared with each other, so score rivals in one call. Rows
        labelled -1 count toward the nearest cluster, so that dropping hard rows gains nothing.
        A labeling with one cluster scores 0.
        """
        rows = as_rows(X, metric)
        codes = [label_codes(labels, rows.shape[0]) for labels in labelings]
        scores = np.zeros(len(codes))
        with quiet_single_thread():
            encoder = fit_encoder(rows, metric=metric)
            sample = draw_sample(rows, encoder, seed=0)
            sampled = [labels[sample.positions] for labels in codes]
            split = [i for i, labels in enumerate(sampled) if len(set(labels) - {-1}) > 1]
            if split:
                views = best_views(self.model, build_views(sample, encoder.layout))
                filled = [views[0].points.relabel(sampled[i], sampled[i] < 0) for i in split]
                judge = self.judge(views)
                judge.add([np.unique(labels, return_inverse=True)[1] for labels in filled])
                scores[split] = judge.verdict().scores
        return scores

    def rank(self, X: Any, labelings: Iterable[Any], *, metric: str = "auto") -> Ints:
        """Return the positions of the labelings, best first."""
        return np.argsort(-self.score(X, labelings, metric=metric), kind="stable")

    def save(self, path: str | Path) -> None:
        """Write the model as a zip file of JSON and XGBoost trees, with no pickle."""
        self.model.save(path)

    def judge(self, views: list[View]) -> LearnedJudge:
        return LearnedJudge(self.model, partial(partition_features, [v.points for v in views]))


def label_codes(labels: Any, n_rows: int) -> Ints:
    labels = np.asarray(labels)
    if labels.shape != (n_rows,):
        raise ValueError(
            f"Each labeling needs one label for each of the {n_rows} rows, not shape "
            f"{labels.shape}. To score a single labeling, put it in a list."
        )
    return np.where(labels.astype(object) == -1, -1, pd.factorize(labels)[0])
