from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn import metrics
from sklearn.datasets import make_blobs

from automlclust.geometry import Points, neighbour_graph
from automlclust.metaivm import agreements
from automlclust.metaivm._features import partition_features
from automlclust.training._quality import agreement

X, TRUTH = make_blobs(400, 4, centers=5, cluster_std=2.5, random_state=0)
X = (X - X.mean(axis=0)) / 10
LABELINGS = [TRUTH, TRUTH % 2, np.where(X[:, 0] > 0.3, 2, TRUTH % 2), np.arange(400) % 3]
TABLE = partition_features([Points(X)], LABELINGS)
EACH = pytest.mark.parametrize("index", range(len(LABELINGS)))


@EACH
def test_graph_features_match_networkx(index):
    edges, graph = neighbour_graph(Points(X)), nx.Graph()
    graph.add_weighted_edges_from(zip(edges.tails, edges.heads, edges.weights, strict=True))
    labels = LABELINGS[index]
    groups = [set(np.flatnonzero(labels == c)) for c in set(labels)]
    leaving = [
        nx.cut_size(graph, g, weight="weight") / nx.volume(graph, g, "weight") for g in groups
    ]
    modularity = nx.community.modularity(graph, groups)
    assert TABLE["view0_modularity"][index] == pytest.approx(modularity, abs=1e-5)
    assert TABLE["view0_conductance_max"][index] == pytest.approx(max(leaving), abs=1e-5)


@EACH
def test_shape_features_match_their_definitions(index):
    labels = LABELINGS[index]
    clusters = [X[labels == c] for c in range(labels.max() + 1)]
    separations, gaps = [], []
    for a, b in combinations(clusters, 2):
        axis = b.mean(axis=0) - a.mean(axis=0)
        length = np.linalg.norm(axis)
        a, b = a @ axis / length, b @ axis / length
        width = a.std() + b.std() + 1e-3 * length
        separations.append(np.log(length / width))
        gaps.append(np.arcsinh((b.min() - a.max()) / width))
    nearest = cdist(X, [cluster.mean(axis=0) for cluster in clusters]).argmin(axis=1)
    ratio = metrics.calinski_harabasz_score(X, labels) / (len(X) - len(clusters))
    assert TABLE["view0_separation_min"][index] == pytest.approx(min(separations), abs=1e-2)
    assert TABLE["view0_gap_min"][index] == pytest.approx(min(gaps), abs=1e-2)
    assert TABLE["view0_strays"][index] == pytest.approx(np.mean(nearest != labels))
    assert TABLE["view0_variance_ratio"][index] == pytest.approx(np.log(ratio), abs=1e-2)


@EACH
def test_features_do_not_depend_on_the_batch_or_the_numbering(index):
    labels = LABELINGS[index]
    alone = partition_features([Points(X)], [labels.max() - labels])
    assert alone.values[0] == pytest.approx(TABLE.values[index], rel=1e-3, abs=1e-3)


def test_agreements_within_the_pool_match_scikit_learn():
    references = (
        metrics.adjusted_rand_score,
        metrics.normalized_mutual_info_score,
        lambda first, second: metrics.homogeneity_score(second, first),
    )
    for matrix, reference in zip(agreements(LABELINGS), references, strict=True):
        expected = [[reference(first, second) for second in LABELINGS] for first in LABELINGS]
        assert matrix == pytest.approx(np.array(expected), abs=1e-6)


def test_the_training_target_matches_scikit_learn_and_ignores_noise():
    truth = np.where(np.arange(400) < 50, -1, TRUTH)
    for (ari, ami, _), labels in zip(agreement(truth, LABELINGS), LABELINGS, strict=True):
        pair = truth[50:], labels[50:]
        assert ari == pytest.approx(metrics.adjusted_rand_score(*pair))
        assert ami == pytest.approx(metrics.adjusted_mutual_info_score(*pair), abs=0.01)
