"""What the user demands of the clusters: how many, and how large."""

from dataclasses import dataclass
from numbers import Integral
from typing import Any

from automlclust.algorithms import Limits

MAX_CLUSTERS = 2000


@dataclass(frozen=True)
class Demands:
    """`max_clusters` is None where the user has left it open."""

    min_clusters: int = 1
    max_clusters: int | None = None
    min_size: int = 1
    is_size_given: bool = False

    @classmethod
    def parse(cls, n_clusters: Any, min_cluster_size: Any) -> "Demands":
        if min_cluster_size is not None and not is_count(min_cluster_size):
            raise ValueError(
                f"min_cluster_size must be None or a whole number of rows, at least 1, "
                f"not {min_cluster_size!r}."
            )
        min_size, is_size_given = int(min_cluster_size or 1), min_cluster_size is not None
        if n_clusters is None:
            return cls(1, None, min_size, is_size_given)
        bounds = n_clusters if isinstance(n_clusters, tuple | list) else (n_clusters, n_clusters)
        if len(bounds) != 2 or not all(map(is_count, bounds)) or bounds[0] > bounds[1]:
            raise ValueError(
                f"n_clusters must be None, a whole number of at least 1, or a pair (low, high) "
                f"of such, not {n_clusters!r}."
            )
        if bounds[0] > MAX_CLUSTERS:
            raise ValueError(f"n_clusters={n_clusters!r} is past the limit of {MAX_CLUSTERS:,}.")
        return cls(int(bounds[0]), min(int(bounds[1]), MAX_CLUSTERS), min_size, is_size_given)

    def limits(self, n_rows: int, n_sampled: int, n_distinct: int) -> Limits:
        """Return the cluster counts to search, or say why the demands cannot be met."""
        low = self.min_clusters
        if low > n_distinct:
            raise ValueError(
                f"Cannot make {low} clusters from {n_distinct} distinct rows "
                f"(n_samples={n_rows}): equal rows always share a cluster."
            )
        if low * self.min_size > n_rows:
            raise ValueError(
                f"Cannot make {low} cluster(s) of at least {self.min_size} rows from {n_rows} rows."
            )
        usual = max(n_sampled // 10, min(n_sampled // 4, 40), min(n_sampled // 2, 5))
        high = min(self.max_clusters or usual, n_distinct, n_rows // self.min_size)
        smallest = min(self.min_size, 3) if self.is_size_given else 3 if n_sampled >= 20 else 1
        return Limits(n_sampled, low, max(high, low), smallest)


def is_count(value: Any) -> bool:
    return isinstance(value, Integral) and not isinstance(value, bool) and int(value) >= 1
