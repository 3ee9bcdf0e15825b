"""A fitted preprocessing, as plain arrays."""

from dataclasses import dataclass

import numpy as np

from automlclust._typing import Floats
from automlclust.inputs import unit_rows


@dataclass(frozen=True, eq=False)
class Projection:
    """Maps encoded rows into a view. The steps run in the order of the attributes.

    Attributes
    ----------
    unit_input
        Whether rows are first scaled to length 1.
    centre, scale
        Subtracted from, then multiplied into, each column.
    fence
        Values beyond plus or minus this grow only logarithmically from there on.
    bend
        Origin and width, per column, of an inverse hyperbolic sine. Width 0 leaves a column alone.
    shift, weights
        Subtracted from, then multiplied into, each column again.
    axes
        The rows are multiplied by this matrix.
    unit_output
        Whether rows are finally scaled to length 1.
    """

    unit_input: bool
    centre: Floats
    scale: Floats
    fence: Floats | None = None
    bend: Floats | None = None
    shift: Floats | None = None
    weights: Floats | None = None
    axes: Floats | None = None
    unit_output: bool = False

    def __call__(self, X: Floats) -> Floats:
        Z = (unit_rows(X) if self.unit_input else X) - self.centre
        Z *= self.scale
        if self.fence is not None and max(Z.max(), -Z.min()) > self.fence.min():
            rows, columns = np.nonzero(np.abs(Z) > self.fence)
            far, fence = Z[rows, columns], self.fence[columns]
            Z[rows, columns] = np.copysign(fence + np.log1p(np.abs(far) - fence), far)
        if self.bend is not None:
            origins, widths = self.bend
            bent = np.flatnonzero(widths)
            Z[:, bent] = np.arcsinh((Z[:, bent] - origins[bent]) / widths[bent])
        if self.shift is not None:
            Z -= self.shift
        if self.weights is not None:
            Z *= self.weights
        if self.axes is not None:
            Z = Z @ self.axes
        return unit_rows(Z) if self.unit_output else Z
