"""MetaIVM: the learned score that picks the winning partition, and the learned warm start."""

from automlclust.metaivm._advice import best_views, portfolio, predicted_index
from automlclust.metaivm._features import SCORED_VIEWS, Table
from automlclust.metaivm._judge import LearnedJudge, Verdict
from automlclust.metaivm._model import Model, shipped_model
from automlclust.metaivm._partitions import Partitions
from automlclust.metaivm._pool_features import agreements
from automlclust.metaivm._public import MetaIVM

__all__ = [
    "SCORED_VIEWS",
    "LearnedJudge",
    "MetaIVM",
    "Model",
    "Partitions",
    "Table",
    "Verdict",
    "agreements",
    "best_views",
    "portfolio",
    "predicted_index",
    "shipped_model",
]
