"""Labelled data, as the harness and the studies take it."""

from dataclasses import dataclass

import numpy as np

from automlclust._typing import Floats, Ints

NOISE = -1


@dataclass(frozen=True, eq=False)
class Dataset:
    """Rows with known clusters.

    Parameters
    ----------
    name : str
    X : array-like of shape (n_samples, n_features)
        Numbers, which may have gaps.
    references : array-like of shape (n_samples,) or (n_references, n_samples)
        Whole numbers, with -1 for noise. Of several labelings, a run is scored on the best match.
    """

    name: str
    X: Floats
    references: Ints

    def __post_init__(self) -> None:
        try:
            X = np.asarray(self.X, dtype=np.float64)
        except (TypeError, ValueError) as error:
            raise ValueError(f"{self.name}: X must hold numbers only ({error}).") from None
        references = np.atleast_2d(self.references)
        if X.ndim != 2 or not X.size or references.shape[1:] != X.shape[:1]:
            raise ValueError(
                f"{self.name}: expected a table and one label per row, but X has shape {X.shape} "
                f"and the labels {np.shape(self.references)}."
            )
        if references.dtype.kind not in "biuf" or np.any(references != np.round(references)):
            raise ValueError(f"{self.name}: the labels must be whole numbers, with no gaps.")
        if np.all(references == NOISE, axis=1).any():
            raise ValueError(f"{self.name}: every row is labelled as noise.")
        object.__setattr__(self, "X", X)
        object.__setattr__(self, "references", references.astype(np.intp))

    @property
    def cluster_counts(self) -> Ints:
        """The number of clusters in each reference labeling."""
        return np.array([len(np.unique(y[y != NOISE])) for y in self.references])


@dataclass(frozen=True, eq=False)
class Graph:
    """A graph with known communities. `edges` has one row of two node numbers per edge."""

    name: str
    edges: Ints
    labels: Ints
    attributes: Floats | None
