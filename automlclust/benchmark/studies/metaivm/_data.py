"""The paper's synthetic data (appendix E) and its preprocessing (appendix F).

They do not come from `training.generator`, on whose families the shipped model would be at home.
"""

import numpy as np
from numpy.random import RandomState
from sklearn import datasets
from sklearn.decomposition import PCA
from sklearn.impute import SimpleImputer
from sklearn.preprocessing import StandardScaler

from automlclust._typing import Floats, Ints
from automlclust.benchmark.data import NOISE, Dataset, Graph

_COLUMNS = (2, 3, 5, 10, 15, 20, 30, 50, 100, 200)
_CLUSTERS = (2, 3, 4, 5, 6, 8, 10, 12, 15, 20)
_SPREADS = (0.5, 1.5, 3.0)
_IMBALANCES = ((1, 1.5, 2.5), (1, 3, 16), (1, 1.5, 2.5, 45), (1, 1, 1, 1, 1, 15))
_MOST_COLUMNS, _AXES = 200, 50


def _spherical(rng: RandomState, n: int | Ints, columns: Ints | None = None) -> tuple[Floats, Ints]:
    return datasets.make_blobs(
        n,
        rng.choice(_COLUMNS if columns is None else columns),
        centers=rng.choice(_CLUSTERS) if np.isscalar(n) else None,
        cluster_std=rng.choice(_SPREADS),
        random_state=rng,
    )


def _ellipsoidal(rng: RandomState, n: int) -> tuple[Floats, Ints]:
    X, y = _spherical(rng, n)
    d = X.shape[1]
    for cluster in range(y.max() + 1):
        centre = X[y == cluster].mean(axis=0)
        X[y == cluster] = centre + (X[y == cluster] - centre) @ rng.normal(0, d**-0.5, (d, d))
    return X, y


def _imbalanced(rng: RandomState, n: int) -> tuple[Floats, Ints]:
    ratios = np.array(_IMBALANCES[rng.randint(len(_IMBALANCES))])
    return _spherical(rng, np.ceil(n * ratios / ratios.sum()).astype(int))


def _noisy(rng: RandomState, n: int) -> tuple[Floats, Ints]:
    X, y = _spherical(rng, n)
    count = int(n * rng.choice([0.05, 0.15, 0.25]))
    X[:count], y[:count] = rng.uniform(X.min(axis=0), X.max(axis=0), X[:count].shape), NOISE
    return X, y


def _subspace(rng: RandomState, n: int) -> tuple[Floats, Ints]:
    X, y = _spherical(rng, n, np.array([2, 3, 5]))
    return np.c_[X, rng.normal(size=(n, rng.choice([50, 100, 200]) - X.shape[1]))], y


def _manifold(rng: RandomState, n: int) -> tuple[Floats, Ints]:
    make = (datasets.make_swiss_roll, datasets.make_s_curve)[rng.randint(2)]
    X, position = make(n, noise=rng.uniform(0, 0.2), random_state=rng)
    return X, position.argsort().argsort() * rng.randint(2, 7) // n


def _non_convex(rng: RandomState, n: int) -> tuple[Floats, Ints]:
    if rng.randint(2):
        return datasets.make_moons(n, noise=rng.uniform(0.03, 0.15), random_state=rng)
    return datasets.make_circles(n, noise=rng.uniform(0.03, 0.1), factor=0.5, random_state=rng)


_KINDS = (_spherical, _ellipsoidal, _imbalanced, _noisy, _subspace, _manifold, _non_convex)


def synthetic_dataset(seed: int, most_rows: int) -> Dataset:
    rng, make = RandomState(seed), _KINDS[seed % len(_KINDS)]
    X, y = make(rng, rng.randint(most_rows // 2, most_rows + 1))
    return Dataset(f"synthetic{make.__name__}_{seed}", X, y)


def bundled_datasets() -> list[Dataset]:
    """Return the real tables that come with scikit-learn."""
    names = "iris", "wine", "breast_cancer", "digits"
    return [Dataset(name, *getattr(datasets, f"load_{name}")(return_X_y=True)) for name in names]


def block_model(seed: int, most_nodes: int) -> Graph:
    rng = RandomState(seed)
    n, k = rng.randint(most_nodes // 4, most_nodes + 1), rng.randint(2, 11)
    y, degree, leaving = np.arange(n) % k, rng.uniform(8, 25), rng.uniform(0.05, 0.6) * (1 - 1 / k)
    chances = degree * k / n * np.where(y == y[:, None], 1 - leaving, leaving / (k - 1))
    return Graph(f"block_model_{seed}", np.argwhere(np.triu(rng.rand(n, n) < chances, 1)), y, None)


def prepared(dataset: Dataset, most_rows: int) -> Dataset:
    """Sample the rows, which also shuffles them, and preprocess the columns."""
    rows = RandomState(0).permutation(len(dataset.X))[:most_rows]
    X = standardized(dataset.X[rows], dataset.name)
    return Dataset(dataset.name, X, dataset.references[:, rows])


def standardized(X: Floats, name: str) -> Floats:
    X = np.where(np.isfinite(X), X, np.nan)
    X = X[:, np.isnan(X).mean(axis=0) <= 0.5]
    X = X[:, np.nanmax(X, axis=0) > np.nanmin(X, axis=0)]
    if not X.size:
        raise ValueError(f"{name}: every column is constant or mostly gaps.")
    X = SimpleImputer(strategy="median").fit_transform(X)
    if X.shape[1] > _MOST_COLUMNS:
        X = PCA(min(_AXES, len(X) - 1), random_state=0).fit_transform(X)
    return StandardScaler().fit_transform(X)
