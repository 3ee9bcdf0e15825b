"""One column of the user's table, ready for counting."""

from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
import pandas as pd

from automlclust._typing import Floats, Ints

# A day, an hour, a minute, a second and a microsecond, in microseconds.
_TIME_STEPS = (86_400e6, 3_600e6, 60e6, 1e6, 1.0)


@dataclass(frozen=True, eq=False)
class Coded:
    """`codes` index the sorted distinct `levels`; a gap gets the code after the last.

    The levels of a date are microseconds of local time.
    """

    name: Any
    kind: Literal["number", "date", "category"]
    levels: Any
    codes: Ints

    @classmethod
    def of(cls, name: Any, cells: pd.Series) -> "Coded":
        if isinstance(cells.dtype, pd.CategoricalDtype):
            levels, codes = cells.cat.categories.tolist(), cells.cat.codes.to_numpy(np.intp)
            return cls(name, "category", levels, codes % (len(levels) + 1))
        is_date = cells.dtype.kind == "M"
        if is_date:
            ticks = cells.dt.tz_localize(None).to_numpy("M8[us]").astype(np.int64)
            values = np.where(cells.isna(), np.nan, ticks)
        else:
            values = cells.to_numpy()
        distinct, codes = np.unique(values, return_inverse=True)  # NaN comes last, once
        return cls(name, "date" if is_date else "number", distinct[~np.isnan(distinct)], codes)

    @property
    def gap(self) -> int:
        return len(self.levels)

    @property
    def is_whole(self) -> bool:
        return self.kind == "number" and bool((self.levels == np.floor(self.levels)).all())

    def totals(self, weights: Floats) -> Floats:
        """Sum the rows' weights for each level, and last for the gaps."""
        return np.bincount(self.codes, weights, self.gap + 1)

    def steps(self, span: float) -> list[float]:
        """Return units to round to, from the largest that is no wider than `span` to the finest."""
        if self.kind == "date":
            return [step for step in _TIME_STEPS if step <= max(span, 1)]
        power = int(np.floor(np.log10(span or 1)))
        return [float(f"1e{p}") for p in range(power, max(power - 17, -308), -1)] or [span]

    def rounded(self, value: float, step: float) -> float:
        if self.kind == "date":
            return float(round(value / step) * step)
        # Unlike a multiplication, this gives the float that its few decimals stand for.
        return round(float(value), -round(np.log10(step)))

    def shown(self, value: float) -> Any:
        """Return a level in the user's units."""
        return (
            pd.Timestamp(np.datetime64(int(value), "us")) if self.kind == "date" else float(value)
        )
