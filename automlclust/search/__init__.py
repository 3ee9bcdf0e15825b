"""The search: its space, its loop, and the pool of partitions that it fills."""

from automlclust.search._auto import Auto
from automlclust.search._demands import Demands, is_count
from automlclust.search._judges import CVI_NAMES, IndexJudge, make_judge
from automlclust.search._loop import Effort, Search, Trial
from automlclust.search._pool import Candidate, Judge, Pool, numbered_by_appearance
from automlclust.search._problem import Problem
from automlclust.search._space import build_space, nearest_config, own_parameters, wish

__all__ = [
    "CVI_NAMES",
    "Auto",
    "Candidate",
    "Demands",
    "Effort",
    "IndexJudge",
    "Judge",
    "Pool",
    "Problem",
    "Search",
    "Trial",
    "build_space",
    "is_count",
    "make_judge",
    "nearest_config",
    "numbered_by_appearance",
    "own_parameters",
    "wish",
]
