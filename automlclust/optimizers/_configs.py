"""Small helpers for configurations and their spaces."""

import copy
from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from ConfigSpace import ConfigurationSpace

Config: TypeAlias = Mapping[str, Any]


def plain(config: Config) -> dict[str, Any]:
    return {k: v.item() if isinstance(v, np.generic) else v for k, v in config.items()}


def identity(config: Config) -> str:
    """Text, because a choice may be unhashable."""
    return repr(sorted(plain(config).items()))


def private_copy(space: ConfigurationSpace, seed: int) -> ConfigurationSpace:
    """A space holds random state, so sampling from the caller's would change it."""
    space = copy.deepcopy(space)
    space.seed(seed)
    return space
