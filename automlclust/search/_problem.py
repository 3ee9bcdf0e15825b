"""Everything that is settled before the first trial."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from ConfigSpace import ConfigurationSpace

from automlclust.algorithms import DEFAULT_ALGORITHMS, Algorithm, Limits, algorithm
from automlclust.inputs import Encoder
from automlclust.metaivm import MetaIVM, best_views, portfolio
from automlclust.search._auto import Auto
from automlclust.search._demands import Demands
from automlclust.search._loop import Effort, Search
from automlclust.search._pool import Judge, Pool
from automlclust.search._runner import SampleRunner
from automlclust.search._space import build_space
from automlclust.views import Sample, View, build_views, draw_sample

_ROWS_PER_DEMANDED_CLUSTER = 5
# The views and the first trial cannot be cut short, so a short time limit gets a smaller sample.
_ROWS_PER_SECOND = 3000
_FEWEST_HURRIED_ROWS = 1000


@dataclass(frozen=True, eq=False)
class Problem:
    """`views` are in order of promise. `algorithms` is None unless the user named them."""

    sample: Sample
    demands: Demands
    limits: Limits
    views: list[View]
    algorithms: Mapping[str, Algorithm] | None

    @classmethod
    def pose(
        cls,
        rows: Any,
        encoder: Encoder,
        demands: Demands,
        metaivm: MetaIVM,
        seed: int,
        view_names: Sequence[str] | None = None,
        algorithms: Sequence[Any] | None = None,
        sample_size: int = 0,
        time_limit: float = np.inf,
    ) -> "Problem":
        specs = None if algorithms is None else _by_name([algorithm(a) for a in algorithms])
        sample_size = max(sample_size, _ROWS_PER_DEMANDED_CLUSTER * demands.min_clusters)
        affordable = max(_ROWS_PER_SECOND * time_limit, _FEWEST_HURRIED_ROWS)
        sample = draw_sample(rows, encoder, seed, sample_size, affordable)
        limits = demands.limits(rows.shape[0], len(sample.X), len(np.unique(sample.twins)))
        if specs and demands.max_clusters is None:
            # A count that the user wrote into an algorithm overrides the usual ceiling.
            counts = [np.max(spec.narrowed.get("n_clusters") or 0) for spec in specs.values()]
            limits = replace(limits, max_clusters=int(max(limits.max_clusters, *counts)))
        views = build_views(sample, encoder.layout, view_names)
        if limits.max_clusters == 1:
            views = views[:1]
        elif view_names is None:
            views = best_views(metaivm.model, views)
        return cls(sample, demands, limits, views, specs)

    @property
    def _specs(self) -> Mapping[str, Algorithm]:
        return self.algorithms or {spec.name: spec for spec in DEFAULT_ALGORITHMS}

    def space(self) -> ConfigurationSpace:
        subspaces = {name: spec.space(self.limits) for name, spec in self._specs.items()}
        return build_space([view.name for view in self.views], subspaces)

    def runner(self) -> SampleRunner:
        points = {view.name: view.points for view in self.views}
        return SampleRunner(self.sample, points, self._specs, self.limits, self.demands.min_size)

    def search(self, judge: Judge, effort: Effort) -> Search:
        return Search(self.space(), self.runner(), Pool(judge), effort)

    def auto(self, pool: Pool, metaivm: MetaIVM) -> Auto:
        first_trials = portfolio(metaivm.model, self.views)
        return Auto(pool, self.limits, first_trials, may_refine=self.algorithms is None)


def _by_name(specs: Sequence[Algorithm]) -> dict[str, Algorithm]:
    named: dict[str, Algorithm] = {}
    for position, spec in enumerate(specs):
        named[f"{spec.name}_{position}" if spec.name in named else spec.name] = spec
    return named
