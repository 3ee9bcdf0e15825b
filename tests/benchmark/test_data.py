import gzip
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

from automlclust.benchmark import Archetype, Dataset, comparison_design, download, read_datasets
from automlclust.benchmark.data import _download, automl4clust_design, read_graphs

X = np.array([[0.5, 1], [2, 3], [4, np.nan]])


def test_two_clusters_overlap_as_much_as_asked():
    data = Archetype(5, 2, 40_000, overlap=(0.1, 0.1), aspect=3).generate()
    y = data.references[0]
    error = 1 - LinearDiscriminantAnalysis().fit(data.X, y).score(data.X, y)
    assert 2 * error == pytest.approx(0.1, abs=0.01)


def test_aspect_radius_and_imbalance_are_as_asked():
    data = Archetype(2, 4, 40_000, aspect=5, radius_ratio=3, imbalance=2).generate()
    y = data.references[0]
    axes = np.sqrt([np.linalg.eigvalsh(np.cov(data.X[y == c].T)) for c in range(4)])
    radii, sizes = np.sqrt(axes.prod(axis=1)), np.bincount(y)
    assert axes[:, 1] / axes[:, 0] == pytest.approx(5, rel=0.05)
    assert radii.max() / radii.min() == pytest.approx(3, rel=0.05)
    assert sizes.max() / sizes.min() == pytest.approx(2, rel=0.01)


@settings(max_examples=12, derandomize=True, database=None, deadline=None)
@given(st.integers(2, 8), st.integers(2, 12), st.sampled_from([1, 3, 5]), st.integers(0, 99))
def test_any_archetype_has_its_shape_and_separable_clusters(columns, clusters, ratio, seed):
    archetype = Archetype(columns, clusters, 2000, aspect_ratio=ratio, radius_ratio=ratio)
    data = archetype.generate(seed)
    y = data.references[0]
    assert (*data.X.shape, *data.cluster_counts) == (2000, columns, clusters)
    assert QuadraticDiscriminantAnalysis().fit(data.X, y).score(data.X, y) > 0.998
    assert np.array_equal(data.X, archetype.generate(seed).X)


def test_the_designs_keep_to_their_ranges():
    for data in comparison_design(6, max_rows=700):
        assert 200 <= len(data.X) <= 700
        assert 2 <= data.cluster_counts[0] <= 21
    design = automl4clust_design()
    assert len({data.name for data in design}) == 24
    assert [len(data.X) for data in design[:3]] == [2500, 2925, 3750]
    assert [np.sum(data.references == -1) for data in design[:3]] == [0, 425, 1250]


def write_suite_set(folder):
    folder.mkdir(parents=True)
    for name, text in {
        "data": "0.5 1\n2 3\n4 nan",
        "labels0": "1\n2\n0",
        "labels1": "1\n1\n2",
    }.items():
        (folder / f"ring.{name}.gz").write_bytes(gzip.compress(text.encode()))


def test_a_folder_is_read_in_every_format(tmp_path):
    np.savez(tmp_path / "a.npz", X=X, y=[0, 1, -1])
    np.savez(tmp_path / "graph.npz", edges=[[0, 1]], y=[0, 1])
    (tmp_path / "b.CSV").write_text("u,v,kind\n0.5,1,cat\n\n2,3,dog\n4,,-1\n,,\n")
    (tmp_path / "notes.txt").write_text("not data")
    write_suite_set(tmp_path / "fcps")
    datasets = read_datasets(tmp_path)
    assert [data.name for data in datasets] == ["a", "b", "fcps_ring"]
    for data in datasets:
        np.testing.assert_array_equal(data.X, X)
        assert data.references[0].tolist() == [0, 1, -1]
    assert datasets[2].references[1].tolist() == [0, 0, 1]
    assert [graph.name for graph in read_graphs(tmp_path)] == ["graph"]


@pytest.mark.parametrize(
    ("name", "text", "cause"),
    [
        ("a.csv", "u;v;y\n1;2;0\n", "one column"),
        ("a.csv", "0.5,1.5,0\n1,2,1\n", "first line holds numbers"),
        ("a.csv", "0.5,0.5,0\n1,2,1\n", "first line holds numbers"),
        ("a.csv", "u,y\nred,0\n", "numbers only"),
        ("a.csv", "u,y\n1,0\n2,\n", "label for every row"),
        ("a.csv", "y,u\n0,0.5\n1,0.7\n", "fractions"),
        ("a.csv", "A title\nu,v,y\n1,2,0\n", "one column"),
        ("a.npz", "PK\x03\x04 cut short", "a.npz"),
        ("a.data.gz", "", "no a.labels0.gz"),
        ("a.txt", "", "expected a .npz"),
    ],
)
def test_a_file_that_cannot_be_read_is_named_with_the_cause(tmp_path, name, text, cause):
    (tmp_path / name).write_text(text)
    with pytest.raises(ValueError, match=cause):
        read_datasets(tmp_path / name)


@pytest.mark.parametrize("labels", [[0, 1], [0, 1, np.nan], ["a", "b", "c"], [-1, -1, -1]])
def test_labels_that_cannot_be_scored_are_refused(labels):
    with pytest.raises(ValueError, match=r"mine: .*label"):
        Dataset("mine", X, labels)


@pytest.fixture
def mirror(tmp_path, monkeypatch):
    """Serve one small set of each suite where the pinned commits would have it."""
    listed = pd.DataFrame(
        [("comparison", "datasets/a.csv", 3, 2, 0), ("gagolewski", "fcps/ring.data.gz", 3, 2, 2)],
        columns=_download.sources("comparison").columns,
    )
    monkeypatch.setattr(_download, "sources", lambda suite: listed[listed.suite == suite])
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    root, asked = tmp_path / "served", []
    write_suite_set(
        root / "gagolews/clustering-data-v1/27ac73a6fd331fb18181419838d2e753dd1b5f80/fcps"
    )
    table = root / "biagiolicari/Benchmark_result_AutoML/4cc7dc5faa9a326a519bbb7c400de38195dad44f"
    (table / "datasets").mkdir(parents=True)
    (table / "datasets/a.csv").write_text("0,1,y\n0.5,1,0\n2,3,1\n4,,-1\n")

    class Handler(SimpleHTTPRequestHandler):
        def log_message(self, *_):
            asked.append(self.path)

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=root)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}", asked, table / "datasets/a.csv"
        server.shutdown()


@pytest.mark.parametrize(("suite", "n_files"), [("comparison", 1), ("gagolewski", 3)])
def test_a_download_is_fetched_once(tmp_path, mirror, suite, n_files):
    host, asked, _ = mirror
    for _ in range(2):
        (data,) = download(suite, tmp_path / "cache", host=host)
        np.testing.assert_array_equal(data.X, X)
        assert data.references[0].tolist() == [0, 1, -1]
        assert len(asked) == n_files


def test_a_missing_or_wrong_download_is_an_error(tmp_path, mirror):
    host, _, served = mirror
    served.unlink()
    with pytest.raises(OSError, match="404"):
        download("comparison", tmp_path / "cache", host=host)
    served.write_text("u,v,y\n1,2,0\n")
    with pytest.raises(ValueError, match="should hold 3 rows"):
        download("comparison", tmp_path / "cache", host=host)


def test_the_listed_sources_are_the_whole_suites():
    assert _download.sources("comparison").path.nunique() == 94
    assert (_download.sources("gagolewski").rows <= 10_000).sum() == 73
