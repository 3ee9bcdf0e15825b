"""What a fit leaves behind: the winner, its runners-up, and the record of the search."""

from automlclust.result._alternatives import ONE_CLUSTER, Alternative, alternatives
from automlclust.result._clustering import Clustering, Findings, count_labels
from automlclust.result._conclusion import adopt, conclude
from automlclust.result._excerpt import Excerpt
from automlclust.result._population import Population, Tally
from automlclust.result._tables import leaderboard_table, readable_config, trials_table

__all__ = [
    "ONE_CLUSTER",
    "Alternative",
    "Clustering",
    "Excerpt",
    "Findings",
    "Population",
    "Tally",
    "adopt",
    "alternatives",
    "conclude",
    "count_labels",
    "leaderboard_table",
    "readable_config",
    "trials_table",
]
