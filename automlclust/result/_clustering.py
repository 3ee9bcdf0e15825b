"""The fitted state, as plain data, and the step from a partition of the sample to all labels."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, NoReturn

import numpy as np
import pandas as pd
from scipy import sparse

from automlclust._threads import quiet_single_thread
from automlclust._typing import Floats, Ints
from automlclust.assign import Assigner, fit_assigner
from automlclust.geometry import Points
from automlclust.inputs import Encoder, blocks, take
from automlclust.result._alternatives import Alternative, alternatives
from automlclust.search import Demands, Problem, Search, Trial
from automlclust.views import Projection, Sample

_MOST_ROWS_KEPT_WHOLE = 5000


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Training rows as the user knows them, without the left-out columns, to describe clusters by.

    Attributes
    ----------
    positions, weights
        Where each row stands in the input, and how many rows it stands for. They are all rows
        of a small input, and the sample of a large one.
    table
        Their cells, or None for sparse rows and distances. It has the columns but no rows
        where the cells would repeat `Sample.X`.
    nonzeros
        For wide sparse rows, the column indices and the row starts of the nonzero cells.
    """

    positions: Ints
    weights: Floats
    table: pd.DataFrame | None = None
    nonzeros: tuple[Ints, Ints] | None = None


def _excerpt(rows: Any, encoder: Encoder, sample: Sample) -> Excerpt:
    n_rows, positions, weights = rows.shape[0], sample.positions, sample.weights
    if len(np.unique(positions)) < n_rows <= _MOST_ROWS_KEPT_WHOLE:
        positions, weights = np.arange(n_rows), np.ones(n_rows)
    if isinstance(rows, np.ndarray) and encoder.readable(rows[:1]) is None:
        return Excerpt(positions, weights)  # without copying a distance matrix
    kept = take(rows, positions)
    if (table := encoder.readable(kept)) is not None:
        is_repeat = encoder.layout.kind == "numeric" and np.array_equal(table, sample.X)
        return Excerpt(positions, weights, table.iloc[:0].copy() if is_repeat else table)
    marks = sparse.csr_array(kept, copy=True)
    marks.data = (np.abs(marks.data) > 0) & ~np.isin(marks.indices, list(encoder.left_out))
    marks.eliminate_zeros()
    return Excerpt(positions, weights, nonzeros=(marks.indices, marks.indptr))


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


@dataclass(frozen=True, eq=False)
class Population:
    """Data too large to hold, of which only the rows at the rising `positions` were fetched.

    `count` labels all of it, and returns what `count_labels` would.
    """

    n_rows: int
    positions: Ints
    count: Callable[["Clustering"], Ints]

    def scale_up(self, problem: Problem, demands: Demands) -> Problem:
        """Restate a problem about the fetched rows so that its sizes count all rows."""
        sample = problem.sample
        weights = sample.weights * (self.n_rows / len(self.positions))
        limits = demands.limits(self.n_rows, len(sample.X), len(np.unique(sample.twins)))
        sample = replace(sample, weights=weights)
        return replace(problem, sample=sample, demands=demands, limits=limits)


@dataclass(frozen=True, eq=False, repr=False)
class Tally:
    """Stands for a population's labels: their `counts`, and those `known` at rising `positions`."""

    counts: Ints
    positions: Ints
    known: Ints

    def __len__(self) -> int:
        return int(self.counts.sum())

    def __getitem__(self, positions: Ints) -> Ints:
        if not isinstance(positions, np.ndarray) or not np.isin(positions, self.positions).all():
            self.__array__()
        return self.known[np.searchsorted(self.positions, positions)]

    def __array__(self, *args: Any, **kwargs: Any) -> NoReturn:
        raise ValueError("A saved or copied model keeps no labels of Dask data: call predict(X).")

    def __repr__(self) -> str:
        return f"<the labels of {len(self):,} rows of Dask data, which predict(X) gives>"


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
        return partial(_in_blocks, method, self.assigner, self.findings.encoder)


def _in_blocks(
    method: Callable[[Assigner, Floats], Any], assigner: Assigner, encoder: Encoder, rows: Any
) -> Any:
    # Blocks that fit in the processor's cache, with all that is computed from them.
    width = len(encoder.layout.weights) + len(assigner.ids)
    pieces = blocks(rows.shape[0], width, cells=2**17)
    return np.concatenate([method(assigner, encoder.encode(take(rows, p))) for p in pieces])


def conclude(
    rows: Any,
    encoder: Encoder,
    problem: Problem,
    search: Search,
    cvi: str,
    drops_noise: bool,
    population: Population | None = None,
) -> Clustering:
    """Label all rows by the best answer that still meets the demands when it is applied to them."""
    sample, views = problem.sample, {view.name: view for view in problem.views}
    with quiet_single_thread():
        answers = alternatives(search, problem.demands, len(sample.X), problem.views[0].name)
    by_count = {c.n_clusters: score for c, score in reversed(search.pool.ranked())}
    excerpt = _excerpt(rows, encoder, sample)
    if population:
        sample = replace(sample, positions=population.positions[sample.positions])
        excerpt = replace(excerpt, positions=population.positions[excerpt.positions])
    findings = Findings(
        encoder=encoder,
        sample=replace(sample, reserve=None, distances=None),
        excerpt=excerpt,
        demands=problem.demands,
        projections={name: view.projection for name, view in views.items()},
        alternatives=tuple(answers),
        trials=tuple(search.trials),
        score_by_count=tuple(sorted(by_count.items())),
        cvi=cvi,
        confidence=search.pool.verdict().confidence,
        is_exact=problem.algorithms is not None or sample.distances is not None,
        drops_noise=drops_noise,
    )
    for rank, answer in enumerate(answers):
        remaining = replace(findings, alternatives=tuple(answers[rank:]))
        points = views[answer.config["view"]].points
        if clustering := adopt(remaining, 0, rows, sample.reserve, points, population):
            return clustering
    raise ValueError(
        "No clustering of the sample kept the demanded n_clusters and min_cluster_size when it "
        "was applied to all rows. Loosen one of them"
        + (", or set noise=False." if drops_noise else ".")
    )


def adopt(
    findings: Findings,
    rank: int,
    rows: Any,
    reserve: Floats | None,
    points: Points | None = None,
    population: Population | None = None,
) -> Clustering | None:
    """Label all rows by one alternative. Return None if the result breaks the demands."""
    answer = findings.alternatives[rank]
    projection = findings.projections[answer.config["view"]]
    with quiet_single_thread():
        assigner = fit_assigner(
            projection,
            points or Points(projection(findings.sample.X)),
            answer.labels,
            reserve,
            is_exact=findings.is_exact or findings.demands.min_size > 1,
            drops_noise=findings.drops_noise,
            marks=answer.noise if findings.is_exact else None,
        )
    labels = _in_blocks(Assigner.labels, assigner, findings.encoder, rows)
    unordered = Clustering(findings, rank, assigner, labels)
    counts = population.count(unordered) if population else unordered.counts
    if not findings.demands.are_met(sizes := counts[1:]):
        return None
    by_size = np.argsort(-sizes, kind="stable")
    ids = np.argsort(by_size)
    assigner, labels = replace(assigner, ids=ids), np.append(ids, -1)[labels]
    if not population:
        return Clustering(findings, rank, assigner, labels)
    kept = np.unique(findings.excerpt.positions)
    known = labels[np.searchsorted(population.positions, kept)]
    return Clustering(
        findings, rank, assigner, Tally(np.r_[counts[0], sizes[by_size]], kept, known)
    )
