"""Seeded synthetic data sets with known clusters: all that the learned score is trained on."""

from automlclust.training.generator._catalogue import FAMILIES, Family, LabelledData, generate

__all__ = ["FAMILIES", "Family", "LabelledData", "generate"]
