"""The fitted state, as plain data."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from automlclust._typing import Floats, Ints
from automlclust.assign import Assigner
from automlclust.inputs import Encoder, blocks, take
from automlclust.result._alternatives import Alternative
from automlclust.result._excerpt import Excerpt
from automlclust.result._population import Tally
from automlclust.search import Demands, Trial
from automlclust.views import Projection, Sample


@dataclass(frozen=True, eq=False)
class Findings:
    """What the search found, whichever answer is in use.

    Attributes
    ----------
    sample
        The encoded rows that were searched, without their reserve and distances.
    score_by_count
        The best score at each number of clusters that was tried.
    confidence
        MetaIVM's estimate for the first alternative; None under any other `cvi`.
    is_exact
        Whether the user named the algorithms or the metric, so that no sampled row may move.
    """

    encoder: Encoder
    sample: Sample
    excerpt: Excerpt
    demands: Demands
    projections: Mapping[str, Projection]
    alternatives: tuple[Alternative, ...]
    trials: tuple[Trial, ...]
    score_by_count: tuple[tuple[int, float], ...]
    cvi: str
    confidence: float | None
    is_exact: bool
    drops_noise: bool


def count_labels(labels: Ints, n_clusters: int) -> Ints:
    """Return the number of outliers, then the size of each cluster."""
    return np.bincount(labels + 1, minlength=n_clusters + 1)


@dataclass(frozen=True, eq=False)
class Clustering:
    """The alternative of rank `chosen`, ready to label rows. `labels` are the training rows'."""

    findings: Findings
    chosen: int
    assigner: Assigner
    labels: Ints | Tally

    @property
    def answer(self) -> Alternative:
        return self.findings.alternatives[self.chosen]

    @property
    def counts(self) -> Ints:
        """The number of outliers, then the size of each cluster, among all training rows."""
        if isinstance(self.labels, Tally):
            return self.labels.counts
        return count_labels(self.labels, self.answer.n_clusters)

    def applier(self, method: Callable[[Assigner, Floats], Any]) -> Callable[[Any], Any]:
        """Return a function that runs a method of the assigner over the user's rows."""
        return partial(in_blocks, method, self.assigner, self.findings.encoder)


def in_blocks(
    method: Callable[[Assigner, Floats], Any], assigner: Assigner, encoder: Encoder, rows: Any
) -> Any:
    # Blocks that fit in the processor's cache, with all that is computed from them.
    width = len(encoder.layout.weights) + len(assigner.ids)
    pieces = blocks(rows.shape[0], width, cells=2**17)
    return np.concatenate([method(assigner, encoder.encode(take(rows, p))) for p in pieces])
