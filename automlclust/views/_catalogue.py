"""The named views, and which of them can make a difference for given data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from automlclust._typing import Floats, Mask
from automlclust.geometry import MAX_AXES, Points, principal_axes
from automlclust.inputs import MOST_CODE_VALUES, Layout, unit_rows
from automlclust.views._columns import standardizer, straightening_bends, structure_weights
from automlclust.views._projection import Projection
from automlclust.views._sample import Sample

# Scales and axes need far fewer rows than clusters do.
_FIT_ROWS = 1500


@dataclass(frozen=True, eq=False)
class View:
    """One preprocessing, and the sample after it."""

    name: str
    projection: Projection
    points: Points


class _Builder:
    """Fits the views of one sample, sharing the steps that they have in common."""

    def __init__(self, X: Floats, layout: Layout) -> None:
        self.X, self.layout = X, layout
        self.tamed = standardizer(X, layout.measured)
        self.Z = self.tamed(X)

    def none(self) -> Projection:
        return self._sized(replace(self._in_own_units(self.tamed), fence=None))

    def original(self) -> Projection:
        return (
            self._capped_base()
            if self._trusts_units
            else self._capped(self._in_own_units(self.tamed))
        )

    def standard(self) -> Projection:
        if self._trusts_units or self._mixes_kinds:
            return self._capped(replace(self.tamed, weights=self.layout.weights))
        return self._capped_base()

    def range(self) -> Projection:
        spans = np.maximum(np.ptp(self.Z, axis=0), 1)
        return self._capped(
            self._weighted(self.tamed, np.where(self.layout.measured, 4 / spans, 1))
        )

    def log(self) -> Projection:
        bent = replace(self.tamed, bend=self.bends)
        Z = bent(self.X)
        spreads = np.where(self.bends[1] > 0, Z.std(axis=0), 1)
        return self._capped(self._weighted(replace(bent, shift=Z.mean(axis=0)), 1 / spreads))

    def focused(self) -> Projection:
        return self._capped(self._weighted(self.tamed, structure_weights(self.Z[:1000])))

    def continuous(self) -> Projection:
        return self._capped(replace(self.tamed, weights=self.layout.weights * self._discrete_gains))

    def unit(self) -> Projection:
        tamed = standardizer(unit_rows(self.X), self.layout.measured, unit_input=True)
        return self._capped(self._in_own_units(tamed))

    def reduced(self) -> Projection:
        axes, spreads = self.base_axes
        return self._along(self.base, axes[:, : self._rank], spreads[: self._rank])

    def whitened(self) -> Projection:
        axes, spreads = self.base_axes
        # A size or baseline factor often stretches every cluster; this evens the axes out,
        # but stops short of blowing the smallest up to full size.
        gains = 1 / np.hypot(spreads, spreads[min(len(spreads) - 1, 10)])
        return self._along(self.base, axes * gains, spreads * gains)

    def angular(self) -> Projection:
        axes, spreads = self.base_axes
        kept = max(self._rank, len(spreads) // 2)
        return replace(self._along(self.base, axes[:, :kept], spreads[:kept]), unit_output=True)

    def worth_trying(self) -> list[str]:
        """Name the views that suit this kind of data and can differ from one another."""
        kind, d = self.layout.kind, self.X.shape[1]
        scalable = not self._trusts_units and self.layout.measured.any()
        conditions = {
            "original": kind != "mixed",
            "standard": not self._mixes_kinds and (kind == "mixed" or (scalable and d > 1)),
            "range": not self._mixes_kinds and scalable and 2 < d <= MAX_AXES,
            "log": scalable and np.mean(self.bends[1] > 0) > 0.1,
            "focused": not self._trusts_units and d > 2,
            "continuous": scalable and 0 < self.is_discrete.sum() < d,
            "unit": scalable and kind == "numeric" and d > 2,
            "reduced": d > 4,
            "whitened": kind != "mixed" and d > 1,
            "angular": d > 4,
        }
        return [name for name, holds in conditions.items() if holds]

    @cached_property
    def bends(self) -> Floats:
        return straightening_bends(self.Z[:500], self.layout.measured)

    @cached_property
    def ordered(self) -> Floats:
        return np.sort(self.Z[:500], axis=0)

    @cached_property
    def is_discrete(self) -> Mask:
        n_values = 1 + np.count_nonzero(np.diff(self.ordered, axis=0), axis=0)
        return (n_values <= min(MOST_CODE_VALUES, len(self.ordered) // 5)) | ~self.layout.measured

    @cached_property
    def _discrete_gains(self) -> Floats:
        """Every step of a flag or a code is a clean gap, which would outshine the measurements."""
        steps = np.diff(self.ordered, axis=0).max(axis=0, initial=0)
        steps = np.where(self.layout.measured, steps, np.sqrt(2))
        return np.where(self.is_discrete, 0.6 / np.maximum(steps, 0.6), 1)

    @cached_property
    def _mixes_kinds(self) -> bool:
        """Whether a minority of categories stands beside measurements, to cut them into cells."""
        n_categories = round(self.X[:, ~self.layout.measured].sum(axis=1).mean())
        return n_categories > 0 and np.sum(~self.is_discrete) >= max(2, n_categories)

    @cached_property
    def base(self) -> Projection:
        """The scaling that the principal-axis views start from."""
        scaling = self._in_own_units if self._trusts_units else self._weighted
        return self._sized(scaling(self.tamed))

    @cached_property
    def base_axes(self) -> tuple[Floats, Floats]:
        return principal_axes(self.base(self.X))

    @cached_property
    def _trusts_units(self) -> bool:
        """Whether the columns are coordinates of an embedding, as rows of length 1 betray."""
        if self.layout.kind != "numeric" or self.X.shape[1] <= 4:
            return self.layout.kind == "embedded"
        return np.allclose(unit_rows(self.X[:50]), self.X[:50], rtol=0.02, atol=0)

    @property
    def _is_wide(self) -> bool:
        return self.X.shape[1] > MAX_AXES

    @property
    def _rank(self) -> int:
        """The number of axes that stand out from the rest."""
        spreads = self.base_axes[1]
        return int(np.clip(np.sum(spreads > 1.4 * np.median(spreads)), 2, 30))

    def _in_own_units(self, tamed: Projection) -> Projection:
        return replace(tamed, weights=self.layout.weights * (tamed.scale.min() / tamed.scale))

    def _weighted(self, tamed: Projection, gains: Floats | float = 1.0) -> Projection:
        gains = gains * self._discrete_gains if self._mixes_kinds else gains
        return replace(tamed, weights=self.layout.weights * gains)

    def _sized(self, projection: Projection) -> Projection:
        """Centre the view and give it a total variance of 1."""
        assert projection.weights is not None
        unweighted = replace(projection, shift=None, weights=None)
        same = projection.fence is self.tamed.fence and projection.bend is None
        Z = self.Z if same else unweighted(self.X)
        size = np.linalg.norm(Z.std(axis=0) * projection.weights) or 1.0
        return replace(projection, shift=Z.mean(axis=0), weights=projection.weights / size)

    def _capped(self, projection: Projection) -> Projection:
        """Size the view, and keep only its leading axes if it is wide."""
        sized = self._sized(projection)
        return self._along(sized, *principal_axes(sized(self.X))) if self._is_wide else sized

    def _capped_base(self) -> Projection:
        return self._along(self.base, *self.base_axes) if self._is_wide else self.base

    @staticmethod
    def _along(projection: Projection, axes: Floats, spreads: Floats) -> Projection:
        return replace(projection, axes=axes / np.linalg.norm(spreads))


_RECIPES: dict[str, Callable[[_Builder], Projection]] = {
    "none": _Builder.none,
    "original": _Builder.original,
    "standard": _Builder.standard,
    "range": _Builder.range,
    "log": _Builder.log,
    "focused": _Builder.focused,
    "continuous": _Builder.continuous,
    "unit": _Builder.unit,
    "reduced": _Builder.reduced,
    "whitened": _Builder.whitened,
    "angular": _Builder.angular,
}
VIEW_NAMES = tuple(_RECIPES)


def build_views(sample: Sample, layout: Layout, names: Sequence[str] | None = None) -> list[View]:
    """Fit the named views, or all that are worth trying."""
    builder = _Builder(sample.X[:_FIT_ROWS], layout)
    if sample.distances is not None and set(names := names or ["none"]) != {"none"}:
        raise ValueError(
            "This metric compares the rows as given, so preprocess must be 'auto' or 'none'. "
            "Scale the data first."
        )
    views = []
    for name in dict.fromkeys(names or builder.worth_trying()):
        projection = _RECIPES[name](builder)
        Z = projection(sample.X)
        unit = _unit(name, projection, layout, Z)
        origin = sample.X[0] * layout.weights - Z[0] * unit if name == "none" else 0.0
        # In the lengths of Z, so that no unit is too large or too small for float32.
        exact = None if sample.distances is None else _as_float32(sample.distances, unit)
        views.append(View(name, projection, Points(Z, exact, unit, origin)))
    return views


def _as_float32(distances: Floats, unit: float) -> Floats:
    return np.divide(distances, unit, out=np.empty(distances.shape, np.float32), dtype=float)


def _unit(name: str, projection: Projection, layout: Layout, Z: Floats) -> float:
    """Return what one length of `Z` is in the data's own units, or else in standard deviations."""
    if name in ("none", "original") and projection.weights is not None:
        return float(layout.weights[0] / (projection.scale[0] * projection.weights[0]))
    return float(np.sqrt(Z.shape[1]))
