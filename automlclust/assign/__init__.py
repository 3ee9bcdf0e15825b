"""Label any row, for any winning algorithm, with plain arrays."""

from automlclust.assign._assigner import Assigner, fit_assigner

__all__ = ["Assigner", "fit_assigner"]
