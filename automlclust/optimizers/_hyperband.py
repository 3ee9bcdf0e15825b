"""Hyperband and BOHB, with the share of rows as the fidelity."""

from collections.abc import Iterator, Sequence
from itertools import cycle

import numpy as np
from ConfigSpace import ConfigurationSpace

from automlclust.optimizers._base import Request
from automlclust.optimizers._bayes import RANDOM_START
from automlclust.optimizers._proposer import Config, Proposer, Result, costs_of
from automlclust.optimizers._surrogates import forest

_ETA = 3


def brackets() -> Iterator[tuple[list[int], list[float]]]:
    """Yield, without end, each bracket's number of trials and fidelity at each rung."""
    from smac.intensifier.hyperband_utils import determine_HB

    plan = determine_HB(min_budget=1, max_budget=_ETA**2, eta=_ETA)
    for index in cycle(plan["budgets_in_stage"]):
        fidelities = [round(rows) / _ETA**2 for rows in plan["budgets_in_stage"][index]]
        yield [int(count) for count in plan["n_configs_in_stage"][index]], fidelities


class Hyperband:
    """With `uses_model`, this is BOHB: a forest proposes two thirds of each new bracket."""

    def __init__(self, uses_model: bool) -> None:
        self._uses_model = uses_model

    def start(self, space: ConfigurationSpace, budget: int, seed: int) -> None:
        self._proposer = Proposer(space, seed)
        self._results: dict[float, list[Result]] = {}
        self._rungs = self._plan()

    def ask(self) -> Sequence[Request]:
        return next(self._rungs, [])

    def tell(self, request: Request, cost: float | None) -> None:
        self._results.setdefault(request.fidelity, []).append((request.config, cost))

    def _plan(self) -> Iterator[list[Request]]:
        for counts, fidelities in brackets():
            if not (configs := self._entrants(counts[0])):
                return
            for count, fidelity in zip(counts, fidelities, strict=True):
                configs = configs[:count]
                yield [Request(config, fidelity) for config in configs]
                costs = costs_of(self._results[fidelity][-len(configs) :])
                configs = [configs[i] for i in np.argsort(costs, kind="stable")]

    def _entrants(self, count: int) -> list[Config]:
        # BOHB models the highest fidelity alone, which within 60 trials has too few results.
        # So each configuration counts with its result at the highest fidelity that it reached.
        latest = {id(c): (c, cost) for f in sorted(self._results) for c, cost in self._results[f]}
        configs = []
        if self._uses_model and len(latest) >= RANDOM_START:
            configs = self._proposer.promising(count - count // 3, list(latest.values()), forest)
        return configs + self._proposer.random(count - len(configs))
