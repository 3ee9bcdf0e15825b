"""Learn which views to choose and which configurations to try first."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from automlclust._typing import Floats, Ints
from automlclust.inputs import fit_encoder
from automlclust.metaivm import (
    SCORED_VIEWS,
    Model,
    Table,
    Trees,
    best_views,
    data_kind,
    view_features,
)
from automlclust.optimizers import Request
from automlclust.search import Demands, Problem, wish
from automlclust.training._boosting import fit_trees
from automlclust.training._quality import agreement, quality
from automlclust.training.generator import generate
from automlclust.views import build_views, draw_sample

# Each entry is an algorithm, its hyperparameters, and its rough cost, scoring included.
_MENU: list[tuple[str, dict[str, Any], float]] = [
    ("agglomerative", {"linkage": "ward"}, 1.0),
    ("graph_linkage", {"balance": 0.8}, 1.2),
    ("graph_linkage", {"balance": 0.2}, 1.2),
    ("density_peaks", {"smoothing": 1}, 0.8),
    ("density_peaks", {"smoothing": 6}, 0.6),
    ("diffusion", {"steps": 4}, 1.2),
    ("diffusion", {"steps": 16}, 1.2),
    ("agglomerative", {"linkage": "average"}, 1.0),
    ("agglomerative", {"linkage": "single"}, 1.0),
    ("genie", {"gini_threshold": 0.1, "min_samples": 1, "noise": False}, 1.0),
    ("genie", {"gini_threshold": 0.3, "min_samples": 1, "noise": False}, 1.0),
    ("genie", {"gini_threshold": 0.5, "min_samples": 1, "noise": False}, 1.0),
    ("genie", {"gini_threshold": 0.3, "min_samples": 6, "noise": False}, 1.0),
    ("genie", {"gini_threshold": 0.7, "min_samples": 6, "noise": False}, 1.0),
    ("hdbscan", {"min_samples": 6, "min_cluster_size": 12, "selection": "eom"}, 0.6),
    ("leiden", {"resolution": 0.3}, 0.5),
    ("leiden", {"resolution": 1.0}, 0.5),
    ("leiden", {"resolution": 3.0}, 0.6),
]
_VIEW_PROBES = _MENU[:2]
_PORTFOLIO_SIZE = 11
_MAX_ROWS = 1000


@dataclass(frozen=True, eq=False)
class ViewRecord:
    family: str
    table: Table
    quality: Floats


@dataclass(frozen=True, eq=False)
class MenuRecord:
    """`quality` is by rank of view, then by menu entry."""

    kind: str
    quality: Floats


def _posed(seed: int) -> tuple[Problem, Ints, str] | None:
    """Pose a generated data set with all its views, if it has clusters."""
    data = generate(seed)
    kept = np.random.default_rng(seed).permutation(len(data.X))[:_MAX_ROWS]
    X, y = data.X[kept], data.y[kept]
    encoder = fit_encoder(X)
    sample = draw_sample(X, encoder, seed)
    limits = Demands().limits(len(X), len(sample.X), len(np.unique(sample.twins)))
    if len(set(y) - {-1}) < 2 or limits.max_clusters < 2:
        return None
    problem = Problem(sample, Demands(), limits, build_views(sample, encoder.layout), None)
    return problem, y[sample.positions], data.family


def _qualities(problem: Problem, truth: Ints, config: Mapping[str, Any]) -> Floats:
    found = problem.runner().run(Request(config), seed=0)
    return quality(agreement(truth, [candidate.labels for candidate in found]))


def view_record(seed: int) -> ViewRecord | None:
    if not (posed := _posed(seed)) or len(posed[0].views) < 2:
        return None
    problem, truth, family = posed
    reached = []
    for view in problem.views:
        probes = [wish(view.name, name, **parameters) for name, parameters, _ in _VIEW_PROBES]
        bests = [_qualities(problem, truth, probe).max(initial=0) for probe in probes]
        reached.append((max(bests) + np.mean(bests)) / 2)
    return ViewRecord(family, view_features(problem.views), np.array(reached))


def fit_view_trees(records: list[ViewRecord]) -> Trees:
    targets = [record.quality - record.quality.max() for record in records]
    tables = [record.table for record in records]
    return fit_trees(tables, targets, rounds=300, max_depth=5, min_child_weight=20, eta=0.04)


def menu_record(model: Model, seed: int) -> MenuRecord | None:
    if not (posed := _posed(seed)):
        return None
    problem, truth, _ = posed
    problem = replace(problem, views=best_views(model, problem.views))
    reached = [
        [
            _qualities(problem, truth, wish(view.name, name, **parameters)).max(initial=0)
            for name, parameters, _ in _MENU
        ]
        for view in problem.views
    ]
    reached += [reached[0]] * (SCORED_VIEWS - len(reached))
    return MenuRecord(data_kind(problem.views[0].points), np.array(reached))


def fit_portfolios(records: list[MenuRecord]) -> dict[str, list[dict[str, Any]]]:
    """For each kind of data, keep adding the trial that most raises the best result per cost."""
    costs = np.tile([cost for _, _, cost in _MENU], SCORED_VIEWS)
    portfolios: dict[str, list[dict[str, Any]]] = {}
    for kind in "low", "middle", "high":
        of_kind = [record for record in records if record.kind == kind] or records
        qualities = np.array([record.quality.ravel() for record in of_kind])
        best, portfolios[kind] = np.zeros((len(qualities), 1)), []
        for step in range(_PORTFOLIO_SIZE):
            gains = np.maximum(qualities - best, 0).mean(axis=0)
            # The first trial must stand alone, since the search may stop soon after it.
            chosen = int(np.argmax(gains / costs if step else gains))
            best = np.maximum(best, qualities[:, [chosen]])
            rank, entry = divmod(chosen, len(_MENU))
            name, parameters, _ = _MENU[entry]
            portfolios[kind].append({**wish("", name, **parameters), "view": rank})
    return portfolios
