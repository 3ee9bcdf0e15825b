"""Classical cluster validity indices, their vote, and measures that compare two partitions."""

from automlclust.indices._base import Geometry, Index, cluster_sums
from automlclust.indices._external import EXTERNAL_MEASURES, compare
from automlclust.indices._internal import INDICES, validity_index
from automlclust.indices._vote import VOTERS, vote_ranks, vote_score

__all__ = [
    "EXTERNAL_MEASURES",
    "INDICES",
    "VOTERS",
    "Geometry",
    "Index",
    "cluster_sums",
    "compare",
    "validity_index",
    "vote_ranks",
    "vote_score",
]
