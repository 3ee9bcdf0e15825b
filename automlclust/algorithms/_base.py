"""What the search needs to know about an algorithm."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, TypeAlias

from automlclust._typing import Ints

# A tuple (low, high), a list of choices, or one fixed value.
Range: TypeAlias = Any


@dataclass(frozen=True)
class Limits:
    """The sample's size, and the inclusive range of cluster counts to look in.

    Fewer rows than `smallest_cluster` are outliers, which join the nearest cluster where they may.
    """

    n_rows: int
    min_clusters: int
    max_clusters: int
    smallest_cluster: int = 1

    @property
    def cluster_range(self) -> tuple[int, int]:
        """The range for an `n_clusters` hyperparameter. One cluster needs no algorithm."""
        return min(max(2, self.min_clusters), self.max_clusters), self.max_clusters


@dataclass(frozen=True)
class Algorithm:
    """A clustering algorithm and its part of the search space.

    Parameters
    ----------
    name
        Its name in the space and in `best_config_`.
    run
        ``run(points, limits, seed, **hyperparameters)`` returns a list of labelings of
        ``points.X``, with -1 for noise. A hierarchy returns several cuts.
    ranges
        ``ranges(limits)`` returns the range of each hyperparameter: a tuple ``(low, high)``, a
        list of choices, or one fixed value.
    max_rows
        It runs on at most this many rows. The others take their nearest row's label.
    """

    name: str
    run: Callable[..., Sequence[Ints]] = field(repr=False)
    ranges: Callable[[Limits], Mapping[str, Range]] = field(repr=False)
    max_rows: int | None = field(default=None, repr=False)
    # Set by `algorithm`: ranges that replace those from `ranges`.
    narrowed: Mapping[str, Range] = field(default_factory=dict)

    def space(self, limits: Limits) -> dict[str, Range]:
        """Return the range of each hyperparameter for this data."""
        return {**self.ranges(limits), **self.narrowed}
