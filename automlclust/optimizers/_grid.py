"""Exhaustive search, ordered so that stopping early still covers the space evenly."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count, islice, zip_longest
from math import gcd, prod
from typing import Any

import numpy as np
from ConfigSpace import ConfigurationSpace, Constant
from ConfigSpace.hyperparameters import CategoricalHyperparameter, FloatHyperparameter

from automlclust.optimizers._base import Request
from automlclust.optimizers._configs import Config, identity, plain

_COARSE_STEPS = 4
_BATCH = 8


class GridSearch:
    """Tries every choice, every integer, and five levels of each float."""

    def start(self, space: ConfigurationSpace, budget: int, seed: int) -> None:
        self._configs = grid(space)

    def ask(self) -> Sequence[Request]:
        return [Request(config) for config in islice(self._configs, _BATCH)]

    def tell(self, request: Request, cost: float | None) -> None:
        """The grid does not depend on results."""


def grid(space: ConfigurationSpace) -> Iterator[Config]:
    """Yield the whole grid lazily, with the settings of the root taking turns."""
    roots = {name: _levels(space[name], 0) for name in space.unconditional_hyperparameters}
    branches = []
    for root in _scattered(roots, start=0):
        # As in a Latin square, so that an algorithm starts at another cell in each view.
        start = sum(roots[name].index(value) for name, value in root.items())
        branches.append(_branch(space, root, start))
    yield from filter(None, chain.from_iterable(zip_longest(*branches)))


def _branch(space: ConfigurationSpace, root: Config, start: int) -> Iterator[Config]:
    """Yield every configuration under one setting of the root, from coarse to fine."""
    active = [c.child for c in space.conditions if c.satisfied_by_value(dict(root))]
    size = prod(len(_levels(p, 0)) if _is_float(p) else int(p.size) for p in active)
    seen: set[str] = set()
    for depth in count():
        for cell in _scattered({p.name: _levels(p, depth) for p in active}, start):
            if (key := identity(cell)) not in seen:
                seen.add(key)
                yield plain({**root, **cell})
        if len(seen) >= size:
            return


def _levels(parameter: Any, depth: int) -> Sequence[Any]:
    """Space numbers evenly on their own scale, linear or log. Each depth halves integers' steps."""
    if isinstance(parameter, Constant):
        return [parameter.value]
    if isinstance(parameter, CategoricalHyperparameter):
        return list(parameter.choices)
    steps = _COARSE_STEPS if _is_float(parameter) else _COARSE_STEPS * 2**depth
    values = parameter.to_value(np.linspace(0, 1, steps + 1))
    return list(np.unique(np.clip(values, parameter.lower, parameter.upper)))


def _is_float(parameter: Any) -> bool:
    return isinstance(parameter, FloatHyperparameter)


def _scattered(levels: Mapping[str, Sequence[Any]], start: int) -> Iterator[Config]:
    """Yield each combination once. Steps of the golden ratio spread the early ones evenly."""
    size = prod(map(len, levels.values()))
    step = next(s for s in count(round(0.618 * size)) if gcd(s, size) == 1)
    for number in range(start, start + size):
        rest, cell = number * step % size, {}
        for name, values in levels.items():
            rest, position = divmod(rest, len(values))
            cell[name] = values[position]
        yield cell
