"""The Hyperband and BOHB of the hpbandster package, as AutoML4Clust used them, in process."""

import logging
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np
from ConfigSpace import ConfigurationSpace

from automlclust.optimizers._base import Request
from automlclust.optimizers._hyperband import brackets
from automlclust.optimizers._proposer import plain, private_copy


class HpBandSter:
    def __init__(self, uses_model: bool) -> None:
        self._uses_model = uses_model

    def start(self, space: ConfigurationSpace, budget: int, seed: int) -> None:
        self._random_state: Any = np.random.RandomState(seed).get_state()
        # Outside the logging tree and disabled, because hpbandster logs whole models.
        self._logger = logging.Logger("hpbandster")
        self._logger.disabled = True
        try:
            with self._isolated():
                from hpbandster.optimizers.config_generators import RandomSampling
                from hpbandster.optimizers.config_generators.bohb import BOHB
        except ImportError as error:
            raise ImportError(
                "This optimizer needs automlclust's 'hpbandster' extra, which needs a C compiler."
            ) from error
        space = private_copy(space, seed)
        self._generator = (
            BOHB(space, num_samples=16, logger=self._logger)
            if self._uses_model
            else RandomSampling(space, logger=self._logger)
        )
        self._brackets, self._bracket = enumerate(brackets()), None
        self._running: dict[Request, Any] = {}

    def ask(self) -> Sequence[Request]:
        from hpbandster.optimizers.iterations import SuccessiveHalving

        with self._isolated():
            while self._bracket is None or not (
                runs := list(iter(self._bracket.get_next_run, None))
            ):
                number, (counts, fidelities) = next(self._brackets)
                self._bracket = SuccessiveHalving(
                    number, counts, fidelities, self._generator.get_config, self._logger
                )
        self._running = {Request(plain(run[1]), run[2]): run for run in runs}
        return list(self._running)

    def tell(self, request: Request, cost: float | None) -> None:
        from hpbandster.core.dispatcher import Job

        assert self._bracket is not None
        config_id, config, fidelity = self._running[request]
        job = Job(config_id, config=config, budget=fidelity)
        job.result = None if cost is None else {"loss": cost}
        with self._isolated():
            self._bracket.register_result(job)
            self._generator.new_result(job)

    @contextmanager
    def _isolated(self) -> Iterator[None]:
        """hpbandster draws from NumPy's global generator, so lend it ours and put that back."""
        outer = np.random.get_state()  # noqa: NPY002
        np.random.set_state(self._random_state)  # noqa: NPY002
        try:
            with warnings.catch_warnings(action="ignore"):
                yield
        finally:
            self._random_state = np.random.get_state()  # noqa: NPY002
            np.random.set_state(outer)  # noqa: NPY002
