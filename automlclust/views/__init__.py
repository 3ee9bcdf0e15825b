"""The sample that the search works on, and the ways to scale it."""

from automlclust.views._catalogue import VIEW_NAMES, View, build_views
from automlclust.views._projection import Projection
from automlclust.views._sample import Sample, draw_sample

__all__ = ["VIEW_NAMES", "Projection", "Sample", "View", "build_views", "draw_sample"]
