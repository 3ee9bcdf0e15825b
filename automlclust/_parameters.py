"""Check the estimators' parameters, and turn them into the objects that the search uses."""

import copy
from collections.abc import Collection
from numbers import Integral, Real
from typing import Any

import numpy as np
from sklearn.utils import check_random_state

from automlclust.optimizers import OPTIMIZER_NAMES, Optimizer, make_optimizer
from automlclust.search import Effort, is_count


def check_choice(name: str, value: Any, choices: Collection[Any], otherwise: str = "") -> None:
    if not isinstance(value, str | bool | np.bool_) or value not in choices:
        listed = ", ".join(map(repr, choices))
        raise ValueError(f"{name} must be one of {listed}{otherwise}, not {value!r}.")


def as_list(name: str, value: Any) -> list[Any]:
    """Accept one thing in place of a list of them."""
    values = list(value) if isinstance(value, list | tuple | np.ndarray) else [value]
    if not values:
        raise ValueError(f"{name} must not be empty.")
    return values


def effort_of(estimator: Any) -> Effort:
    """Read `budget`, `time_limit`, `n_jobs`, `random_state` and `verbose`; start the clock."""
    if not is_count(estimator.budget):
        raise ValueError(f"budget must be a whole number of at least 1, not {estimator.budget!r}.")
    limit = np.inf if estimator.time_limit is None else estimator.time_limit
    if not isinstance(limit, Real) or not float(limit) > 0:
        raise ValueError(f"time_limit must be None or a positive number of seconds, not {limit!r}.")
    if not isinstance(estimator.verbose, Integral):
        check_choice("verbose", estimator.verbose, ("auto", True, False))
    seed = _seed(estimator.random_state)
    return Effort(int(estimator.budget), seed, float(limit), estimator.n_jobs, estimator.verbose)


def _seed(random_state: Any) -> int:
    if random_state is None or isinstance(random_state, np.random.Generator):
        # Not NumPy's global generator: drawing from it would change the user's own sequence.
        return int(np.random.default_rng(random_state).integers(2**31))
    drawn = int(check_random_state(random_state).randint(2**31))
    return int(random_state) if isinstance(random_state, Integral) else drawn


def optimizer_of(optimizer: Any) -> Optimizer | None:
    """Return a fresh optimizer, or None for "auto", which is built around the pool."""
    if isinstance(optimizer, Optimizer) and not isinstance(optimizer, type):
        return copy.deepcopy(optimizer)  # fitting must leave the parameters as they were
    otherwise = ", or an object with start, ask and tell methods"
    check_choice("optimizer", optimizer, ("auto", *OPTIMIZER_NAMES), otherwise)
    return None if optimizer == "auto" else make_optimizer(optimizer)
