"""Generated graphs, and the training of the graph MetaIVM on them."""

from automlclust.training.graphs._generator import LabelledGraph, generate

__all__ = ["LabelledGraph", "generate"]
