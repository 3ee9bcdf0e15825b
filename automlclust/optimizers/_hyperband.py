"""Hyperband and BOHB, with the share of rows as the fidelity."""

from collections.abc import Iterator, Sequence
from itertools import cycle

import numpy as np
from ConfigSpace import ConfigurationSpace

from automlclust.optimizers._base import Request
from automlclust.optimizers._configs import Config, identity
from automlclust.optimizers._proposer import RANDOM_START, Proposer, Result, costs_of
from automlclust.optimizers._surrogates import Surrogate

_ETA = 3


def brackets(budget: int) -> Iterator[tuple[list[int], list[float]]]:
    """Yield, without end, each bracket's number of trials and fidelity at each rung.

    A bracket that the budget would cut short of all rows is left out.
    """
    from smac.intensifier.hyperband_utils import determine_HB

    plan = determine_HB(min_budget=1, max_budget=_ETA**2, eta=_ETA)
    for index in cycle(plan["budgets_in_stage"]):
        counts = [int(count) for count in plan["n_configs_in_stage"][index]]
        if sum(counts) <= budget or len(counts) == 1:
            budget -= sum(counts)
            yield counts, [round(rows) / _ETA**2 for rows in plan["budgets_in_stage"][index]]


class Hyperband:
    """With a `surrogate`, this is BOHB: the model proposes two thirds of each new bracket."""

    def __init__(self, surrogate: Surrogate | None = None) -> None:
        self._surrogate = surrogate

    def start(self, space: ConfigurationSpace, budget: int, seed: int) -> None:
        self._proposer = Proposer(space, seed)
        # BOHB models the highest fidelity alone, which within 60 trials has too few results.
        # So each configuration counts with its result at the highest fidelity that it reached.
        self._latest: dict[str, Result] = {}
        self._unfinished: dict[str, Config] = {}
        self._rungs = self._plan(budget)

    def ask(self) -> Sequence[Request]:
        return next(self._rungs, [])

    def tell(self, request: Request, cost: float | None) -> None:
        key = identity(request.config)
        self._latest[key] = request.config, cost
        if request.fidelity < 1:
            self._unfinished[key] = request.config
        else:
            self._unfinished.pop(key, None)

    def _plan(self, budget: int) -> Iterator[list[Request]]:
        for counts, fidelities in brackets(budget):
            if not (configs := self._entrants(counts[0])):
                break
            for count, fidelity in zip(counts, fidelities, strict=True):
                yield [Request(config, fidelity) for config in configs[:count]]
                configs = self._best_first(configs[:count])
        # With nothing new to try, the rest of the budget goes to those dropped on a sample.
        yield [Request(config) for config in self._best_first(list(self._unfinished.values()))]

    def _entrants(self, count: int) -> list[Config]:
        configs = []
        if self._surrogate and len(self._latest) >= RANDOM_START:
            results = list(self._latest.values())
            configs = self._proposer.promising(count - count // 3, results, self._surrogate)
        return configs + self._proposer.random(count - len(configs))

    def _best_first(self, configs: list[Config]) -> list[Config]:
        costs = costs_of([self._latest[identity(config)] for config in configs])
        return [configs[i] for i in np.argsort(costs, kind="stable")]
