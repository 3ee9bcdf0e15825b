"""Explain a fitted clustering: what each cluster is, and whether it is real."""

from automlclust.explain._columns import Coded
from automlclust.explain._describe import describe, excerpt_table
from automlclust.explain._description import Description
from automlclust.explain._parts import Cluster, Condition, Feature, Rule
from automlclust.explain._pipeline import to_pipeline
from automlclust.explain._stability import stability
from automlclust.explain._words import column_title, counted, exact, percent, printable

__all__ = [
    "Cluster",
    "Coded",
    "Condition",
    "Description",
    "Feature",
    "Rule",
    "column_title",
    "counted",
    "describe",
    "exact",
    "excerpt_table",
    "percent",
    "printable",
    "stability",
    "to_pipeline",
]
