"""Plots and the HTML report. Both need only the fitted state."""

from automlclust.report._draw_map import draw_map
from automlclust.report._draw_profiles import draw_profiles
from automlclust.report._draw_search import draw_scores, draw_search
from automlclust.report._draw_tree import draw_tree
from automlclust.report._map import cluster_map
from automlclust.report._page import write_report
from automlclust.report._profiles import cluster_profiles
from automlclust.report._style import COLOURS, MARKERS
from automlclust.report._tree import cluster_tree

__all__ = [
    "COLOURS",
    "MARKERS",
    "cluster_map",
    "cluster_profiles",
    "cluster_tree",
    "draw_map",
    "draw_profiles",
    "draw_scores",
    "draw_search",
    "draw_tree",
    "write_report",
]
