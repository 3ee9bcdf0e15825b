"""Seeded synthetic data sets with known clusters: all that the learned score is trained on."""

from automlclust.training.generator._catalogue import FAMILIES, Family, LabelledData, generate
from automlclust.training.generator._parts import MAX_ROWS

__all__ = ["FAMILIES", "MAX_ROWS", "Family", "LabelledData", "generate"]
