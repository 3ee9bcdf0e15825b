"""The rivals: our re-implementations of four AutoML frameworks, and plain baselines."""

from automlclust.benchmark.frameworks._baselines import baselines
from automlclust.benchmark.frameworks._strategies import (
    ML2DAC,
    Autocluster,
    AutoML4Clust,
    CSmartML,
    IndexBlend,
)

__all__ = ["ML2DAC", "AutoML4Clust", "Autocluster", "CSmartML", "IndexBlend", "baselines"]
