"""MetaIVM at work on one data set."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from automlclust._typing import Floats, Ints
from automlclust.metaivm._features import Table
from automlclust.metaivm._model import Model
from automlclust.metaivm._pool_features import pool_features, shortlist

# Bounds the memory of one pass over the features.
_BATCH = 64


@dataclass(frozen=True, eq=False)
class Verdict:
    """A judge's view of the whole pool. Only MetaIVM knows more than the scores.

    Attributes
    ----------
    scores
        One per partition, higher is better.
    confidence
        The best partition's expected agreement with the true clusters, from 0 to 1.
    no_clusters
        The chance that the data has no clusters at all.
    gain
        The agreement that further search is expected to add.
    error
        What a user's index last raised, if anything.
    """

    scores: Floats
    confidence: float | None = None
    no_clusters: float = 0.0
    gain: float = np.inf
    error: str = ""


class LearnedJudge:
    """Scores partitions as they arrive, and ranks the pool on request."""

    def __init__(self, model: Model, describe: Callable[[Sequence[Ints]], Table]) -> None:
        self.model, self._describe = model, describe
        self.labelings: list[Ints] = []
        self.table: Table | None = None
        self.scores: Floats = np.empty(0)

    def add(self, labelings: Sequence[Ints]) -> Floats:
        batches = (labelings[start : start + _BATCH] for start in range(0, len(labelings), _BATCH))
        return self.add_described(labelings, reduce(Table.stacked, map(self._describe, batches)))

    def add_described(self, labelings: Sequence[Ints], table: Table) -> Floats:
        scores = self.first_stage(table)
        self.table = table if self.table is None else self.table.stacked(table)
        self.scores = np.r_[self.scores, scores]
        self.labelings += labelings
        return scores

    def first_stage(self, table: Table) -> Floats:
        return self.model.trees["partition"](table)

    def verdict(self) -> Verdict:
        assert self.table is not None
        trees = self.model.trees
        listed, table = second_stage_table(self.table, self.scores, self.labelings)
        listed_scores = trees["pool"](table)
        # The others keep their order, behind the shortlist.
        scores = self.scores - self.scores[listed].mean() + listed_scores.mean()
        unlisted = np.ones(len(scores), dtype=bool)
        unlisted[listed] = False
        lead = scores[unlisted].max(initial=-np.inf) - np.median(listed_scores)
        scores[unlisted] -= max(lead + 1e-6, 0)
        scores[listed] = listed_scores
        winner = table.take([int(listed_scores.argmax())])
        confidence = float(np.clip(trees["confidence"](winner)[0], 0, 1))
        return Verdict(
            scores - scores.max() + confidence,
            confidence,
            no_clusters=float(trees["no_clusters"](winner)[0]),
            gain=float(trees["gain"](winner)[0]),
        )


def second_stage_table(
    table: Table, scores: Floats, labelings: Sequence[Ints]
) -> tuple[Ints, Table]:
    """Return the pool's shortlist and its features."""
    listed = shortlist(scores, table["n_clusters"])
    return listed, pool_features(table.take(listed), scores[listed], [labelings[i] for i in listed])
