"""Explain a fitted clustering: what each cluster is, and whether it is real."""

from automlclust.explain._describe import describe
from automlclust.explain._description import Description
from automlclust.explain._parts import Cluster, Condition, Feature, Rule
from automlclust.explain._pipeline import to_pipeline
from automlclust.explain._stability import stability

__all__ = [
    "Cluster",
    "Condition",
    "Description",
    "Feature",
    "Rule",
    "describe",
    "stability",
    "to_pipeline",
]
