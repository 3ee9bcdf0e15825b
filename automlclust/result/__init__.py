"""What a fit leaves behind: the winner, its runners-up, and the record of the search."""

from automlclust.result._alternatives import ONE_CLUSTER, Alternative, alternatives
from automlclust.result._clustering import Clustering, Findings, adopt, conclude
from automlclust.result._tables import leaderboard_table, readable_config, trials_table

__all__ = [
    "ONE_CLUSTER",
    "Alternative",
    "Clustering",
    "Findings",
    "adopt",
    "alternatives",
    "conclude",
    "leaderboard_table",
    "readable_config",
    "trials_table",
]
