"""Each kind of input, against the usual recipe for it. Most recipes are told k."""

import igraph
import numpy as np
import pandas as pd
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from scipy import sparse
from sklearn.cluster import AgglomerativeClustering
from sklearn.decomposition import TruncatedSVD
from sklearn.metrics import pairwise_distances
from sklearn.preprocessing import normalize

from automlclust import AutoClusterer, GraphClusterer

from . import data
from .baselines import kmeans, kmeans_loop


def average_linkage(distances, k):
    linkage = AgglomerativeClustering(k, metric="precomputed", linkage="average")
    return linkage.fit_predict(distances)


def test_dataframe_3k(compare, rows):
    table, y = data.customers(rows(3000))

    def baseline():
        numbers = pd.get_dummies(table.drop(columns=["customer_id", "joined"]), dtype=float)
        return kmeans_loop(numbers.fillna(numbers.median()).to_numpy())

    compare(
        lambda: AutoClusterer().fit_predict(table),
        "dummies, k-means loop",
        baseline,
        truth=y,
        most={"ratio": 1},
    )


def test_sparse_100k_x_20k(compare, rows):
    X, y = data.documents(rows(100_000))
    compare(
        lambda: AutoClusterer().fit_predict(X),
        "TruncatedSVD(100), KMeans(10)",
        lambda: kmeans(normalize(TruncatedSVD(100, random_state=0).fit_transform(X)), 10),
        truth=y,
    )


def test_strings_5k(compare, rows):
    names, y = data.misspellings(rows(5000))
    compare(
        lambda: AutoClusterer(metric="levenshtein").fit_predict(names),
        "all distances, average linkage",
        lambda: average_linkage(cdist(names, names, scorer=Levenshtein.distance), 10),
        truth=y,
    )


def test_precomputed_4k(compare, rows):
    X, y = data.gaussians(rows(4000))
    distances = pairwise_distances(X)
    compare(
        lambda: AutoClusterer(metric="precomputed").fit_predict(distances),
        "average linkage",
        lambda: average_linkage(distances, 12),
        truth=y,
    )


def test_graph_5k(compare, rows):
    adjacency, y = data.communities(rows(5000))

    def leiden():
        edges = sparse.triu(adjacency, 1)
        graph = igraph.Graph(len(y), np.c_[edges.row, edges.col].tolist())
        return graph.community_leiden("modularity", weights=edges.data.tolist())

    compare(lambda: GraphClusterer().fit_predict(adjacency), "one Leiden run", leiden, truth=y)
