"""Stand-ins for data, and for labels, that are too large to hold."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, NoReturn

import numpy as np
import pandas as pd

from automlclust._typing import Ints
from automlclust.inputs import NUMBERING_SPREAD, Encoder
from automlclust.search import Demands, Problem


@dataclass(frozen=True, eq=False)
class Population:
    """Data too large to hold, of which only the rows at the rising `positions` were fetched.

    `count` labels all of it by a `Clustering`, and returns what `count_labels` would.
    """

    n_rows: int
    positions: Ints
    count: Callable[[Any], Ints]

    def fit_encoder(self, fit: Callable[[Any], Encoder], rows: Any) -> Encoder:
        """Fit to the fetched rows, leaving out row counters as it would from all rows.

        An encoder knows a counter by its unbroken run of numbers, so close the sample's gaps.
        """
        if not isinstance(rows, np.ndarray | pd.DataFrame) or len(rows) == self.n_rows:
            return fit(rows)
        table = pd.DataFrame(rows, copy=False)
        counters = [name for name, values in table.items() if self._counts_rows(values)]
        while counters:
            closed = rows.copy()
            columns = closed if isinstance(closed, pd.DataFrame) else closed.T
            for name in counters:
                columns[name] = np.arange(len(rows))
            encoder = fit(closed)
            if set(counters) <= set(encoder.left_out):
                return encoder
            # It stays if it has a weight, or if nothing else varies. Then its own values count.
            counters = [name for name in counters if name in encoder.left_out]
        return fit(rows)

    def _counts_rows(self, values: pd.Series) -> bool:
        if values.dtype.kind not in "iufMm" or values.hasnans or not values.is_unique:
            return False
        if values.dtype.kind in "Mm":  # A clock counts in ticks.
            span = (values.max() - values.min()) / values.sort_values().diff().min()
        else:
            span = 0 if (values % 1).any() else float(values.max()) - float(values.min())
        return self.n_rows / NUMBERING_SPREAD < span < self.n_rows * NUMBERING_SPREAD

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
