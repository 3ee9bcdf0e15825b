"""Turn the `cvi` parameter into a judge."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np

from automlclust._typing import Floats, Ints
from automlclust.geometry import Points
from automlclust.indices import INDICES, VOTERS, vote_ranks, vote_score
from automlclust.metaivm import MetaIVM, Verdict, predicted_index
from automlclust.search._pool import Judge
from automlclust.views import View

CVI_NAMES = ("metaivm", "predicted", "vote", *INDICES)


class IndexJudge:
    """Judges by one function of the labels, or by a vote of several."""

    def __init__(self, indices: Sequence[Callable[[Ints], float]]) -> None:
        self._indices = indices
        self._values = np.empty((0, len(indices)))
        self._error = ""

    def add(self, labelings: Sequence[Ints]) -> Floats:
        values = np.array([[self._value(i, labels) for i in self._indices] for labels in labelings])
        self._values = np.r_[self._values, values]
        return vote_score(values) if len(self._indices) > 1 else values[:, 0]

    def verdict(self) -> Verdict:
        scores = vote_ranks(self._values) if len(self._indices) > 1 else self._values[:, 0]
        return Verdict(scores, error=self._error)

    def _value(self, index: Callable[[Ints], float], labels: Ints) -> float:
        try:
            return float(index(labels.astype(np.intp)))
        except MemoryError:
            raise
        except Exception as failure:
            self._error = f"{type(failure).__name__}: {failure}"
            return np.nan


def make_judge(cvi: Any, metaivm: MetaIVM, views: list[View]) -> tuple[Judge, str]:
    """Return the judge and its name. Indices look at the best view only, so scores compare."""
    points = views[0].points
    if cvi == "metaivm" or isinstance(cvi, MetaIVM):
        return metaivm.judge(views), "metaivm"
    if callable(cvi):
        return IndexJudge([partial(_call, cvi, points)]), getattr(cvi, "__name__", "callable")
    name = predicted_index(metaivm.model, views[0]) if cvi == "predicted" else cvi
    names = VOTERS if name == "vote" else [name]
    return IndexJudge([partial(INDICES[index].score, points) for index in names]), name


def _call(cvi: Callable[[Floats, Ints], float], points: Points, labels: Ints) -> float:
    return cvi(points.in_natural_units(), labels)
