"""Run one configuration on the sample."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from automlclust._typing import Ints
from automlclust.algorithms import Algorithm, Limits
from automlclust.geometry import Points
from automlclust.optimizers import Request
from automlclust.search._moves import Refinement
from automlclust.search._pool import Candidate
from automlclust.search._space import own_parameters
from automlclust.search._tidy import tidy
from automlclust.views import Sample

_FEWEST_ROWS = 60


@dataclass(frozen=True, eq=False)
class SampleRunner:
    sample: Sample
    views: Mapping[str, Points]
    algorithms: Mapping[str, Algorithm]
    limits: Limits
    min_size: int

    def sample_size(self, request: Request) -> int:
        n = self.limits.n_rows
        if isinstance(request, Refinement):
            return n
        n_clusters = own_parameters(request.config).get("n_clusters") or self.limits.min_clusters
        wanted = max(round(request.fidelity * n), _FEWEST_ROWS, 3 * n_clusters)
        return min(wanted, n, self.algorithms[request.config["algorithm"]].max_rows or n)

    def run(self, request: Request, seed: int) -> list[Candidate]:
        if (points := self.views.get(request.config["view"])) is None:
            raise ValueError(f"the view must be one of {', '.join(self.views)}")
        found = []
        for raw in self._labelings(request, points, seed):
            labels = tidy(raw, points, self.sample, self.limits, self.min_size)
            if labels is not None:
                noise = raw[self.sample.twins] < 0 if raw.min() < 0 else None
                found.append(Candidate(labels, request.config, noise))
        return found

    def _labelings(self, request: Request, points: Points, seed: int) -> list[Ints]:
        if isinstance(request, Refinement):
            return request.run(points)
        head = points.head(self.sample_size(request))
        algorithm = self.algorithms[request.config["algorithm"]]
        labelings = algorithm.run(head, self.limits, seed, **own_parameters(request.config))
        for labels in labelings:
            if np.shape(labels) != (len(head),):
                raise ValueError(f"got labels of shape {np.shape(labels)} for {len(head)} rows")
        return [points.extend(np.asarray(labels, dtype=np.intp)) for labels in labelings]
