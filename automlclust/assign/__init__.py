"""Label any row, for any winning algorithm, with plain arrays."""

from automlclust.assign._assigner import Assigner, fit_assigner
from automlclust.assign._rules import GaussianRule, NeighbourRule
from automlclust.assign._sizes import with_sizes

__all__ = ["Assigner", "GaussianRule", "NeighbourRule", "fit_assigner", "with_sizes"]
