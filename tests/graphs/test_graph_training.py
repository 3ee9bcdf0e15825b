import networkx as nx
import numpy as np
import pytest

from automlclust.graphs._adjacency import as_adjacency
from automlclust.graphs._features import Describer
from automlclust.graphs._network import Network
from automlclust.metaivm._model import Model, shipped_model
from automlclust.training.graphs import generate
from automlclust.training.graphs.__main__ import main
from automlclust.training.graphs._families import FAMILIES, wire


def network_of(graph):
    return Network(as_adjacency(graph, "weight"))


def test_features_match_networkx_and_do_not_depend_on_the_batch():
    graph = nx.planted_partition_graph(3, 20, 0.4, 0.05, seed=0)
    labelings = [np.arange(60) // 20, np.arange(60) % 7]
    describe = Describer(network_of(graph))
    table = describe(labelings)
    for row, labels in enumerate(labelings):
        groups = [set(np.flatnonzero(labels == label)) for label in np.unique(labels)]
        coverage = nx.community.partition_quality(graph, groups)[0]
        assert table["modularity"][row] == pytest.approx(nx.community.modularity(graph, groups))
        assert table["cut"][row] == pytest.approx(1 - coverage)
        np.testing.assert_allclose(describe([labels]).values[0], table.values[row], atol=1e-5)


def test_spectrum_matches_the_exact_one():
    graph = nx.planted_partition_graph(6, 60, 0.2, 0.01, seed=0)
    matrix = nx.to_numpy_array(graph)
    degrees = matrix.sum(axis=1) + matrix.sum(axis=1).mean() / 2
    exact = np.linalg.eigvalsh(matrix / np.sqrt(np.outer(degrees, degrees)))[::-1]
    np.testing.assert_allclose(network_of(graph).given.spectrum[0][:10], exact[:10], atol=1e-3)


def test_wiring_keeps_the_asked_share_of_edges_inside():
    y = np.arange(1000) % 4
    edges = wire(np.random.default_rng(0), np.ones(1000), 20, [(y, 0.6)])
    assert len(edges) == pytest.approx(10_000, rel=0.05)
    assert np.equal(*y[edges].T).mean() == pytest.approx(0.6 + 0.4 / 4, abs=0.02)


def test_generator_repeats_itself_and_covers_every_family():
    graphs = [generate(seed) for seed in range(80)]
    assert {graph.family for graph in graphs} >= {family.__name__ for family in FAMILIES}
    assert (generate(7).adjacency != graphs[7].adjacency).nnz == 0


def test_command_trains_a_model_like_the_shipped_one_and_resumes(tmp_path, capsys):
    arguments = [str(tmp_path), "--graphs", "5", "--test-graphs", "1"]
    main(arguments)
    first_output = capsys.readouterr().out
    written = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.joblib")}
    main(arguments)
    assert capsys.readouterr().out == first_output
    assert len(written) == 3
    assert written == {path: path.stat().st_mtime_ns for path in written}
    trained, shipped = Model.load(tmp_path / "graphs.zip").trees, shipped_model("graphs").trees
    assert {k: t.names for k, t in trained.items()} == {k: t.names for k, t in shipped.items()}
