"""Run the real search on labelled data, and record its pool."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from automlclust._typing import Floats, Ints
from automlclust.geometry import principal_axes
from automlclust.indices import INDICES
from automlclust.inputs import as_rows, fit_encoder
from automlclust.metaivm import (
    COMPARED_ROWS,
    LearnedJudge,
    MetaIVM,
    Model,
    Table,
    Verdict,
    partition_features,
)
from automlclust.search import Demands, Effort, Problem
from automlclust.training._quality import agreement, quality
from automlclust.training.generator import FAMILIES, MAX_ROWS, generate
from automlclust.training.paper import paper_features

_COUNT_GIVEN_SHARE = 0.12
_BUDGET = 44


@dataclass(frozen=True, eq=False)
class PoolRecord:
    """One data set's candidates.

    Attributes
    ----------
    labelings
        Their first rows, which is all that the second stage reads.
    agreement
        Their ARI, AMI and balanced F1 against the truth.
    quality
        The target. Without true clusters it rewards an even, compact segmentation.
    rounds
        The size of the pool after each batch of trials.
    paper_features
        The 28 features of the MetaIVM paper, for the baseline.
    """

    family: str
    has_clusters: bool
    table: Table
    labelings: Ints
    agreement: Floats
    quality: Floats
    rounds: tuple[int, ...]
    paper_features: Floats


class _Recorder(LearnedJudge):
    """Steers by the first stage alone, or by two plain features while there is none."""

    rounds: tuple[int, ...] = ()

    def add(self, labelings: Sequence[Ints]) -> Floats:
        self.rounds += (len(self.labelings) + len(labelings),)
        return super().add(labelings)

    def first_stage(self, table: Table) -> Floats:
        if "partition" in self.model.trees:
            return super().first_stage(table)
        return table["view0_modularity"] + table["view0_silhouette"] - 3 * table["view0_cut"]

    def verdict(self) -> Verdict:
        return Verdict(self.scores)


def searched(
    model: Model,
    X: Any,
    n_clusters: int | None,
    seed: int,
    budget: int = _BUDGET,
    sample_size: int = 0,
) -> tuple[Problem, _Recorder]:
    rows, metaivm = as_rows(X), MetaIVM.of(model)
    demands = Demands.parse(n_clusters, None)
    problem = Problem.pose(rows, fit_encoder(rows), demands, metaivm, seed, sample_size=sample_size)
    judge = _Recorder(model, partial(partition_features, [view.points for view in problem.views]))
    search = problem.search(judge, Effort(budget, seed))
    if problem.limits.max_clusters > 1:
        search.run(problem.auto(search.pool, metaivm))
    return problem, judge


def pool_record(problem: Problem, judge: _Recorder, y: Ints, family: str) -> PoolRecord | None:
    if judge.table is None:
        return None
    truth = y[problem.sample.positions]
    has_clusters = len(set(truth) - {-1}) > 1
    agreements = agreement(truth, judge.labelings)
    if has_clusters:
        target = quality(agreements)
    else:
        index = partial(INDICES["calinski_harabasz"].score, problem.views[0].points)
        compactness = np.nan_to_num([index(labels.astype(np.intp)) for labels in judge.labelings])
        target = 0.2 * compactness / (compactness.max() + 1e-12)
    heads = np.array([labels[:COMPARED_ROWS] for labels in judge.labelings], dtype=np.int16)
    X = problem.sample.X
    if X.shape[1] > 200:  # as in the paper
        X = (X - X.mean(axis=0)) @ principal_axes(X[:1000] - X.mean(axis=0))[0][:, :50]
    baseline = paper_features(X, judge.labelings).astype(np.float32)
    return PoolRecord(
        family, has_clusters, judge.table, heads, agreements, target, judge.rounds, baseline
    )


def generated_pool(model: Model, seed: int, families: Sequence[str] = ()) -> PoolRecord | None:
    """Search the seed's data set, from one of `families` if any are given."""
    data = generate(seed, families[seed % len(families)] if families else None)
    n_clusters = len(set(data.y) - {-1})
    is_given = n_clusters > 1 and np.random.default_rng([seed, 1]).random() < _COUNT_GIVEN_SHARE
    if is_given and len(np.unique(data.X, axis=0)) < n_clusters:
        return None
    problem, judge = searched(model, data.X, n_clusters if is_given else None, seed)
    return pool_record(problem, judge, data.y, data.family)


def large_pool(model: Model, seed: int) -> PoolRecord | None:
    """Search as many rows as the sample of a large input has, where chance bumps look sharper."""
    families = [
        name
        for name, family in FAMILIES.items()
        if family.rows[-1] >= 3000 and family.kind != "embedding"
    ]
    X, y, family = generate(seed, families[seed % len(families)], MAX_ROWS)
    return pool_record(*searched(model, X, None, seed, 32, MAX_ROWS), y, family)
