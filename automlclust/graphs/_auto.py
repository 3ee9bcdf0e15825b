"""The default optimizer for graphs: a ladder of resolutions, then work on the leaders."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np
from ConfigSpace import ConfigurationSpace

from automlclust.graphs._moves import MOVES, can_move
from automlclust.graphs._runner import Move
from automlclust.optimizers import Request, make_optimizer
from automlclust.search import Candidate, Pool, nearest_config, wish

_DEFAULT_BUDGET = 60
# Each algorithm's hyperparameter, its values in the first view, and those in every other view.
# The space clips them to what suits the graph's size.
_LADDERS: dict[str, tuple[str, Sequence[float], Sequence[float]]] = {
    "leiden": ("resolution", (1.0, 0.5, 2.0, 0.25, 4.0, 0.1, 9.0, 40.0, 300.0), (1.0, 0.4)),
    "spectral": ("n_clusters", (2, 4, 7, 3, 5), (3, 6)),
    "cpm": ("resolution", (2.0, 8.0), ()),
    "louvain": ("resolution", (0.7, 1.4), ()),
    "infomap": ("", (0,), ()),
    "walktrap": ("steps", (4,), ()),
    "fast_greedy": ("", (0,), ()),
    "label_propagation": ("", (0,), ()),
}


class GraphAuto:
    """`may_refine` is False when the user has named the algorithms, and wants their own results."""

    def __init__(self, pool: Pool, may_refine: bool) -> None:
        self._pool, self._may_refine = pool, may_refine

    def start(self, space: ConfigurationSpace, budget: int, seed: int) -> None:
        self._space = space
        self._algorithms: list[str] = list(space["algorithm"].choices)  # type: ignore[attr-defined]
        self._views: list[str] = list(space["view"].choices)  # type: ignore[attr-defined]
        self._asked: list[Mapping[str, Any]] = []
        self._moved: list[tuple[Candidate, str]] = []
        self._batches = self._plan(budget, seed)

    def ask(self) -> Sequence[Request]:
        return next(filter(None, self._batches), [])

    def tell(self, request: Request, cost: float | None) -> None:
        """The pool already holds the result."""

    def _plan(self, budget: int, seed: int) -> Iterator[Sequence[Request]]:
        yield self._requests(self._ladders())
        yield self._requests(self._near_leaders())
        if self._may_refine:
            yield self._moves(5, ["reassign"]) + self._moves(2, ["merge"])
            yield self._moves(2, MOVES)
            yield self._moves(2, ["reassign"])
        # A budget above the default is the user's wish for a longer look.
        if budget > _DEFAULT_BUDGET or not self._pool.candidates:
            explorer = make_optimizer("random")
            explorer.start(self._space, budget, seed)
            while requests := explorer.ask():
                yield requests
                for request in requests:
                    explorer.tell(request, None)
                yield self._moves(2, MOVES if self._may_refine else ())

    def _ladders(self) -> list[dict[str, Any]]:
        """Interleave the ladders, so that a small budget still gets a varied pool."""
        rungs = []
        for name in self._algorithms:
            parameter, in_first, in_others = _LADDERS[name]
            for view in self._views:
                values = in_first if view == self._views[0] or not self._may_refine else in_others
                for step, value in enumerate(values):
                    rungs.append((step / len(values), wish(view, name, **{parameter: value})))
        return [config for _, config in sorted(rungs, key=lambda rung: rung[0])]

    def _near_leaders(self) -> Iterator[dict[str, Any]]:
        for leader in self._leaders(2):
            view, k = leader.config["view"], leader.n_clusters
            for count in k, k + 1, k - 1:
                yield wish(view, "spectral", n_clusters=count)
            name = f"{leader.config['algorithm']}:resolution"
            if name in leader.config:
                yield from ({**leader.config, name: leader.config[name] * f} for f in (0.75, 1.5))

    def _leaders(self, count: int) -> list[Candidate]:
        """Return the best candidate of each of the best cluster counts, then the next best."""
        ranked = [candidate for candidate, _ in self._pool.ranked()]
        firsts = np.sort(np.unique([c.n_clusters for c in ranked], return_index=True)[1])
        return list(islice(dict.fromkeys([*(ranked[i] for i in firsts), *ranked]), count))

    def _moves(self, n_leaders: int, names: Iterable[str]) -> list[Request]:
        moves: list[Request] = []
        for leader in self._leaders(n_leaders):
            history = leader.config.get("refinements", ())
            for name in names if can_move(len(leader.labels), leader.n_clusters) else ():
                if (leader, name) not in self._moved and history[-1:] != (name,):
                    self._moved.append((leader, name))
                    config = {**leader.config, "refinements": (*history, name)}
                    moves.append(Move(config, labels=leader.labels))
        return moves

    def _requests(self, wishes: Iterable[Mapping[str, Any]]) -> list[Request]:
        first_new = len(self._asked)
        for wanted in wishes:
            if wanted["algorithm"] in self._algorithms:
                config = nearest_config(self._space, wanted)
                self._asked += [config] * (config not in self._asked)
        return [Request(config) for config in self._asked[first_new:]]
