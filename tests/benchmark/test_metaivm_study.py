import networkx as nx
import numpy as np
import pandas as pd
import pytest
from scipy.stats import wilcoxon, zscore
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.datasets import load_iris

from automlclust import MetaIVM
from automlclust.benchmark.__main__ import main
from automlclust.benchmark.data import Dataset, Graph
from automlclust.benchmark.studies.metaivm import _data, _pools, _run, _scores
from automlclust.benchmark.studies.metaivm._scores import Fold, Learner, Trainer

IRIS = Dataset("iris", *(values[::6] for values in load_iris(return_X_y=True)))


@pytest.fixture(scope="module")
def iris_pool():
    return _pools.point_pool(IRIS, most_rows=100)


def made_up_pools(count):
    """The one feature tells which pool a candidate is from."""
    rng = np.random.default_rng(0)
    return [
        _pools.Pool(
            Dataset(f"set {i}", [[0]], [0]), pd.DataFrame({"ami": rng.random(6), "owner": i}), None
        )
        for i in range(count)
    ]


def test_a_point_pool_matches_scikit_learn_and_keeps_its_failures(iris_pool):
    X, y, table = iris_pool.data.X, iris_pool.data.references[0], iris_pool.table
    assert np.sort(X, axis=0) == pytest.approx(np.sort(zscore(IRIS.X), axis=0))
    sizes = {"kmeans": 8, "gmm": 14, "dbscan": 24, "hdbscan": 12, "agglomerative": 21}
    assert table["algorithm"].value_counts().to_dict() == sizes
    labels = KMeans(3, n_init=10, random_state=0).fit_predict(X)
    row = table.set_index("run").loc["kmeans {'n_clusters': 3}"]
    assert row["ami"] == pytest.approx(metrics.adjusted_mutual_info_score(y, labels))
    assert row["ivm_calinski_harabasz"] == pytest.approx(metrics.calinski_harabasz_score(X, labels))
    assert (row["algo_kmeans"], row["hp_n_clusters"]) == (1, 3)
    failed = table.set_index("run").loc["kmeans {'n_clusters': 30}"]
    assert "n_samples=25" in failed["error"]
    assert (failed["ami"], failed["noise_fraction"]) == (0, 1)


