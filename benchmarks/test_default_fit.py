"""A default fit of everyday data, against the loop that most people write."""

import pytest
from sklearn.datasets import load_digits, load_wine

from automlclust import AutoClusterer

from . import data
from .baselines import kmeans_loop

SETS = {
    "small_table": lambda rows: load_wine(return_X_y=True),
    "gaussians": lambda rows: data.gaussians(rows(2000)),
    "scene": lambda rows: data.scene(rows(3000)),
    "digits": lambda rows: [part[: rows(1797)] for part in load_digits(return_X_y=True)],
    "wide_table": lambda rows: data.blobs(rows(500), 2000, 5),
    "embeddings": lambda rows: data.embeddings(rows(3000)),
}


@pytest.mark.parametrize("name", SETS)
def test_default_fit(compare, rows, name):
    X, y = SETS[name](rows)
    compare(
        lambda: AutoClusterer().fit_predict(X),
        "k-means loop",
        lambda: kmeans_loop(X),
        truth=y,
        rounds=3,
        most={"ratio": 1},
    )
