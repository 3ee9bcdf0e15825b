"""The families, their weights, and the draw of one data set."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from types import MappingProxyType
from typing import NamedTuple

import numpy as np

from automlclust._typing import Floats, Ints
from automlclust.training.generator import (
    _discrete,
    _embeddings,
    _mixtures,
    _patterns,
    _scenes,
    _structureless,
    _tables,
)
from automlclust.training.generator._distortions import (
    in_wild_units,
    lifted,
    with_background,
    with_gross_outliers,
)
from automlclust.training.generator._parts import (
    MAX_ROWS,
    NOISE,
    Rng,
    Sample,
    chance,
    log_uniform,
    ratios,
)


class LabelledData(NamedTuple):
    """A data set with its true clusters.

    Attributes
    ----------
    X : ndarray of shape (n_rows, n_columns)
        Finite float64 values, in random row order.
    y : ndarray of shape (n_rows,)
        Clusters numbered from 0; -1 marks background noise and outliers.
    family : str
        The key in `FAMILIES` that made it.
    """

    X: Floats
    y: Ints
    family: str


@dataclass(frozen=True)
class Family:
    """One way to make data sets.

    Attributes
    ----------
    kind : str
        "mixture", "scene", "table", "embedding", "subspace" or "structureless".
    draw : callable
        Takes a random generator and a row count to aim for; returns rows and labels.
    weight : float
        How often the family is drawn, against the others. At 0 it is drawn by name only.
    rows : tuple of int
        The least, the likeliest and the largest row count to aim for.
    """

    kind: str
    draw: Callable[[Rng, int], Sample]
    weight: float
    rows: tuple[int, int, int]


_ANY = (20, 1500, MAX_ROWS)
_SOME = (100, 900, MAX_ROWS)
_MANY = (800, 2500, MAX_ROWS)
_TABLE = (50, 900, MAX_ROWS)
_TEXTS = (700, 3000, MAX_ROWS)

_FAMILIES = (
    Family("mixture", _mixtures.gaussians, 4.5, _ANY),
    Family("mixture", _mixtures.non_gaussians, 3, _ANY),
    Family("mixture", _mixtures.round_blobs, 1.5, _ANY),
    Family("mixture", _mixtures.many_blobs, 3, (500, 3500, MAX_ROWS)),
    Family("mixture", _mixtures.imbalanced, 1.5, (250, 1500, MAX_ROWS)),
    Family("mixture", _mixtures.dense_and_sparse, 1.25, _SOME),
    Family("mixture", _mixtures.nested, 1.25, _SOME),
    Family("mixture", _mixtures.blobs_in_noise, 1, (200, 1000, MAX_ROWS)),
    Family("mixture", _mixtures.few_rows, 1.5, (8, 12, 24)),
    Family("scene", _scenes.enclosures, 1.5, (500, 2000, MAX_ROWS)),
    Family("scene", _scenes.walks, 0.75, (400, 2000, MAX_ROWS)),
    Family("scene", _scenes.mixed_shapes, 3.5, _SOME),
    Family("scene", _scenes.shapes_in_noise, 3, (400, 3000, MAX_ROWS)),
    Family("scene", _scenes.worms, 1.25, (300, 2000, MAX_ROWS)),
    Family("scene", _scenes.hand_placed, 2, (100, 300, 800)),
    Family("scene", _scenes.bridged, 2, (150, 600, 3000)),
    Family("scene", _scenes.territories, 1.75, (300, 900, MAX_ROWS)),
    Family("scene", _scenes.corners, 0.5, (200, 600, 3000)),
    Family("scene", _scenes.density_steps, 1.5, (200, 600, 3000)),
    Family("scene", _scenes.gradients, 1, (200, 600, 3000)),
    Family("scene", _patterns.rings, 1.5, _SOME),
    Family("scene", _patterns.cores, 2, _SOME),
    Family("scene", _patterns.spirals, 1.25, (100, 500, 3000)),
    Family("scene", _patterns.moons, 1.5, (100, 500, 3000)),
    Family("scene", _patterns.stripes, 2, _SOME),
    Family("scene", _patterns.tangles, 1, _SOME),
    Family("scene", _patterns.crossings, 1.25, (150, 600, 3000)),
    Family("table", _tables.linear_factors, 3, (30, 600, MAX_ROWS)),
    Family("table", _tables.subclasses, 2, _TABLE),
    Family("table", _tables.skewed_units, 3, _TABLE),
    Family("table", _tables.network_features, 2.5, _SOME),
    Family("table", _tables.morphometrics, 2.5, (50, 300, 4000)),
    Family("table", _tables.derived_columns, 3, (100, 1500, MAX_ROWS)),
    Family("table", _tables.spectra, 1.5, (50, 300, 2500)),
    Family("table", _tables.continuum, 1.5, _TABLE),
    Family("table", _tables.image_manifolds, 4.5, (300, 2000, MAX_ROWS)),
    Family("table", _tables.expression, 1.5, (35, 120, 800)),
    Family("table", _tables.single_cells, 2, (150, 1500, MAX_ROWS)),
    Family("table", _tables.cytometry, 1.5, _MANY),
    Family("table", _discrete.counts, 1, _TABLE),
    Family("table", _discrete.ratings, 1.5, _TABLE),
    Family("table", _discrete.categories, 1.75, _TABLE),
    Family("table", _discrete.mixed_types, 2.5, _TABLE),
    Family("table", _discrete.duplicates, 1, _TABLE),
    Family("embedding", _embeddings.broad_topics, 3.25, _TEXTS),
    Family("embedding", _embeddings.intents, 2.5, _TEXTS),
    Family("embedding", _embeddings.short_texts, 1.25, _TEXTS),
    Family("subspace", _mixtures.among_noise_columns, 3.5, _SOME),
    Family("subspace", _mixtures.among_correlated_columns, 1.5, _SOME),
    Family("structureless", _structureless.one_gaussian, 3.75, _ANY),
    Family("structureless", _structureless.one_uniform, 3.75, _ANY),
    Family("structureless", _structureless.one_skewed, 1.5, _ANY),
    Family("mixture", _mixtures.many_wide_gaussians, 0, (120, 600, 3000)),
)

FAMILIES: Mapping[str, Family] = MappingProxyType(
    {family.draw.__name__: family for family in _FAMILIES}
)


def generate(seed: int, family: str | None = None, n_rows: int | None = None) -> LabelledData:
    """Make one data set with known clusters.

    Parameters
    ----------
    seed : int
        The same seed gives the same data.
    family : str, optional
        A key of `FAMILIES`. By default the seed chooses one, by weight. Naming the
        family that it would choose gives the same data.
    n_rows : int, optional
        The row count to aim for, in place of the family's usual ones.

    Returns
    -------
    LabelledData
        8 to 5,000 rows, 1 to 1,000 columns and 1 to 200 clusters.
    """
    if family is None:
        weights = np.array([entry.weight for entry in FAMILIES.values()])
        family = str(np.random.default_rng(seed).choice(list(FAMILIES), p=weights / weights.sum()))
    if family not in FAMILIES:
        raise ValueError(f"Unknown family {family!r}. Choose from {', '.join(FAMILIES)}.")
    # The name is part of the seed, so one seed gives unrelated data in two families.
    rng = np.random.default_rng([seed, *family.encode()])
    entry = FAMILIES[family]
    X, y = _distorted(rng, entry.kind, *entry.draw(rng, n_rows or _row_count(rng, entry.rows)))
    order = rng.permutation(len(y))[:MAX_ROWS]
    X, y = X[order], y[order]
    y[y != NOISE] = np.unique(y[y != NOISE], return_inverse=True)[1]
    return LabelledData(np.ascontiguousarray(X, dtype=np.float64), y, family)


def _row_count(rng: Rng, rows: tuple[int, int, int]) -> int:
    if rows == _ANY and chance(rng, 0.05):
        return int(rng.integers(8, 21))
    return round(np.exp(rng.triangular(*np.log(rows))))


def _distorted(rng: Rng, kind: str, X: Floats, y: Ints) -> Sample:
    """Apply the changes that do not depend on the family."""
    if kind == "scene":
        if y.min() != NOISE and chance(rng, 0.15):
            X, y = with_background(rng, X, y, log_uniform(rng, 0.01, 0.3))
        if chance(rng, 0.06):
            X = lifted(rng, X)
    if kind in ("mixture", "scene") and chance(rng, 0.15):
        mild = X * ratios(rng, 5, X.shape[1])
        X = mild if chance(rng, 0.4) else in_wild_units(rng, X)
    if kind == "embedding":
        return X, y
    if kind != "table":
        X = (X + rng.normal(0, 2, X.shape[1]) * X.std(axis=0)) * log_uniform(rng, 0.05, 100)
    if len(y) >= 30 and chance(rng, 0.045):
        return with_gross_outliers(rng, X, y)
    return X, y
