import shlex
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn import metrics
from sklearn.cluster import AgglomerativeClustering
from sklearn.datasets import make_blobs, make_moons

from automlclust.benchmark import AutoML4Clust, Dataset
from automlclust.benchmark.__main__ import main
from automlclust.benchmark.studies import automl4clust, comparison

MOONS = make_moons(60, noise=0.03, random_state=0)
BLOBS = make_blobs(60, centers=20 * np.eye(3), random_state=0)
ONE_CLUSTER = (
    "import sys; open(sys.argv[2], 'w').write('0\\n' * (len(list(open(sys.argv[1]))) - 1))"
)


@pytest.fixture
def data(tmp_path):
    (folder := tmp_path / "data").mkdir()
    for name, (X, y) in {"moons": MOONS, "blobs": BLOBS}.items():
        np.savez(folder / name, X=X, y=y)
    return folder


def study(name, folder, *options):
    assert main([name, str(folder), "--jobs", "1", *map(str, options)]) == 0
    assert "<img" in (folder / "report.html").read_text()
    return {path.stem: pd.read_csv(path, index_col=0) for path in folder.glob("*.csv")}


def test_the_genie_study_reports_what_the_methods_give_directly(tmp_path, data):
    guest = "lazy=" + shlex.join([sys.executable, "-c", ONE_CLUSTER]) + " {input} {output}"
    tables = study("genie", tmp_path / "out", "--data", data, "--command", guest)
    X, y = MOONS
    ward = metrics.adjusted_rand_score(y, AgglomerativeClustering(2).fit_predict(X))
    assert tables["ari-by-dataset"].loc["moons", "Ward linkage"] == round(ward, 3)
    means = tables["ari"]["mean"]
    assert means["Ward linkage"] == pytest.approx((1 + ward) / 2, abs=1e-3)
    assert means[["Single linkage", "lazy"]].tolist() == [1, 0]
    assert "failures" not in tables


def test_the_comparison_keeps_published_results_apart(tmp_path, data, monkeypatch):
    monkeypatch.setattr(comparison, "_frameworks", lambda: {"A": AutoML4Clust(20, "grid")})
    published = tmp_path / "published.csv"
    published.write_text("dataset,framework,ari,sil,dbs\nblobs,A,0.75,0.5,1\nmoons,A,,,\n")
    tables = study("comparison", tmp_path / "out", "--data", data, "--published", published)
    assert "A (published)" not in tables["overview"].index
    assert tables["published-ari-ranks"].index.tolist() == ["automlclust", "A (published)"]
    fidelity = tables["fidelity"].loc["A"]
    assert fidelity[["data sets", "re-implemented ARI", "mean absolute gap"]].tolist() == [
        1,
        1,
        0.25,
    ]


def test_the_automl4clust_curve_ends_at_the_result(tmp_path, data, monkeypatch):
    monkeypatch.setattr(automl4clust, "_OPTIMIZERS", {"Random": "random"})
    monkeypatch.setattr(automl4clust, "_INDICES", {"CH": "calinski_harabasz"})
    monkeypatch.setattr(automl4clust, "_CHEAP_INDICES", ("CH",))
    monkeypatch.setattr(automl4clust, "automl4clust_design", lambda *_: [Dataset("m", *MOONS)])
    tables = study("automl4clust", tmp_path / "out", "--data", data)
    result = tables["accuracy"].loc["Random-CH", "mean AMI"]
    assert 0 < result < 1
    assert tables["trials"].loc["Random-CH", "after 60"] == pytest.approx(result, abs=1e-3)
    assert tables["exhaustive"].loc["Exhaustive-CH", "speed-up over Exhaustive-CH"] == 1
    assert "moons" in tables["real"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--data", "absent"], "no file or folder absent"),
        (["--published", "wrong.csv"], "lacks the column(s) framework"),
        (["--command", "HDBSCAN=x {input} {output}"], "already has a method named 'HDBSCAN'"),
    ],
)
def test_a_bad_option_ends_in_one_line(tmp_path, monkeypatch, capsys, options, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "wrong.csv").write_text("dataset,ari\n")
    assert main(["comparison", "out", *options]) == 1
    assert cause in capsys.readouterr().err
