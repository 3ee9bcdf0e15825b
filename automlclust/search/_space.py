"""Build the hierarchical ConfigSpace, and read its configurations."""

from collections.abc import Mapping, Sequence
from numbers import Integral
from typing import Any

from ConfigSpace import (
    Categorical,
    ConfigurationSpace,
    Constant,
    EqualsCondition,
    Float,
    Integer,
)
from ConfigSpace.hyperparameters import Hyperparameter

from automlclust.algorithms import Range


def build_space(
    views: Sequence[str], subspaces: Mapping[str, Mapping[str, Range]]
) -> ConfigurationSpace:
    """Put view and algorithm at the root, and "algorithm:name" under its algorithm."""
    root = Categorical("algorithm", list(subspaces))
    parts: list[Any] = [Categorical("view", list(views)), root]
    for algorithm, ranges in subspaces.items():
        for name, values in ranges.items():
            child = _hyperparameter(f"{algorithm}:{name}", values)
            parts += [child, EqualsCondition(child, root, algorithm)]
    space = ConfigurationSpace(seed=0)
    space.add(parts)
    return space


def _hyperparameter(name: str, values: Range) -> Hyperparameter[Any, Any]:
    if isinstance(values, list):
        if not values:
            raise ValueError(f"The list of choices for {name} is empty.")
        return Categorical(name, values)
    if not isinstance(values, tuple):
        return Constant(name, values)
    if len(values) != 2 or values[0] > values[1]:
        raise ValueError(f"The range for {name} must be (low, high), not {values}.")
    low, high = values
    if low == high:
        return Constant(name, low)
    kind = Integer if isinstance(low, Integral) and isinstance(high, Integral) else Float
    return kind(name, (low, high), log=low > 0 and high >= 8 * low)


def own_parameters(config: Mapping[str, Any]) -> dict[str, Any]:
    """Return the hyperparameters of the chosen algorithm, without their prefix."""
    prefix = f"{config['algorithm']}:"
    return {k.removeprefix(prefix): v for k, v in config.items() if k.startswith(prefix)}


def wish(view: str, algorithm: str, **parameters: Any) -> dict[str, Any]:
    """Spell a configuration, which may be incomplete or outside the space."""
    named = {f"{algorithm}:{name}": value for name, value in parameters.items()}
    return {"view": view, "algorithm": algorithm, **named}


def nearest_config(space: ConfigurationSpace, wish: Mapping[str, Any]) -> dict[str, Any]:
    """Return the configuration of `space` closest to `wish`. Defaults fill what it leaves open."""
    config = {"view": wish["view"], "algorithm": wish["algorithm"]}
    for name in space:
        if name.startswith(f"{wish['algorithm']}:"):
            parameter: Any = space[name]
            value = wish.get(name, parameter.default_value)
            if hasattr(parameter, "lower"):
                value = min(max(value, parameter.lower), parameter.upper)
            elif not parameter.legal_value(value):
                value = parameter.default_value
            config[name] = value.item() if hasattr(value, "item") else value
    return config
