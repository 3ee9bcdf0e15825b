import igraph
import networkx as nx
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.datasets import make_blobs
from sklearn.metrics import homogeneity_score

from automlclust import GraphClusterer
from automlclust.graphs._adjacency import MAX_NODES, as_adjacency

TRUTH = np.repeat([0, 1, 2], [40, 30, 20])


def planted():
    chances = np.where(np.eye(3), 0.5, 0.02)
    return nx.Graph(nx.stochastic_block_model([40, 30, 20], chances.tolist(), seed=0))


def labels(graph, attributes=None, **parameters):
    return GraphClusterer(**parameters).fit_predict(graph, attributes=attributes)


@pytest.mark.parametrize(
    "convert",
    [
        nx.to_numpy_array,
        nx.to_scipy_sparse_array,
        nx.to_pandas_adjacency,
        nx.DiGraph,
        nx.MultiGraph,
        igraph.Graph.from_networkx,
        lambda graph: nx.DiGraph(nx.to_numpy_array(graph) * np.tri(90)),
        lambda graph: nx.relabel_nodes(graph, lambda node: f"node {90 - node}"),
        lambda graph: sparse.lil_matrix(nx.to_numpy_array(graph, dtype=bool)),
        lambda graph: nx.to_numpy_array(graph) * 1e300,
        lambda graph: nx.to_numpy_array(graph) * 1e-300,
        lambda graph: nx.to_numpy_array(graph) + 50 * np.eye(90),
    ],
)
def test_every_form_of_a_graph_reads_the_same(convert):
    read = as_adjacency(convert(planted()), "weight")
    np.testing.assert_array_equal(read.toarray(), nx.to_numpy_array(planted()))


@pytest.mark.parametrize("convert", [nx.MultiDiGraph, igraph.Graph.from_networkx])
def test_parallel_and_opposite_edges_add_up(convert):
    graph = nx.MultiDiGraph([(0, 1, {"w": 2}), (0, 1, {"w": 3}), (1, 0), (1, 2, {"w": 2})])
    weighted = as_adjacency(convert(graph), "w")
    assert weighted[0, 1] / weighted[1, 2] == 3
    assert set(as_adjacency(convert(graph), None).data) == {1}


def test_weights_alone_reveal_communities():
    noise = np.random.default_rng(0).uniform(0.5, 1.5, (90, 90))
    matrix = np.where(TRUTH[:, None] == TRUTH, 5, 1) * noise
    np.testing.assert_array_equal(labels(matrix), TRUTH)
    assert not labels(matrix, weight=None).any()


@pytest.mark.parametrize(
    ("graph", "message"),
    [
        ([[0, -1], [-1, 0]], "at least 0.*0 and 1"),
        ([[0, np.nan], [1, 0]], "finite"),
        (sparse.csr_array([[0, np.inf], [1, 0]]), "finite"),
        (nx.MultiGraph([(0, 1, {"weight": 5}), (0, 1, {"weight": -1})]), "at least 0"),
        (nx.Graph([(0, 1, {"weight": "heavy"})]), "real numbers"),
        (np.eye(2) * 1j, "real numbers"),
        (np.ones((5, 2)), "square"),
        ("edges.csv", "square"),
        (nx.Graph(), "no nodes"),
        (sparse.coo_array((MAX_NODES + 1, MAX_NODES + 1)), "limit"),
    ],
)
def test_bad_graphs_are_refused(graph, message):
    with pytest.raises(ValueError, match=message):
        labels(graph)


def test_input_is_unchanged():
    matrix = sparse.csr_array(nx.to_numpy_array(planted()) * 3 + np.eye(90))
    attributes = np.random.default_rng(0).normal(5, 1, (90, 3))
    before = matrix.toarray(), attributes.copy()
    labels(matrix, attributes, budget=5)
    np.testing.assert_array_equal(matrix.toarray(), before[0])
    np.testing.assert_array_equal(attributes, before[1])


@pytest.mark.parametrize(
    "graph",
    [
        nx.empty_graph(1),
        nx.empty_graph(9),
        nx.path_graph(2),
        nx.complete_graph(3),
        nx.complete_graph(30),
        nx.star_graph(30),
        nx.gnp_random_graph(300, 0.04, seed=0),
    ],
)
def test_graphs_without_communities_are_one_cluster(graph):
    np.testing.assert_array_equal(labels(graph), np.zeros(len(graph)))


