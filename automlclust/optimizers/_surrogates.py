"""Models of the cost. Each returns the expected improvement of encoded configurations."""

from collections.abc import Callable
from typing import TypeAlias

import numpy as np
from ConfigSpace import Configuration, ConfigurationSpace
from scipy.stats import norm

from automlclust._typing import Floats

# (space, seed, tried, their costs, challengers). Inactive hyperparameters are NaN.
Surrogate: TypeAlias = Callable[[ConfigurationSpace, int, Floats, Floats, Floats], Floats]


def forest(
    space: ConfigurationSpace, seed: int, tried: Floats, costs: Floats, challengers: Floats
) -> Floats:
    """SMAC's random forest and expected improvement."""
    from smac.acquisition.function import EI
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
    improvement = EI()
    improvement.update(model.train(tried, costs[:, None]), eta=costs.min())
    return improvement([Configuration(space, vector=vector) for vector in challengers]).ravel()


def gaussian_process(
    space: ConfigurationSpace, seed: int, tried: Floats, costs: Floats, challengers: Floats
) -> Floats:
    """A process with a fixed kernel. The default search cannot afford to import SMAC."""
    from sklearn.gaussian_process import GaussianProcessRegressor
    from sklearn.gaussian_process.kernels import Matern

    points = _coordinates(space, np.r_[tried, challengers])
    model = GaussianProcessRegressor(Matern(0.7), alpha=0.02, optimizer=None, normalize_y=True)
    model.fit(points[: len(tried)], costs)
    mean, spread = model.predict(points[len(tried) :], return_std=True)
    lead = (costs.min() - mean) / spread
    return np.asarray(spread * (lead * norm.cdf(lead) + norm.pdf(lead)))


def _coordinates(space: ConfigurationSpace, vectors: Floats) -> Floats:
    """Put all choices equally far apart, and inactive numbers in the middle of their range."""
    columns = []
    for values, parameter in zip(vectors.T[:, :, None], space.values(), strict=True):
        if hasattr(parameter, "choices"):
            columns.append(0.5 * (values == np.arange(len(parameter.choices))))
        else:
            columns.append(np.where(np.isnan(values), 0.5, values))
    return np.hstack(columns)


SURROGATES: dict[str, Surrogate] = {"forest": forest, "gp": gaussian_process}
