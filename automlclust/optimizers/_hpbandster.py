"""The Hyperband and BOHB of the hpbandster package, as AutoML4Clust used them, in process."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from ConfigSpace import ConfigurationSpace

from automlclust.optimizers._base import Request
from automlclust.optimizers._configs import Config, plain, private_copy
from automlclust.optimizers._hyperband import brackets
from automlclust.optimizers._proposer import Proposer


class _SpaceUsedUp(Exception):
    """Raised through hpbandster, which expects a new configuration whenever it asks."""


class HpBandSter:
    """Drives hpbandster's brackets and samplers directly, so it needs no name server."""

    def __init__(self, uses_model: bool) -> None:
        self._uses_model = uses_model
        try:
            with warnings.catch_warnings(action="ignore"):
                import hpbandster.optimizers  # noqa: F401
        except ImportError as error:
            raise ImportError(
                "This optimizer needs the 'hpbandster' extra, which needs a C compiler: "
                'pip install ".[hpbandster]"'
            ) from error

    def start(self, space: ConfigurationSpace, budget: int, seed: int) -> None:
        from hpbandster.optimizers.config_generators import RandomSampling
        from hpbandster.optimizers.config_generators.bohb import BOHB

        # Outside the logging tree and disabled, because hpbandster logs whole models.
        logger = logging.Logger("hpbandster")
        logger.disabled = True
        self._random_state: Any = np.random.RandomState(seed).get_state()
        self._proposer = Proposer(space, seed + 1)
        space = private_copy(space, seed)
        with self._isolated():
            # The default of 64 samples per proposal takes three times as long.
            self._sampler = (
                BOHB(space, num_samples=16, logger=logger)
                if self._uses_model
                else RandomSampling(space, logger=logger)
            )
        self._rungs = self._plan(budget, logger)
        self._running: dict[Request, Any] = {}

    def ask(self) -> Sequence[Request]:
        with self._isolated():
            runs = next(self._rungs, [])
        self._running = {Request(run[1], run[2]): run for run in runs}
        return list(self._running)

    def tell(self, request: Request, cost: float | None) -> None:
        from hpbandster.core.dispatcher import Job

        config_id, config, fidelity = self._running[request]
        job = Job(config_id, config=config, budget=fidelity)
        job.result = None if cost is None else {"loss": cost}
        with self._isolated():
            self._bracket.register_result(job)
            self._sampler.new_result(job)

    def _plan(self, budget: int, logger: logging.Logger) -> Iterator[list[Any]]:
        from hpbandster.optimizers.iterations import SuccessiveHalving

        for number, (counts, fidelities) in enumerate(brackets(budget)):
            self._bracket = SuccessiveHalving(number, counts, fidelities, self._new_config, logger)
            yield from iter(lambda: list(iter(self._next_run, None)), [])
            if not self._bracket.data:
                return

    def _next_run(self) -> Any:
        bracket = self._bracket
        try:
            return bracket.get_next_run()
        except _SpaceUsedUp:
            bracket.num_configs[bracket.stage] = bracket.actual_num_configs[bracket.stage]
            return self._next_run()

    def _new_config(self, fidelity: float) -> tuple[Config, dict[str, Any]]:
        """hpbandster repeats itself, so swap a repeat for a random configuration that is new."""
        config, details = self._sampler.get_config(fidelity)
        if self._proposer.claim(config):
            return plain(config), details
        if not (others := self._proposer.random(1)):
            raise _SpaceUsedUp
        return others[0], {}

    @contextmanager
    def _isolated(self) -> Iterator[None]:
        """hpbandster draws from NumPy's global generator, so lend it ours and put that back."""
        outer = np.random.get_state()  # noqa: NPY002
        np.random.set_state(self._random_state)  # noqa: NPY002
        try:
            with warnings.catch_warnings(action="ignore"), np.errstate(all="ignore"):
                yield
        finally:
            self._random_state = np.random.get_state()  # noqa: NPY002
            np.random.set_state(outer)  # noqa: NPY002
