"""Models of the cost. Each predicts a mean and a standard deviation for encoded configurations."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from ConfigSpace import ConfigurationSpace

from automlclust._typing import Floats

# (space, seed, tried, their costs, challengers). Inactive hyperparameters are NaN.
Surrogate: TypeAlias = Callable[
    [ConfigurationSpace, int, Floats, Floats, Floats], tuple[Floats, Floats]
]


def forest(
    space: ConfigurationSpace, seed: int, tried: Floats, costs: Floats, challengers: Floats
) -> tuple[Floats, Floats]:
    """SMAC's random forest."""
    from smac.model.random_forest import RandomForest

    model = RandomForest(
        space,
        n_trees=10,
        min_samples_split=2,
        min_samples_leaf=1,
        max_leaf_nodes=None,  # type: ignore[arg-type, unused-ignore]
        cross_trees_variance=True,
        n_jobs=1,
        seed=seed,
    )
    mean, variance = model.train(tried, costs[:, None]).predict(challengers)
    return mean.ravel(), np.sqrt(np.ravel(variance))  # type: ignore[arg-type, unused-ignore]


def gaussian_process(
    space: ConfigurationSpace, seed: int, tried: Floats, costs: Floats, challengers: Floats
) -> tuple[Floats, Floats]:
    """A process with a fixed kernel. The default search cannot afford to import SMAC."""
    from sklearn.gaussian_process import GaussianProcessRegressor
    from sklearn.gaussian_process.kernels import Matern

    def coordinates(vectors: Floats) -> Floats:
        columns = []
        for values, parameter in zip(vectors.T, space.values(), strict=True):
            if hasattr(parameter, "choices"):
                columns.append(0.5 * (values[:, None] == np.arange(len(parameter.choices))))
            else:
                columns.append(np.nan_to_num(values, nan=0.5)[:, None])
        return np.hstack(columns)

    model = GaussianProcessRegressor(Matern(0.7), alpha=0.02, optimizer=None, normalize_y=True)
    model.fit(coordinates(tried), costs)
    return model.predict(coordinates(challengers), return_std=True)  # type: ignore[no-any-return, unused-ignore]


SURROGATES: dict[str, Surrogate] = {"forest": forest, "gp": gaussian_process}