def test_a_graph_pool_matches_networkx_despite_an_isolated_node():
    graph = nx.Graph(nx.karate_club_graph().edges)
    graph.add_node(34)
    pool = _pools.graph_pool(Graph("karate", np.array(graph.edges), np.arange(35) // 18, None))
    assert len(pool.table) == 25
    for row, labels in zip(pool.table.itertuples(), pool.labelings, strict=True):
        parts = [set(np.flatnonzero(labels == label)) for label in set(labels)]
        cuts = [nx.cut_size(graph, p) / nx.volume(graph, p) for p in parts if p != {34}]
        assert row.modularity == pytest.approx(nx.community.modularity(graph, parts), abs=1e-9)
        assert 1 - row.graph_cut_fraction == pytest.approx(
            nx.community.partition_quality(graph, parts)[0]
        )
        assert row.graph_normalized_cut_proxy == pytest.approx(sum(cuts))


def test_no_model_is_trained_on_a_pool_that_it_is_tested_on(tmp_path, monkeypatch):
    class Recognizer:
        def __init__(self, model, features, ami, seed, tune):
            self.seen = np.unique(np.concatenate(features))
            assert len(self.seen) == 16

        def predict(self, features):
            return np.isin(features[:, 0], self.seen)

    monkeypatch.setattr(_scores, "fit_paper_model", Recognizer)
    pools, folds = made_up_pools(20), _scores.paper_folds(20, seeds=3)
    folds.append(Fold(range(16), [15, 16]))
    sheet = Trainer(tmp_path, 1, False).predictions(pools, folds, {"seen": Learner(["owner"])})
    seen = sheet["seen"].groupby(["fold", "dataset"]).all()
    assert len(seen) == 3 * 4 + 2
    assert seen[seen].index.tolist() == [(3, "set 15")]
    usual = np.mean([pool.table["ami"] for pool in pools[:16]], axis=0)
    assert sheet["usual"].to_numpy()[-6:] == pytest.approx(usual)


def test_regrets_and_tests_by_hand_count_a_data_set_once():
    pools = made_up_pools(9)
    sheet = _scores.stacked(pools, [Fold([0], range(1, 9)), Fold([0], [1])])
    found = _scores.measured(sheet, {"oracle": "ami", "first": "owner"})
    by_hand = np.array([pool.table["ami"].max() - pool.table["ami"][0] for pool in pools[1:]])
    assert _scores.regrets(found)["first"].to_numpy() == pytest.approx(by_hand)
    test = _scores.paired_tests(found, ["oracle"]).loc["oracle", "first"]
    assert test.tolist() == pytest.approx(
        [np.sum(by_hand > 0), np.sum(by_hand == 0), 0, wilcoxon(by_hand).pvalue]
    )


def test_a_failed_shipped_model_chooses_the_worst(iris_pool, tmp_path, monkeypatch):
    monkeypatch.setattr(MetaIVM, "score", lambda *_: 1 / 0)
    (pool,) = _scores.with_shipped_scores([iris_pool], tmp_path, 1)
    assert pool.table["ami"][pool.table["shipped"].argmax()] == pool.table["ami"].min()
    (section,) = _run._failures([pool])
    assert section.table.iloc[-1].tolist()[1:] == [
        "shipped model",
        "ZeroDivisionError: division by zero",
    ]


def test_columns_are_prepared_as_in_the_paper():
    X = np.array([[1, 5, np.nan], [np.nan, 5, np.nan], [2, 5, np.nan], [9, 5, 1], [4, 5, 2]])
    assert _data.standardized(X, "mine") == pytest.approx(zscore([[1], [3], [2], [9], [4]]))
    with pytest.raises(ValueError, match="mine: every column is constant"):
        _data.standardized(X[:, 1:], "mine")


def test_the_command_writes_its_tables_and_resumes(iris_pool, tmp_path, monkeypatch):
    monkeypatch.setattr(_run, "QUICK", _run.Size(3, 4, None, most_rows=48, seeds=1))
    (data := tmp_path / "data").mkdir()
    np.savez(data / "iris.npz", X=IRIS.X, y=IRIS.references[0])
    for k in 2, 3, 4:
        y = np.arange(6 * k) // 6
        np.savez(data / f"ring{k}.npz", edges=nx.ring_of_cliques(k, 6).edges, y=y, X=np.eye(k)[y])
    command = ["metaivm", str(tmp_path), "--data", str(data), "--jobs", "1"]
    assert main(command) == 0
    tables = {path.stem: pd.read_csv(path, index_col=0) for path in tmp_path.glob("*.csv")}
    assert tables["ablation"]["features"].tolist() == [14, 3, 6, 22, 28, 36, 42, 53, 45, 56, 15, 8]
    ami, real = iris_pool.table["ami"], tables["transfer"].loc["Synthetic to real"]
    for method, scores in {
        "Calinski-Harabasz": iris_pool.table["ivm_calinski_harabasz"],
        _scores.SHIPPED: MetaIVM().score(iris_pool.data.X, iris_pool.labelings),
    }.items():
        assert real[method] == pytest.approx(ami.max() - ami[np.nanargmax(scores)], abs=1e-3)
    # The cliques are in every pool.
    assert tables["real-graphs-each"][["best AMI", "Modularity"]].values.tolist() == [[1, 0]] * 3
    assert tables["attributed-graphs"].loc["Silhouette", "regret"] == 0
    assert tables["failures"].loc["iris", "run"] == "kmeans {'n_clusters': 30}"

    records = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.joblib")}
    (lost := next(path for path in records if path.parent.name == "pools")).unlink()
    assert main(command) == 0
    now = {path: path.stat().st_mtime_ns for path in tmp_path.rglob("*.joblib")}
    assert [path for path in now if now[path] != records.get(path)] == [lost]
    pd.testing.assert_frame_equal(
        pd.read_csv(tmp_path / "regret.csv", index_col=0), tables["regret"]
    )


def test_the_shipped_model_sees_only_the_candidates_of_a_narrowed_pool(iris_pool, tmp_path):
    sheet = _scores.stacked([iris_pool], [_scores.Fold([0], [0])]).query("algorithm == 'kmeans'")
    scores = _scores.rescored(sheet, [iris_pool], _scores.Trainer(tmp_path, 1, tune=False))
    alone = MetaIVM().score(iris_pool.data.X, iris_pool.labelings[:7])
    assert scores["shipped"].tolist()[:7] == pytest.approx(alone, abs=0.02)
