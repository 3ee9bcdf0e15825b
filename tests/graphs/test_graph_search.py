import pickle

import networkx as nx
import numpy as np
import pytest
from sklearn.base import clone
from sklearn.metrics import adjusted_rand_score

from automlclust import GraphClusterer
from automlclust.graphs._algorithms import ALGORITHMS

GRAPH = nx.planted_partition_graph(4, 25, 0.5, 0.02, seed=0)
TRUTH = np.arange(4).repeat(25)
KARATE = nx.karate_club_graph()


def test_default_fit_finds_planted_communities_and_reports_on_them():
    model = GraphClusterer().fit(GRAPH)
    np.testing.assert_array_equal(model.labels_, TRUTH)
    assert set(model.trials_["algorithm"]) == set(ALGORITHMS)
    assert "failed" not in set(model.trials_["status"])
    first = model.leaderboard_.iloc[0]
    assert (first["score"], first["n_clusters"]) == (model.best_score_, 4)
    assert first["algorithm"] == model.best_config_["algorithm"]
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).labels_, TRUTH)


@pytest.mark.parametrize("name", ALGORITHMS)
def test_each_algorithm_finds_them_alone(name):
    model = GraphClusterer(algorithms=name).fit(GRAPH)
    assert adjusted_rand_score(TRUTH, model.labels_) > 0.95
    assert set(model.trials_["algorithm"]) == {name}
    assert not model.trials_["refinements"].any()


def test_metaivm_sees_past_the_resolution_limit_of_modularity():
    ring = nx.ring_of_cliques(30, 5)
    np.testing.assert_array_equal(GraphClusterer().fit_predict(ring), np.arange(30).repeat(5))
    assert GraphClusterer(cvi="modularity").fit(ring).n_clusters_ < 30


def test_modularity_is_that_of_networkx():
    model = GraphClusterer(cvi="modularity").fit(KARATE)
    groups = [np.flatnonzero(model.labels_ == label) for label in range(model.n_clusters_)]
    assert model.best_score_ == pytest.approx(nx.community.modularity(KARATE, groups))


def test_a_function_can_judge():
    def prefers_two(adjacency, labels):
        assert adjacency.shape == (len(labels), len(labels))
        return -abs(labels.max() - 1)

    assert GraphClusterer(cvi=prefers_two).fit(GRAPH).n_clusters_ == 2


@pytest.mark.parametrize(
    ("n_clusters", "min_size", "allowed"),
    [
        (1, None, {1}),
        (2, None, {2}),
        (9, None, {9}),
        (20, None, {20}),
        (34, None, {34}),
        ((5, 7), None, {5, 6, 7}),
        (None, 12, {2}),
        (None, 20, {1}),
        (3, 9, {3}),
        (2, 17, {2}),
        (4, 8, {4}),
    ],
)
def test_demands_are_met(n_clusters, min_size, allowed):
    model = GraphClusterer(n_clusters=n_clusters, min_cluster_size=min_size).fit(KARATE)
    sizes = np.bincount(model.labels_)
    assert len(sizes) in allowed
    assert sizes.min() >= (min_size or 1)


@pytest.mark.parametrize("optimizer", ["random", "bayes", "hyperband"])
def test_other_optimizers_keep_to_the_budget(optimizer):
    model = GraphClusterer(12, optimizer=optimizer).fit(GRAPH)
    assert len(model.trials_) == 12
    assert adjusted_rand_score(TRUTH, model.labels_) > 0.95


def test_budget_and_time_limit_bound_the_search():
    assert len(GraphClusterer(3).fit(GRAPH).trials_) == 3
    assert len(GraphClusterer(70).fit(GRAPH).trials_) == 70
    assert len(GraphClusterer(time_limit=1e-9).fit(GRAPH).trials_) == 1


def test_same_seed_same_result_whatever_n_jobs():
    graph = nx.planted_partition_graph(6, 40, 0.15, 0.03, seed=1)
    model = GraphClusterer(random_state=3).fit(graph)
    again = clone(model).set_params(n_jobs=2).fit(graph)
    np.testing.assert_array_equal(model.labels_, again.labels_)
    np.testing.assert_array_equal(model.trials_["score"], again.trials_["score"])


def test_slow_algorithms_sit_out_on_large_graphs():
    matrix = 1 - np.eye(260)
    model = GraphClusterer(2, algorithms=["walktrap", "leiden"]).fit(matrix)
    assert set(model.trials_["algorithm"]) == {"leiden"}
    with pytest.raises(ValueError, match="walktrap takes 20,000"):
        GraphClusterer(algorithms="walktrap").fit(matrix)


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"cvi": "silhouette"}, "cvi must be"),
        ({"algorithms": ["kmeans"]}, "algorithms must be"),
        ({"n_clusters": 35}, "from 34 nodes"),
        ({"weight": "strength"}, "No edge has"),
        ({"weight": True}, "weight must be"),
    ],
)
def test_bad_parameters_are_named(parameters, message):
    with pytest.raises(ValueError, match=message):
        GraphClusterer(**parameters).fit(KARATE)
