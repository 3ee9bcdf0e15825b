"""Density peaks, merged by how shallow the pass between them is (ToMATo; Chazal et al., 2013)."""

from automlclust._typing import Ints
from automlclust.algorithms._base import Algorithm, Limits, Range
from automlclust.algorithms._cuts import cuts
from automlclust.geometry import Points, density_modes


def _ranges(limits: Limits) -> dict[str, Range]:
    return {"smoothing": (1, 16)}


def _run(points: Points, limits: Limits, seed: int, smoothing: int) -> list[Ints]:
    modes = points.shared(density_modes, smoothing)
    # The constant keeps gaps among negligible dips from counting.
    return cuts(points, limits, modes.passes, modes.significance + 0.3, modes.basins)


DENSITY_PEAKS = Algorithm("density_peaks", _run, _ranges)
