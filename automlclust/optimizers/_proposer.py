"""Draw configurations that have not been tried: at random, or by expected improvement."""

import copy
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, TypeAlias

import numpy as np
from ConfigSpace import Configuration, ConfigurationSpace
from scipy.stats import norm, rankdata

from automlclust._typing import Floats
from automlclust.optimizers._surrogates import Surrogate

Config: TypeAlias = Mapping[str, Any]
Result: TypeAlias = tuple[Config, float | None]

_CHALLENGERS = 200
_ELITE = 3


def plain(config: Config) -> dict[str, Any]:
    return {k: v.item() if isinstance(v, np.generic) else v for k, v in config.items()}


def private_copy(space: ConfigurationSpace, seed: int) -> ConfigurationSpace:
    """A space holds random state, so sampling from the caller's would change it."""
    space = copy.deepcopy(space)
    space.seed(seed)
    return space


def costs_of(results: Sequence[Result]) -> Floats:
    """Count a failed trial as the worst."""
    return np.array([np.inf if cost is None else cost for _, cost in results])


class Proposer:
    def __init__(self, space: ConfigurationSpace, seed: int) -> None:
        self._space, self._seed = private_copy(space, seed), seed
        self._rng = np.random.default_rng(seed)
        self._seen: set[str] = set()
        self._is_numeric = np.array([hasattr(p, "lower") for p in space.values()])

    def exclude(self, config: Config) -> bool:
        """Never propose `config` again. Return whether it was new."""
        key = repr(sorted(config.items()))
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def random(self, count: int) -> list[Config]:
        """Return fewer than `count` when the space is used up."""
        return self._first_new(self._sample(), count)

    def promising(
        self, count: int, results: Sequence[Result], surrogate: Surrogate
    ) -> list[Config]:
        tried = np.array([Configuration(self._space, dict(c)).get_array() for c, _ in results])
        # Ranks make any index's scale, and any failure, harmless to the model.
        costs = norm.ppf(rankdata(costs_of(results)) / (len(results) + 1))
        elite = tried[np.argsort(costs, kind="stable")[:_ELITE]]
        challengers = np.r_[self._sample(), self._near(elite)]
        mean, spread = surrogate(self._space, self._seed, tried, costs, challengers)
        spread = np.maximum(spread, 1e-6)
        lead = (costs.min() - mean) / spread
        improvement = spread * (lead * norm.cdf(lead) + norm.pdf(lead))
        return self._first_new(challengers[np.argsort(-improvement, kind="stable")], count)

    def _sample(self) -> Floats:
        return np.array([c.get_array() for c in self._space.sample_configuration(_CHALLENGERS)])

    def _near(self, vectors: Floats) -> Floats:
        near = np.repeat(vectors, 10, axis=0)
        steps = self._rng.normal(0, 0.12, near.shape)
        return np.where(self._is_numeric, np.clip(near + steps, 0, 1), near)

    def _first_new(self, vectors: Iterable[Floats], count: int) -> list[Config]:
        found: list[Config] = []
        for vector in vectors:
            if len(found) >= count:
                break
            config = plain(Configuration(self._space, vector=vector))
            if self.exclude(config):
                found.append(config)
        return found
