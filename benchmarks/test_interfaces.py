"""Each way into the library, and each thing to do with a fitted model."""

import os
import pickle
import subprocess
import sys

import pytest
from sklearn.cluster import KMeans

import automlclust
from automlclust import AutoClusterer

from . import data
from .measuring import child_megabytes

IRIS = "from sklearn.datasets import load_iris; X = load_iris().data; "
OUR_FIT = IRIS + "from automlclust import AutoClusterer; AutoClusterer().fit(X)"
KMEANS_FIT = IRIS + "from sklearn.cluster import KMeans; KMeans(3).fit(X)"
KMEANS_SCRIPT = """
import sys, pandas, sklearn.cluster
table = pandas.read_csv(sys.argv[1])
table["cluster"] = sklearn.cluster.KMeans(4).fit_predict(table.select_dtypes("number").fillna(0))
table.to_csv(sys.argv[2])
"""


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """Return a maker of calls to a new interpreter. Each `side` has its own bytecode cache."""
    caches = tmp_path_factory.mktemp("bytecode")

    def python(side, *arguments):
        cache = {"PYTHONPYCACHEPREFIX": str(caches / side), "PYTHONDONTWRITEBYTECODE": ""}
        command = [sys.executable, *arguments]
        return lambda: subprocess.run(command, env=os.environ | cache, check=True)

    return python


@pytest.mark.parametrize("run", ["first", "later"])
def test_new_process(compare, python, run):
    """The first run has no bytecode yet, as after an installer that does not compile it."""
    ours, baseline = python("ours", "-c", OUR_FIT), python("baseline", "-c", KMEANS_FIT)
    compare(
        ours,
        "the same with KMeans",
        baseline,
        rounds=1 if run == "first" else 3,
        memory=child_megabytes,
        most={"ratio": 2},
    )


def test_command_line(compare, python, rows, tmp_path):
    source, output = tmp_path / "customers.csv", tmp_path / "labelled.csv"
    data.customers(rows(10_000))[0].to_csv(source, index=False)
    compare(
        python("ours", "-m", "automlclust", source, "-o", output),
        "a pandas and KMeans script",
        python("baseline", "-c", KMEANS_SCRIPT, source, output),
        rounds=3,
        memory=child_megabytes,
    )


@pytest.fixture(scope="module")
def convex(rows):
    X, y = data.blobs(rows(200_000), 20, 10)
    return X, y, AutoClusterer().fit(X), KMeans(10, random_state=0).fit(X)


def test_predict_one_row(compare, convex):
    X, _, model, kmeans = convex
    compare(
        lambda: model.predict(X[:1]),
        "KMeans.predict",
        lambda: kmeans.predict(X[:1]),
        rounds=200,
        most={"seconds": 0.002},
    )


def test_predict_200k(compare, convex):
    X, y, model, kmeans = convex
    compare(
        lambda: model.predict(X),
        "KMeans.predict",
        lambda: kmeans.predict(X),
        truth=y,
        rounds=9,
        most={"ratio": 5},
    )


@pytest.mark.parametrize("method", ["predict_proba", "outlier_scores"])
def test_scores_200k(compare, convex, method):
    X, _, model, kmeans = convex
    compare(lambda: getattr(model, method)(X), "KMeans.transform", lambda: kmeans.transform(X))


@pytest.fixture(scope="module")
def customers(rows):
    table, _ = data.customers(rows(10_000))
    return table, AutoClusterer().fit(table)


def test_describe(compare, customers):
    table, model = customers
    summary = table.groupby(model.labels_).describe
    compare(lambda: str(model.describe()), "groupby.describe", lambda: str(summary()), rounds=3)


def test_report(compare, customers, tmp_path):
    table, model = customers
    path = tmp_path / "report.html"
    compare(lambda: model.report(path), "the fit", lambda: AutoClusterer().fit(table), rounds=3)


def test_save_and_load(compare, customers, tmp_path):
    _, model = customers
    path = tmp_path / "model"

    def ours():
        model.save(path)
        automlclust.load(path)

    def pickled():
        path.write_bytes(pickle.dumps(model))
        pickle.loads(path.read_bytes())

    compare(ours, "pickle", pickled, rounds=5)
