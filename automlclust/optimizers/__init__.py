"""Optimizers. They see configurations and costs, never the data."""

from collections.abc import Callable
from functools import partial

from automlclust.optimizers._base import Optimizer, Request
from automlclust.optimizers._bayes import Bayes, RandomSearch
from automlclust.optimizers._evolution import Evolution
from automlclust.optimizers._grid import GridSearch
from automlclust.optimizers._hpbandster import HpBandSter
from automlclust.optimizers._hyperband import Hyperband
from automlclust.optimizers._surrogates import forest

__all__ = ["OPTIMIZER_NAMES", "Bayes", "Optimizer", "Request", "make_optimizer"]

_MAKERS: dict[str, Callable[[], Optimizer]] = {
    "random": RandomSearch,
    "grid": GridSearch,
    "bayes": Bayes,
    "evolution": Evolution,
    "hyperband": Hyperband,
    "bohb": partial(Hyperband, forest),
    "hpbandster-hyperband": partial(HpBandSter, uses_model=False),
    "hpbandster-bohb": partial(HpBandSter, uses_model=True),
}
OPTIMIZER_NAMES = tuple(_MAKERS)


def make_optimizer(name: str) -> Optimizer:
    """Return a new optimizer, given one of `OPTIMIZER_NAMES`.

    Raises
    ------
    ValueError
        If the name is unknown.
    ImportError
        If the optimizer needs an extra that is not installed.
    """
    if name not in _MAKERS:
        raise ValueError(f"Unknown optimizer {name!r}. Choose from {', '.join(_MAKERS)}.")
    return _MAKERS[name]()
