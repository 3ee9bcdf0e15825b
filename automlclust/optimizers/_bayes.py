"""Random search and Bayesian optimization."""

from collections.abc import Sequence

from ConfigSpace import ConfigurationSpace

from automlclust.optimizers._base import Request
from automlclust.optimizers._proposer import Proposer, Result
from automlclust.optimizers._surrogates import SURROGATES

RANDOM_START = 8
_BATCH = 4


class RandomSearch:
    def start(self, space: ConfigurationSpace, budget: int, seed: int) -> None:
        self._proposer = Proposer(space, seed)
        self._results: list[Result] = []

    def ask(self) -> Sequence[Request]:
        return [Request(config) for config in self._proposer.random(RANDOM_START)]

    def tell(self, request: Request, cost: float | None) -> None:
        self._proposer.exclude(request.config)
        self._results.append((request.config, cost))


class Bayes(RandomSearch):
    """Follows a model of the cost. Results told before the first ask replace the random start."""

    def __init__(self, surrogate: str) -> None:
        self._surrogate = SURROGATES[surrogate]

    def ask(self) -> Sequence[Request]:
        if len(self._results) < RANDOM_START:
            return super().ask()
        # One random trial per batch guards against a model that is wrong.
        configs = self._proposer.promising(_BATCH - 1, self._results, self._surrogate)
        return [Request(config) for config in configs + self._proposer.random(1)]
