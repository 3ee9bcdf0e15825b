"""Optimizers. They see configurations and costs, never the data."""

from collections.abc import Callable
from functools import partial

from automlclust.optimizers._base import Optimizer, Request
from automlclust.optimizers._bayes import Bayes, RandomSearch
from automlclust.optimizers._grid import GridSearch
from automlclust.optimizers._hpbandster import HpBandSter
from automlclust.optimizers._hyperband import Hyperband

__all__ = ["OPTIMIZER_NAMES", "Bayes", "Optimizer", "Request", "make_optimizer"]

_MAKERS: dict[str, Callable[[], Optimizer]] = {
    "random": RandomSearch,
    "grid": GridSearch,
    "bayes": partial(Bayes, "forest"),
    "hyperband": partial(Hyperband, uses_model=False),
    "bohb": partial(Hyperband, uses_model=True),
    "hpbandster-hyperband": partial(HpBandSter, uses_model=False),
    "hpbandster-bohb": partial(HpBandSter, uses_model=True),
}
OPTIMIZER_NAMES = tuple(_MAKERS)


def make_optimizer(name: str) -> Optimizer:
    if name not in _MAKERS:
        raise ValueError(f"Unknown optimizer {name!r}. Choose from {', '.join(_MAKERS)}.")
    return _MAKERS[name]()
