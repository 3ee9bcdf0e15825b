"""Train MetaIVM: on your own labelled data, or from nothing on generated data."""

from automlclust.training._build import train_metaivm
from automlclust.training._metrics import selection_metrics
from automlclust.training._store import collect, collect_calls

__all__ = ["collect", "collect_calls", "selection_metrics", "train_metaivm"]