@pytest.mark.parametrize(("count", "size"), [(2, 3), (2, 10), (40, 4), (5, 2)])
def test_separate_cliques_are_separate_communities(count, size):
    found = labels(nx.caveman_graph(count, size))
    np.testing.assert_array_equal(found, np.arange(count).repeat(size))


def test_isolated_nodes_share_a_cluster_unless_there_is_no_room():
    graph = planted()
    graph.add_nodes_from(range(90, 95))
    np.testing.assert_array_equal(labels(graph), np.r_[TRUTH, [3] * 5])
    np.testing.assert_array_equal(labels(graph, n_clusters=3), np.r_[TRUTH, [0] * 5])


def test_attributes_place_isolated_nodes():
    graph, truth = planted(), np.r_[TRUTH, 2, 1, 0]
    graph.add_nodes_from(range(90, 93))
    table = pd.DataFrame({"team": np.array(["a", "b", "c"])[truth], "level": 10.0 * truth})
    table.loc[3, "level"] = np.nan
    np.testing.assert_array_equal(labels(graph, table), truth)


@pytest.mark.parametrize("graph", [nx.gnp_random_graph(90, 0.05, seed=0), nx.empty_graph(90)])
def test_attributes_decide_where_edges_say_nothing(graph):
    attributes = np.random.default_rng(0).standard_normal((90, 6)) + 6 * np.eye(6)[TRUTH]
    found = labels(graph, attributes)
    # The groups are never mixed, though a chance cluster of edges may split one.
    assert homogeneity_score(TRUTH, found) > 0.9
    assert found.max() + 1 <= 4


@pytest.mark.parametrize("noise", [np.ones((90, 2)), np.random.default_rng(0).random((90, 8))])
def test_useless_attributes_do_no_harm(noise):
    np.testing.assert_array_equal(labels(planted(), noise), TRUTH)


def test_attributes_must_match_the_nodes():
    with pytest.raises(ValueError, match="90 nodes, not 5 rows"):
        labels(planted(), np.eye(5))


@settings(derandomize=True, database=None, max_examples=30, deadline=None)
@given(st.integers(1, 14), st.data())
def test_any_small_graph_gets_labels_by_falling_size(n, data):
    node = st.integers(0, n - 1)
    graph = nx.empty_graph(n, nx.MultiDiGraph)
    graph.add_weighted_edges_from(data.draw(st.lists(st.tuples(node, node, st.floats(0, 9)))))
    attributes = data.draw(st.none() | st.lists(st.tuples(node), min_size=n, max_size=n))
    model = GraphClusterer().fit(graph, attributes=attributes)
    sizes = np.bincount(model.labels_)
    assert (sizes.sum(), len(sizes)) == (n, model.n_clusters_)
    assert np.all(np.diff(sizes) <= 0)
    assert "failed" not in set(model.trials_["status"])


def test_attributes_are_matched_to_the_nodes_that_their_index_names():
    graph = nx.empty_graph(f"node {i}" for i in range(60))
    X, truth = make_blobs(60, centers=[[0, 0], [20, 20]], random_state=0)
    shuffled = pd.DataFrame(X, index=list(graph)).sample(frac=1, random_state=0)
    labels = GraphClusterer(n_clusters=2).fit_predict(graph, attributes=shuffled)
    assert len(set(zip(truth, labels, strict=True))) == 2


def test_attributes_that_could_be_meant_two_ways_are_refused():
    graph, table = nx.path_graph([2, 0, 1]), pd.DataFrame({"x": [0.5, 1.5, 9.5]})
    with pytest.raises(ValueError, match="by number or by node order"):
        GraphClusterer().fit(graph, attributes=table)
    with pytest.raises(ValueError, match="attributes=table"):
        GraphClusterer().fit(graph, table)
    assert len(GraphClusterer().fit_predict(graph, attributes=table.loc[list(graph)])) == 3
    assert len(GraphClusterer().fit_predict(graph, attributes=table.set_axis(list(graph)))) == 3
