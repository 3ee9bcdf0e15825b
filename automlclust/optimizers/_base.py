"""The contract between the search loop and an optimizer."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, runtime_checkable

from ConfigSpace import ConfigurationSpace


@dataclass(frozen=True, eq=False)
class Request:
    """One trial that an optimizer asks for.

    `config` holds the active hyperparameters as plain Python values. `fidelity`, in (0, 1], is
    the share of the sampled rows that the algorithm runs on.
    """

    config: Mapping[str, Any]
    fidelity: float = 1.0


@runtime_checkable
class Optimizer(Protocol):
    """Proposes configurations and learns from their costs. It never sees the data."""

    def start(self, space: ConfigurationSpace, budget: int, seed: int) -> None:
        """Forget any earlier search and prepare for `budget` trials in `space`."""

    def ask(self) -> Sequence[Request]:
        """Return the next trials, which may run in parallel. An empty batch ends the search.

        The loop tells every request of a batch, in order, before it asks again. It may stop
        at any point, within a batch too.
        """

    def tell(self, request: Request, cost: float | None) -> None:
        """Record a result. Lower is better; None means that the trial gave no partition."""
