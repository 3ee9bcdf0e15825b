"""Exhaustive search, ordered so that stopping early still covers the space evenly."""

from collections.abc import Iterator, Sequence
from itertools import chain, islice, product, zip_longest
from math import gcd, prod
from typing import Any

import numpy as np
from ConfigSpace import ConfigurationSpace

from automlclust.optimizers._base import Request
from automlclust.optimizers._proposer import plain

_FLOAT_LEVELS = 5
_BATCH = 8


class GridSearch:
    """Tries every choice, every integer, and five levels of each float."""

    def start(self, space: ConfigurationSpace, budget: int, seed: int) -> None:
        roots = space.unconditional_hyperparameters
        settings = product(*(_levels(space[name]) for name in roots))
        branches = [_branch(space, dict(zip(roots, values, strict=True))) for values in settings]
        self._requests = filter(None, chain.from_iterable(zip_longest(*branches)))

    def ask(self) -> Sequence[Request]:
        return list(islice(self._requests, _BATCH))

    def tell(self, request: Request, cost: float | None) -> None:
        pass


def _levels(parameter: Any) -> Sequence[Any]:
    if not hasattr(parameter, "lower"):
        return list(parameter.choices) if hasattr(parameter, "choices") else [parameter.value]
    if isinstance(parameter.lower, float):
        return list(parameter.to_value(np.linspace(0, 1, _FLOAT_LEVELS)))
    return range(parameter.lower, parameter.upper + 1)


def _branch(space: ConfigurationSpace, root: dict[str, Any]) -> Iterator[Request]:
    """Yield every configuration under one setting of the root."""
    active = [c.child for c in space.conditions if c.satisfied_by_value(root)]  # type: ignore[union-attr, unused-ignore]
    levels = [_levels(parameter) for parameter in active]
    size = prod(map(len, levels))
    # Steps of the golden ratio visit every cell once, and spread the early ones evenly.
    step = next(s for s in range(round(0.618 * size), 2 * size + 1) if gcd(s, size) == 1)
    for count in range(size):
        cell, config = count * step % size, dict(root)
        for parameter, values in zip(active, levels, strict=True):
            cell, position = divmod(cell, len(values))
            config[parameter.name] = values[position]
        yield Request(plain(config))
