"""The contract between the user's data and the search."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, Literal, Protocol

import numpy as np
import pandas as pd

from automlclust._typing import Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class Layout:
    """What the columns of the encoded matrix are, so that views know how they may scale them.

    Attributes
    ----------
    kind
        "numeric": plain measurements, whose own units may be meaningful.
        "mixed": categories, dates or user weights are present, so the units are not comparable.
        "embedded": coordinates whose Euclidean geometry is already the intended one.
    measured
        True for a column that a view may rescale, False for a category indicator.
    weights
        Each column's multiplier after scaling. Measured columns have variance 1 by then.
    """

    kind: Literal["numeric", "mixed", "embedded"]
    measured: Mask
    weights: Floats


def embedded_layout(n_columns: int) -> Layout:
    return Layout("embedded", np.ones(n_columns, dtype=bool), np.ones(n_columns))


class Encoder(Protocol):
    """Turns rows of the user's data into finite numbers. Holds only arrays and plain values."""

    @property
    def layout(self) -> Layout: ...

    @property
    def left_out(self) -> Mapping[Any, str]:
        """The reason for each input column that takes no part."""

    def encode(self, rows: Any) -> Floats:
        """Return a finite float64 matrix, possibly a view of `rows`, that nobody may write to.

        Each row's result is independent of the others. There is always at least one column.
        """

    def keys(self, rows: Any) -> Ints:
        """Return a well-mixed uint64 hash per row, the same for rows that count as equal."""

    def distances(self, rows: Any, indices: Ints) -> Floats | None:
        """Return exact distances among the training `rows` at `indices`, or None if Euclidean."""

    def readable(self, rows: Any) -> pd.DataFrame | None:
        """Return the kept columns under the user's names, gaps included, or None if there are none.

        Numbers and durations (in seconds) are floats, dates are datetimes, and categories are
        pandas categoricals. The index counts from 0.
        """
