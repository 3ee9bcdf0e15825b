"""The step from a partition of the sample to the labels of all rows."""

import math
from dataclasses import replace
from typing import Any

import numpy as np

from automlclust._threads import quiet_single_thread
from automlclust._typing import Floats, Ints
from automlclust.assign import Assigner, fit_assigner, with_sizes
from automlclust.geometry import Points
from automlclust.inputs import Encoder, take
from automlclust.result._alternatives import alternatives
from automlclust.result._clustering import Clustering, Findings, in_blocks
from automlclust.result._excerpt import take_excerpt
from automlclust.result._population import Population, Tally
from automlclust.search import Problem, Search, numbered_by_appearance

# These drop the rows' lengths, or turn some columns or axes down.
_LOSSY_VIEWS = ("unit", "angular", "focused", "continuous", "reduced")
_RESIZINGS = 6
_RESIZING_CELLS = 20_000_000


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
        answers = alternatives(
            search,
            problem.demands,
            len(sample.X),
            problem.views[0].name,
            problem.algorithms is not None,
        )
    by_count = {c.n_clusters: score for c, score in reversed(search.pool.ranked())}
    excerpt = take_excerpt(rows, encoder, sample)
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
        deadline = search.effort.deadline()
        if clustering := adopt(remaining, 0, rows, sample.reserve, points, population, deadline):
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
    deadline: float = np.inf,
) -> Clustering | None:
    """Label all rows by one alternative. Return None if the result breaks the demands."""
    answer = findings.alternatives[rank]
    view, demands = answer.config["view"], findings.demands
    projection = findings.projections[view]
    # An embedding has no columns worth judging by themselves.
    hides_outliers = view in _LOSSY_VIEWS and findings.encoder.layout.kind != "embedded"
    points = points or Points(projection(findings.sample.X))
    with quiet_single_thread():
        assigner = fit_assigner(
            projection,
            points,
            answer.labels,
            reserve,
            is_exact=findings.is_exact or demands.min_size > 1,
            drops_noise=findings.drops_noise,
            marks=answer.noise if findings.is_exact else None,
            encoded=findings.sample.X if hides_outliers else None,
            deadline=deadline,
        )
    # The sample only estimated the sizes, and outliers have left since.
    for attempt in range(_RESIZINGS + 1):
        labels = in_blocks(Assigner.labels, assigner, findings.encoder, rows)
        unordered = Clustering(findings, rank, assigner, labels)
        counts = population.count(unordered) if population else unordered.counts
        sizes = counts[1:]
        too_small = sizes < demands.min_size
        if np.sum(~too_small) >= demands.min_clusters:
            break
        if attempt == _RESIZINGS or demands.min_size == 1 or sizes.mean() < demands.min_size:
            return None
        assigner = _resized(assigner, findings, rows, counts, attempt)
    if too_small.any():
        merged = numbered_by_appearance(points.relabel(answer.labels, too_small[answer.labels]))
        answers = [replace(a, labels=merged) if a is answer else a for a in findings.alternatives]
        findings = replace(findings, alternatives=tuple(answers))
        return adopt(findings, rank, rows, reserve, points, population, deadline)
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


def _resized(
    assigner: Assigner, findings: Findings, rows: Any, counts: Ints, attempt: int
) -> Assigner:
    """Shift the borders toward `min_cluster_size`. Each attempt leaves more room for error."""
    sizes, min_size = counts[1:], findings.demands.min_size
    width = max(len(sizes), len(findings.encoder.layout.weights))
    step = math.ceil(rows.shape[0] * width / _RESIZING_CELLS)
    X = findings.encoder.encode(take(rows, np.arange(0, rows.shape[0], step)))
    share = len(X) / counts.sum()
    cushion = min((4**attempt - 1) / share, (sizes.mean() - min_size) / 2)
    with quiet_single_thread():
        return with_sizes(assigner, X, (min_size + int(cushion) - sizes) * share)
