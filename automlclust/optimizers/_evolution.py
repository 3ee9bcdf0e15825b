"""An evolutionary search in which the best of parents and children survive."""

from collections.abc import Sequence

import numpy as np
from ConfigSpace import ConfigurationSpace

from automlclust.optimizers._base import Request
from automlclust.optimizers._proposer import Proposer, Result, costs_of

_GENERATION = 10
_SURVIVORS = 5
# Mutation keeps the algorithm, so only newcomers can bring another.
_NEWCOMERS = 2


class Evolution:
    """Breeds each generation from the best configurations so far."""

    def start(self, space: ConfigurationSpace, budget: int, seed: int) -> None:
        self._proposer = Proposer(space, seed)
        self._results: list[Result] = []

    def ask(self) -> Sequence[Request]:
        configs = []
        if self._results:
            best = np.argsort(costs_of(self._results), kind="stable")[:_SURVIVORS]
            parents = [self._results[position][0] for position in best]
            configs = self._proposer.offspring(_GENERATION - _NEWCOMERS, parents)
        configs += self._proposer.random(_GENERATION - len(configs))
        return [Request(config) for config in configs]

    def tell(self, request: Request, cost: float | None) -> None:
        self._proposer.claim(request.config)
        self._results.append((request.config, cost))
