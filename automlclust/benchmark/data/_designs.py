"""The synthetic designs of the comparison study and of AutoML4Clust."""

from dataclasses import dataclass
from itertools import product

import numpy as np
from scipy.stats import norm, special_ortho_group

from automlclust._typing import Floats
from automlclust.benchmark.data._dataset import NOISE, Dataset

_PLACING_STEPS = 60


@dataclass(frozen=True)
class Archetype:
    """The geometry of a Gaussian mixture, after Zellinger and Bühlmann's repliclust.

    Parameters
    ----------
    columns, clusters, rows : int
    overlap : (float, float)
        Each cluster overlaps its closest neighbour at least as much as the first value, and none
        more than the second. Overlap is the two error rates, added, of the best straight border.
    aspect : float
        A typical cluster's longest axis over its shortest.
    aspect_ratio, radius_ratio, imbalance : float
        The largest aspect, radius and cluster size over the smallest.
    """

    columns: int
    clusters: int
    rows: int
    overlap: tuple[float, float] = (1e-6, 1e-5)
    aspect: float = 1.5
    aspect_ratio: float = 1
    radius_ratio: float = 1
    imbalance: float = 1

    def generate(self, seed: int = 0) -> Dataset:
        """Draw one data set."""
        if self.columns < 2 or not 1 <= self.clusters <= self.rows:
            raise ValueError(f"Need two columns or more, and a row for each cluster: {self}.")
        if not 0 < self.overlap[0] <= self.overlap[1] < 1:
            raise ValueError(f"overlap must be (low, high) between 0 and 1, not {self.overlap}.")
        rng, k, d = np.random.default_rng(seed), self.clusters, self.columns
        aspects = np.maximum(self.aspect * _spread(rng, self.aspect_ratio, k), 1)
        axes = np.array([_spread(rng, aspect, d) for aspect in aspects])
        axes *= _spread(rng, self.radius_ratio, k)[:, None]
        factors = np.array([special_ortho_group.rvs(d, random_state=rng) * a for a in axes])
        centres = _placed(rng, factors @ factors.mT, self.overlap)
        shares = _spread(rng, self.imbalance, k).cumsum()
        sizes = np.diff(np.round(self.rows * shares / shares[-1]), prepend=0).astype(int)
        clusters = zip(centres, factors, sizes, strict=True)
        X = np.concatenate([c + rng.normal(size=(n, d)) @ f.T for c, f, n in clusters])
        name = (
            f"d{d}-k{k}-n{self.rows}-overlap{self.overlap[1]:g}-aspect{self.aspect:g}"
            f"x{self.aspect_ratio:g}-radius{self.radius_ratio:g}-imbalance{self.imbalance:g}"
        )
        return Dataset(f"{name}-seed{seed}", X, np.repeat(np.arange(k), sizes))


def comparison_design(n_datasets: int = 100, seed: int = 0, max_rows: int = 4500) -> list[Dataset]:
    """Generate data sets like the comparison study's, with archetypes drawn from its ranges.

    These are 2 to 99 columns, 2 to 21 clusters and 200 to `max_rows` rows.
    """
    rng = np.random.default_rng(seed)
    return [
        Archetype(
            columns=int(rng.choice([2, 2, 3, 5, 10, 11, 18, 52, 54, 71, 99])),
            clusters=int(rng.integers(2, 6) if rng.random() < 0.5 else rng.integers(6, 22)),
            rows=50 * int(rng.integers(4, (max_rows if rng.random() < 0.7 else 600) // 50 + 1)),
            aspect=rng.choice([1.5, 1.5, 3, 5]),
            aspect_ratio=rng.choice([1, 3, 5]),
            radius_ratio=rng.choice([1, 3, 5]),
            imbalance=rng.choice([1, 2]),
        ).generate(int(rng.integers(10**6)))
        for _ in range(n_datasets)
    ]


def automl4clust_design(
    rows: tuple[int, ...] = (2500, 7500),
    columns: tuple[int, ...] = (20, 40),
    clusters: tuple[int, ...] = (25, 75),
) -> list[Dataset]:
    """Generate equal round clusters in a box, with 0, 17 and 50% of uniform noise added."""
    datasets = []
    for n, d, k, noise in product(rows, columns, clusters, (0, 17, 50)):
        rng, y = np.random.default_rng([n, d, k, noise]), np.arange(n) % k
        # The paper does not give the clusters' variance.
        X = rng.uniform(-10, 10, (k, d))[y] + rng.normal(size=(n, d))
        background = rng.uniform(-10, 10, (n * noise // 100, d))
        labels = np.r_[y, np.full(len(background), NOISE)]
        datasets.append(Dataset(f"n{n}-d{d}-k{k}-noise{noise}", np.r_[X, background], labels))
    return datasets


def _spread(rng: np.random.Generator, ratio: float, count: int) -> Floats:
    """Draw values around 1, of which the largest is `ratio` times the smallest."""
    powers = np.r_[-0.5, 0.5, rng.uniform(-0.5, 0.5, count)][:count]
    return ratio ** rng.permutation(powers)


def _placed(rng: np.random.Generator, covariances: Floats, overlap: tuple[float, float]) -> Floats:
    """Slide each cluster in, from a random side, until it overlaps the others enough."""
    k, d, _ = covariances.shape
    centres = np.zeros((k, d))
    for new in range(1, k):
        wanted = norm.isf(np.exp(rng.uniform(*np.log(overlap))) / 2)
        inverses = np.linalg.inv(covariances[:new] + covariances[new])
        start, direction = centres[rng.integers(new)], rng.normal(size=d)
        direction /= np.linalg.norm(direction)
        near, far = 0.0, 4 * k * wanted * np.sqrt(np.trace(covariances, axis1=1, axis2=2).max())
        for _ in range(_PLACING_STEPS):
            middle = (near + far) / 2
            offsets = start + middle * direction - centres[:new]
            normals = np.einsum("kij,kj->ki", inverses, offsets)
            widths = np.sqrt(np.einsum("ki,kij,kj->k", normals, covariances[:new], normals))
            widths += np.sqrt(np.sum(normals @ covariances[new] * normals, axis=1))
            is_clear = np.min(np.sum(normals * offsets, axis=1) / widths) >= wanted
            near, far = (near, middle) if is_clear else (middle, far)
        centres[new] = start + far * direction
    return centres
