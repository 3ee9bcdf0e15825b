"""MetaIVM as in "Meta-Learned Surrogates for Clustering Model Selection": the baseline to beat."""

from automlclust.training.paper._features import (
    PAPER_FEATURE_GROUPS,
    PAPER_FEATURE_NAMES,
    paper_features,
)
from automlclust.training.paper._models import PAPER_MODELS, fit_paper_model, split_datasets
from automlclust.training.paper._partition import community_features

__all__ = [
    "PAPER_FEATURE_GROUPS",
    "PAPER_FEATURE_NAMES",
    "PAPER_MODELS",
    "community_features",
    "fit_paper_model",
    "paper_features",
    "split_datasets",
]
