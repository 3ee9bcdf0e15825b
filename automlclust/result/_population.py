"""Stand-ins for data, and for labels, that are too large to hold."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NoReturn

import numpy as np

from automlclust._typing import Ints
from automlclust.search import Demands, Problem


@dataclass(frozen=True, eq=False)
class Population:
    """Data too large to hold, of which only the rows at the rising `positions` were fetched.

    `count` labels all of it by a `Clustering`, and returns what `count_labels` would.
    """

    n_rows: int
    positions: Ints
    count: Callable[[Any], Ints]

    def scale_up(self, problem: Problem, demands: Demands) -> Problem:
        """Restate a problem about the fetched rows so that its sizes count all rows."""
        sample = problem.sample
        weights = sample.weights * (self.n_rows / len(self.positions))
        limits = demands.limits(self.n_rows, len(sample.X), len(np.unique(sample.twins)))
        sample = replace(sample, weights=weights)
        return replace(problem, sample=sample, demands=demands, limits=limits)


@dataclass(frozen=True, eq=False, repr=False)
class Tally:
    """Stands for a population's labels: their `counts`, and those `known` at rising `positions`."""

    counts: Ints
    positions: Ints
    known: Ints

    def __len__(self) -> int:
        return int(self.counts.sum())

    def __getitem__(self, positions: Ints) -> Ints:
        if not isinstance(positions, np.ndarray) or not np.isin(positions, self.positions).all():
            self.__array__()
        return self.known[np.searchsorted(self.positions, positions)]

    def __array__(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise ValueError("A saved or copied model keeps no labels of Dask data: call predict(X).")

    def __repr__(self) -> str:
        return f"<the labels of {len(self):,} rows of Dask data, which predict(X) gives>"
