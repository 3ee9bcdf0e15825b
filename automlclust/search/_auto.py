"""The default optimizer: a learned portfolio, then refinement and Bayesian optimization."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np
from ConfigSpace import ConfigurationSpace

from automlclust.algorithms import Limits
from automlclust.metaivm import SCORED_VIEWS
from automlclust.optimizers import Bayes, Request
from automlclust.search._moves import Refinement
from automlclust.search._pool import Candidate, Pool
from automlclust.search._space import nearest_config, wish

OPENING_TRIALS = 3
# The search stops once more of it is expected to add less agreement than this.
SETTLED_GAIN = 0.004
_DEFAULT_BUDGET = 60


class Auto:
    """Unlike the other optimizers it sees the pool, so that it can build on the leaders.

    Parameters
    ----------
    portfolio
        Configurations to start with. They are fitted into the space, or dropped.
    may_refine
        False when the user has named the algorithms, and so wants their own results.
    """

    def __init__(
        self, pool: Pool, limits: Limits, portfolio: Sequence[Mapping[str, Any]], may_refine: bool
    ) -> None:
        self._pool, self._limits = pool, limits
        self._portfolio, self._may_refine = portfolio, may_refine

    def start(self, space: ConfigurationSpace, budget: int, seed: int) -> None:
        self._space, self._budget = space, budget
        self._algorithms: list[str] = list(space["algorithm"].choices)  # type: ignore[attr-defined]
        self._views: list[str] = list(space["view"].choices)  # type: ignore[attr-defined]
        self._asked: list[Mapping[str, Any]] = []
        self._told: list[tuple[Request, float | None]] = []
        self._refined: list[Candidate] = []
        self._batches = self._plan(seed)

    def ask(self) -> Sequence[Request]:
        # A budget above the default is the user's wish for a longer look.
        if self._pool.verdict().gain < SETTLED_GAIN * _DEFAULT_BUDGET / self._budget:
            return []
        return next(filter(None, self._batches), [])

    def tell(self, request: Request, cost: float | None) -> None:
        if not isinstance(request, Refinement):
            self._told.append((request, cost))

    def _plan(self, seed: int) -> Iterator[Sequence[Request]]:
        opening = [c for c in self._portfolio if c["algorithm"] in self._algorithms]
        yield self._requests([*opening[:OPENING_TRIALS], *self._named(opening[:OPENING_TRIALS])])
        yield self._requests([*opening, *self._over_counts()])
        yield self._at_leading_counts()
        yield from self._climb()

        # A learned judge has been taught on this much search. Indices need the whole budget.
        extra = self._budget - (_DEFAULT_BUDGET if self._may_refine else 0)
        if self._pool.verdict().confidence is not None and extra <= 0 and self._is_clear():
            return
        bayes, patience = Bayes(surrogate="gp"), 1 + max(extra, 0) // 8
        bayes.start(self._space, self._budget, seed)
        while patience:
            for request, cost in self._told:
                bayes.tell(request, cost)
            self._told, leader = [], self._leaders(1)
            if not (requests := bayes.ask()):
                return
            self._asked += [request.config for request in requests]
            yield requests
            patience -= self._leaders(1) == leader
            yield from self._climb()

    def _is_clear(self) -> bool:
        return self._pool.verdict().gain < 5 * SETTLED_GAIN

    def _climb(self) -> Iterator[Sequence[Request]]:
        """Refine the leader until it stays the leader."""
        while (leaders := self._leaders(8)) and leaders[0] not in self._refined:
            self._refined.append(leaders[0])
            yield self._refinements(*leaders) if self._may_refine else self._around(leaders[0])

    def _leaders(self, count: int) -> list[Candidate]:
        """Return the best candidate of each of the best cluster counts."""
        best: dict[int, Candidate] = {}
        for candidate, _ in self._pool.ranked():
            best.setdefault(candidate.n_clusters, candidate)
        return list(islice(best.values(), count))

    def _named(self, opening: Sequence[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
        """Try whatever the user has named, before the search may stop."""
        untried = [n for n in self._algorithms if n not in {c["algorithm"] for c in opening}]
        wishes: list[Mapping[str, Any]] = []
        if not self._may_refine:
            wishes += [wish(self._views[0], name, n_clusters=3) for name in untried]
        first = [*opening, *wishes][0]
        return wishes + [{**first, "view": view} for view in self._views[SCORED_VIEWS:]]

    def _over_counts(self) -> list[dict[str, Any]]:
        """Spread the named algorithms over the cluster counts and the views."""
        if self._may_refine:
            return []
        low, high = self._limits.cluster_range
        counts = np.geomspace(low, max(low, min(high, 40)), 5).round().astype(int).tolist()
        settings = [(self._views[0], k) for k in counts] + [(v, counts[1]) for v in self._views[1:]]
        return [wish(view, name, n_clusters=k) for view, k in settings for name in self._algorithms]

    def _at_leading_counts(self) -> list[Request]:
        """Let the best cuts propose k to the algorithms that need one."""
        counts = [leader.n_clusters for leader in self._leaders(3)] or [self._limits.min_clusters]
        first, second = (self._views * 2)[:2]
        wishes = [wish(first, "gmm", n_clusters=k, covariance="full") for k in counts]
        wishes += [wish(first, "kmeans", n_clusters=k) for k in counts[:2]]
        wishes += [wish(second, "gmm", n_clusters=k, covariance="tied") for k in counts[:2]]
        if self._limits.min_clusters == self._limits.max_clusters:
            wishes += [wish(view, "kmeans") for view in self._views]
            wishes += [wish(view, "gmm", covariance="full") for view in self._views]
            wishes += [wish(first, "gmm", covariance=kind) for kind in ("tied", "diag")]
        return self._requests(wishes)

    def _around(self, leader: Candidate) -> list[Request]:
        name, k = f"{leader.config['algorithm']}:n_clusters", leader.n_clusters
        counts = k - 1, k + 1, round(k / 1.3), round(k * 1.3)
        return self._requests({**leader.config, name: count} for count in counts)

    def _refinements(self, leader: Candidate, *others: Candidate) -> list[Request]:
        k, (low, high) = leader.n_clusters, self._limits.cluster_range
        history = leader.config.get("refinements", ())
        moves = ["merge"] * (k > low) + ["split", "borrow"] * (k < high) + ["swap"] * (low == high)
        if not history or history[-1] in moves:
            moves += ["reassign_full", "reassign_tied", "reassign_centroid", "smooth"]
        rivals = [c.labels for c in others or [c for c, _ in self._pool.ranked()[1:12]]]
        return [
            Refinement(
                {**leader.config, "refinements": (*history, move)}, 1, move, leader.labels, rivals
            )
            for move in moves
        ]

    def _requests(self, wishes: Iterable[Mapping[str, Any]]) -> list[Request]:
        first_new = len(self._asked)
        for wanted in wishes:
            config = nearest_config(self._space, wanted)
            if config["algorithm"] in self._algorithms and config not in self._asked:
                self._asked.append(config)
        return [Request(config) for config in self._asked[first_new:]]
