"""The only classes that a saved model can hold."""

from dataclasses import dataclass, fields

from automlclust.assign import Assigner, GaussianRule, NeighbourRule
from automlclust.geometry import Expansion
from automlclust.inputs import (
    ArrayEncoder,
    Balanced,
    Column,
    CosineEncoder,
    Donors,
    LandmarkMap,
    Layout,
    ManhattanEncoder,
    PrecomputedEncoder,
    SparseEncoder,
    SparseManhattanEncoder,
    SparseReader,
    StringEncoder,
    TableEncoder,
)
from automlclust.result import Alternative, Clustering, Excerpt, Findings, Tally
from automlclust.search import Demands, Trial
from automlclust.views import Projection, Sample


@dataclass(frozen=True, repr=False)
class NotSaved:
    """Stands for a function or an object that was a parameter. No parameter accepts it."""

    name: str

    def __repr__(self) -> str:
        return f"<{self.name}, which a saved model cannot hold: set it again to refit>"


# The names and the classes' fields are the file format. Classes may move or be renamed, and their
# names here stay. Each must be a dataclass whose constructor only stores its fields.
TYPES: dict[str, type] = {
    "alternative": Alternative,
    "array_encoder": ArrayEncoder,
    "assigner": Assigner,
    "balanced": Balanced,
    "clustering": Clustering,
    "column": Column,
    "cosine_encoder": CosineEncoder,
    "demands": Demands,
    "donors": Donors,
    "excerpt": Excerpt,
    "expansion": Expansion,
    "findings": Findings,
    "gaussian_rule": GaussianRule,
    "landmark_map": LandmarkMap,
    "layout": Layout,
    "manhattan_encoder": ManhattanEncoder,
    "neighbour_rule": NeighbourRule,
    "not_saved": NotSaved,
    "precomputed_encoder": PrecomputedEncoder,
    "projection": Projection,
    "sample": Sample,
    "sparse_encoder": SparseEncoder,
    "sparse_manhattan_encoder": SparseManhattanEncoder,
    "sparse_reader": SparseReader,
    "string_encoder": StringEncoder,
    "table_encoder": TableEncoder,
    "tally": Tally,
    "trial": Trial,
}


def schema() -> dict[str, list[str]]:
    """Return the sorted field names of each stored type."""
    return {name: sorted(field.name for field in fields(cls)) for name, cls in TYPES.items()}
