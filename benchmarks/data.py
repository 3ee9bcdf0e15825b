"""Seeded data for the cases. Each function returns the input and its true labels."""

import string

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.datasets import make_blobs, make_moons
from sklearn.preprocessing import normalize


def blobs(n_rows, n_columns, n_clusters):
    return make_blobs(n_rows, n_columns, centers=n_clusters, random_state=0)


def blobs_on_disk(path, n_rows, n_columns, n_clusters):
    rng = np.random.default_rng(0)
    centres = rng.uniform(-10, 10, (n_clusters, n_columns))
    y = rng.integers(n_clusters, size=n_rows)
    X = np.lib.format.open_memmap(path, "w+", float, (n_rows, n_columns))
    for start in range(0, n_rows, 100_000):
        X[start : start + 100_000] = rng.normal(centres[y[start : start + 100_000]])
    X.flush()
    return np.load(path, mmap_mode="r"), y


def gaussians(n_rows, n_columns=20, n_clusters=12):
    """Stretched and turned clusters of unequal size."""
    rng = np.random.default_rng(0)
    y = rng.choice(n_clusters, n_rows, p=rng.dirichlet(np.full(n_clusters, 5)))
    shapes = rng.normal(size=(n_clusters, n_columns, n_columns)) / np.sqrt(n_columns)
    spread = np.einsum("ij,ijk->ik", rng.normal(size=(n_rows, n_columns)), shapes[y])
    return rng.normal(0, 2, (n_clusters, n_columns))[y] + spread, y


def scene(n_rows):
    """Two moons beside three blobs of unequal density."""
    moons, y_moons = make_moons(n_rows // 2, noise=0.05, random_state=0)
    centres, spreads = [(4, 0), (4, 2.5), (0.5, 3)], [0.15, 0.3, 0.4]
    spots, y_spots = make_blobs(n_rows // 2, centers=centres, cluster_std=spreads, random_state=0)
    return np.r_[moons, spots], np.r_[y_moons, y_spots + 2]


def embeddings(n_rows, n_columns=384, n_topics=15):
    """Unit vectors that vary mostly within a few dozen directions."""
    rng = np.random.default_rng(0)
    y = rng.integers(n_topics, size=n_rows)
    latent = rng.normal(rng.normal(size=(n_topics, 40))[y]).astype(np.float32)
    X = latent @ rng.standard_normal((40, n_columns), dtype=np.float32)
    X += 4 * rng.standard_normal(X.shape, dtype=np.float32)
    return normalize(X), y


def grid(n_rows):
    """Ten by ten blobs that touch."""
    centres = [(4.5 * i, 4.5 * j) for i in range(10) for j in range(10)]
    return make_blobs(n_rows, centers=centres, random_state=0)


def sine(n_rows):
    """A hundred blobs along a wave."""
    x = 7.0 * np.arange(100)
    return make_blobs(n_rows, centers=np.c_[x, 25 * np.sin(x / 35)], random_state=0)


def with_rare_cluster(n_rows):
    """Five large clusters, and cluster 5 with a thousandth of the rows."""
    centres = np.r_[np.random.default_rng(0).uniform(-10, 10, (5, 10)), np.full((1, 10), 15)]
    rare = n_rows // 1000
    return make_blobs([(n_rows - rare) // 5] * 5 + [rare], centers=centres, random_state=0)


def rings(n_rows):
    rng = np.random.default_rng(0)
    y = rng.integers(3, size=n_rows)
    return _polar(rng, 1 + y, rng.uniform(0, 2 * np.pi, n_rows), 0.08), y


def spirals(n_rows):
    rng = np.random.default_rng(0)
    y, along = rng.integers(2, size=n_rows), 3 * np.pi * np.sqrt(rng.uniform(0.03, 1, n_rows))
    return _polar(rng, along, along + np.pi * y, 0.2), y


def _polar(rng, radius, angle, noise):
    return rng.normal(np.c_[radius * np.cos(angle), radius * np.sin(angle)], noise)


def customers(n_rows):
    """Numbers in different units, gaps, a category, a date and an identifier."""
    rng = np.random.default_rng(0)
    X, y = blobs(n_rows, 6, 4)
    table = pd.DataFrame(X * 10.0 ** np.arange(6)).add_prefix("measure_")
    table = table.mask(rng.random(table.shape) < 0.01)
    plans = np.where(rng.random(n_rows) < 0.9, y, rng.integers(4, size=n_rows))
    return table.assign(
        plan=np.array(["free", "basic", "plus", "team"])[plans],
        joined=pd.Timestamp("2020-01-01") + pd.to_timedelta(rng.normal(300 * y, 90), "D"),
        customer_id=np.arange(n_rows),
    ), y


def documents(n_rows, n_words=20_000, n_topics=10, length=60):
    """Word counts. Half of a document's words are ranked in its topic's own order."""
    rng = np.random.default_rng(0)
    y, chances = rng.integers(n_topics, size=n_rows), 1 / np.arange(10, n_words + 10)
    words = rng.choice(n_words, (n_rows, length), p=chances / chances.sum())
    words[:, ::2] = (words[:, ::2] + (y[:, None] + 1) * (n_words // (n_topics + 1))) % n_words
    cells = np.arange(n_rows, dtype=np.int32).repeat(length), words.ravel().astype(np.int32)
    return sparse.csr_array((np.ones(words.size), cells), (n_rows, n_words)), y


def misspellings(n_rows, n_names=10, length=14):
    rng = np.random.default_rng(0)
    y, letters = rng.integers(n_names, size=n_rows), list(string.ascii_lowercase)
    spelled, typos = rng.choice(letters, (n_names, length))[y], rng.random((n_rows, length)) < 0.15
    return list(map("".join, np.where(typos, rng.choice(letters, typos.shape), spelled))), y


def communities(n_nodes, n_communities=10, degree=16):
    """An adjacency matrix in which about a quarter of the edges leave their community."""
    rng = np.random.default_rng(0)
    size = n_nodes // n_communities
    y = np.arange(n_communities).repeat(size)
    starts = np.arange(len(y)).repeat(degree // 2)
    inside = y[starts] * size + rng.integers(size, size=len(starts))
    ends = np.where(rng.random(len(starts)) < 0.72, inside, rng.integers(len(y), size=len(starts)))
    edges = sparse.csr_array((np.ones(len(starts)), (starts, ends)), (len(y), len(y)))
    return edges + edges.T, y
