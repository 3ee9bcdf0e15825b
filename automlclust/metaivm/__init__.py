"""MetaIVM: the learned score that picks the winning partition, and the learned warm start."""

from automlclust.metaivm._advice import (
    best_views,
    data_kind,
    index_features,
    portfolio,
    predicted_index,
)
from automlclust.metaivm._features import SCORED_VIEWS, Table, partition_features
from automlclust.metaivm._judge import LearnedJudge, Verdict, second_stage_table
from automlclust.metaivm._model import Model, Trees, shipped_model
from automlclust.metaivm._partitions import Partitions
from automlclust.metaivm._pool_features import COMPARED_ROWS, agreements
from automlclust.metaivm._public import MetaIVM, label_codes
from automlclust.metaivm._view_features import view_features

__all__ = [
    "COMPARED_ROWS",
    "SCORED_VIEWS",
    "LearnedJudge",
    "MetaIVM",
    "Model",
    "Partitions",
    "Table",
    "Trees",
    "Verdict",
    "agreements",
    "best_views",
    "data_kind",
    "index_features",
    "label_codes",
    "partition_features",
    "portfolio",
    "predicted_index",
    "second_stage_table",
    "shipped_model",
    "view_features",
]
