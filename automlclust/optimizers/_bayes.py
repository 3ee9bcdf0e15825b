"""Random search and Bayesian optimization."""

from collections.abc import Sequence

from ConfigSpace import ConfigurationSpace

from automlclust.optimizers._base import Request
from automlclust.optimizers._proposer import RANDOM_START, Proposer, Result
from automlclust.optimizers._surrogates import SURROGATES, Surrogate

_RANDOM_BATCH = 8
_MODEL_BATCH = 4


class RandomSearch:
    """Samples the space without repeats."""

    def start(self, space: ConfigurationSpace, budget: int, seed: int) -> None:
        self._proposer = Proposer(space, seed)

    def ask(self) -> Sequence[Request]:
        return [Request(config) for config in self._proposer.random(_RANDOM_BATCH)]

    def tell(self, request: Request, cost: float | None) -> None:
        self._proposer.claim(request.config)


class Bayes:
    """Bayesian optimization by expected improvement.

    `tell` also takes configurations of the space that were never asked for. They are not
    repeated, and eight of them replace the random start.

    Parameters
    ----------
    surrogate
        "forest" is SMAC's random forest. "gp" is a Gaussian process that does not import SMAC.
        A callable ``(space, seed, tried, costs, challengers)`` gets ConfigSpace's vectors as
        rows, and returns each challenger's expected improvement.
    """

    def __init__(self, surrogate: str | Surrogate = "forest") -> None:
        if isinstance(surrogate, str):
            if surrogate not in SURROGATES:
                names = ", ".join(SURROGATES)
                raise ValueError(f"Unknown surrogate {surrogate!r}. Choose from {names}.")
            surrogate = SURROGATES[surrogate]
        self._surrogate = surrogate

    def start(self, space: ConfigurationSpace, budget: int, seed: int) -> None:
        self._proposer = Proposer(space, seed)
        self._results: list[Result] = []

    def ask(self) -> Sequence[Request]:
        if len(self._results) < RANDOM_START:
            configs = self._proposer.random(_MODEL_BATCH)
        else:
            # One random trial per batch guards against a model that is wrong.
            configs = self._proposer.promising(_MODEL_BATCH - 1, self._results, self._surrogate)
            configs += self._proposer.random(1)
        return [Request(config) for config in configs]

    def tell(self, request: Request, cost: float | None) -> None:
        self._proposer.claim(request.config)
        self._results.append((request.config, cost))
