"""Draw untried configurations: at random, by expected improvement, or by breeding."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import TypeAlias

import numpy as np
from ConfigSpace import Configuration, ConfigurationSpace
from ConfigSpace.hyperparameters import NumericalHyperparameter
from scipy.special import ndtri
from scipy.stats import rankdata

from automlclust._typing import Floats
from automlclust.optimizers._configs import Config, identity, plain, private_copy
from automlclust.optimizers._grid import grid
from automlclust.optimizers._surrogates import Surrogate

Result: TypeAlias = tuple[Config, float | None]

# A model needs this many results before it is worth following.
RANDOM_START = 8
_CHALLENGERS = 100
_ELITE = 3
_NEIGHBOURS = 20
_STEP = 0.12
_SWITCH_CHANCE = 0.25


def costs_of(results: Sequence[Result]) -> Floats:
    """Count a failed trial as the worst."""
    costs = np.array([cost for _, cost in results], dtype=float)
    return np.where(np.isnan(costs), np.inf, costs)


class Proposer:
    """Proposes each configuration once. It returns too few only when the space is used up."""

    def __init__(self, space: ConfigurationSpace, seed: int) -> None:
        self._space, self._seed = private_copy(space, seed), seed
        self._rng = np.random.default_rng(seed)
        self._seen: set[str] = set()
        self._vectors: dict[str, Floats] = {}
        self._grid = grid(self._space)
        parameters = list(space.values())
        self._is_numeric = np.array([isinstance(p, NumericalHyperparameter) for p in parameters])
        # Switching a parent would need values for its new children, so it counts as no choice.
        self._n_choices = np.array(
            [0 if space.children_of[p.name] else len(getattr(p, "choices", ())) for p in parameters]
        )

    def claim(self, config: Config) -> bool:
        """Never propose `config` from now on. Return whether it was new."""
        key = identity(config)
        is_new = key not in self._seen
        self._seen.add(key)
        return is_new

    def random(self, count: int) -> list[Config]:
        # Sampling misses the last few values of a log scale, so the grid has the last word.
        samples = (self._decoded(self._sample(size)) for size in (count + 2, _CHALLENGERS))
        return self._first_new(chain(chain.from_iterable(samples), self._grid), count)

    def promising(
        self, count: int, results: Sequence[Result], surrogate: Surrogate
    ) -> list[Config]:
        """Return those that `surrogate`, fitted to `results`, expects to improve most."""
        tried = np.array([self._encoded(config) for config, _ in results])
        # Ranks make any index's scale, and any failure, harmless to the model.
        costs = ndtri(rankdata(costs_of(results)) / (len(results) + 1))
        elite = tried[np.argsort(costs, kind="stable")[:_ELITE]]
        near = self._mutated(np.repeat(elite, _NEIGHBOURS, axis=0))
        challengers = np.r_[self._sample(_CHALLENGERS), near]
        improvement = surrogate(self._space, self._seed, tried, costs, challengers)
        best_first = challengers[np.argsort(-improvement, kind="stable")]
        configs = self._first_new(self._decoded(best_first), count)
        return configs + self.random(count - len(configs))

    def offspring(self, count: int, parents: Sequence[Config]) -> list[Config]:
        """Cross and mutate `parents`, which are listed best first."""
        vectors = np.array([self._encoded(config) for config in parents])
        # Each parent is the better of two drawn at random.
        first, second = vectors[self._rng.integers(len(parents), size=(2, 2, _CHALLENGERS)).min(0)]
        # Parents with different active hyperparameters have no valid blend.
        is_alike = np.all(np.isnan(first) == np.isnan(second), axis=1, keepdims=True)
        crossed = np.where(is_alike & (self._rng.random(first.shape) < 0.5), second, first)
        configs = self._first_new(self._decoded(self._mutated(crossed)), count)
        return configs + self.random(count - len(configs))

    def _sample(self, size: int) -> Floats:
        return np.array([c.get_array() for c in self._space.sample_configuration(size)])

    def _mutated(self, vectors: Floats) -> Floats:
        """Move the numbers a little and switch some choices. Inactive values stay NaN."""
        moved = np.clip(vectors + self._rng.normal(0, _STEP, vectors.shape), 0, 1)
        choices = np.floor(self._rng.random(vectors.shape) * self._n_choices)
        switches = (self._rng.random(vectors.shape) < _SWITCH_CHANCE) & (self._n_choices > 0)
        return np.select(
            [self._is_numeric, switches & ~np.isnan(vectors)], [moved, choices], vectors
        )

    def _encoded(self, config: Config) -> Floats:
        # ConfigSpace validates as it encodes, which costs more than fitting the model.
        if (key := identity(config)) not in self._vectors:
            self._vectors[key] = Configuration(self._space, dict(config)).get_array()
        return self._vectors[key]

    def _decoded(self, vectors: Floats) -> Iterator[Config]:
        return (plain(Configuration(self._space, vector=vector)) for vector in vectors)

    def _first_new(self, configs: Iterable[Config], count: int) -> list[Config]:
        return list(islice(filter(self.claim, configs), count))
