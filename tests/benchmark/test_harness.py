import os
import signal
import subprocess
import sys

import numpy as np
import psutil
import pytest
from sklearn import metrics
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs

from automlclust.benchmark import (
    Command,
    Dataset,
    GivenK,
    baselines,
    run_benchmark,
    score_table,
    write_report,
)

X, Y = make_blobs(90, centers=[[-9, 0], [4, 0], [9, 0]], random_state=0)
BLOBS = Dataset("blobs", X, Y)
SIDES = (X[:, 0] > 0).astype(int)
BY_SIDE = """
import csv, sys
rows = list(csv.reader(open(sys.argv[1])))[1:]
open(sys.argv[2], "w").write("\\n".join(str(int(float(row[0]) > 0)) for row in rows))
"""


def method(function):
    """Any object with fit_predict will do, even one that plain pickle cannot send."""
    return type("Method", (), {"fit_predict": lambda self, X: function(X)})()


@pytest.fixture(scope="module")
def runs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a folder")
    (folder / "by_side.py").write_text(BY_SIDE)
    python = f"'{sys.executable}'"
    hog = "import time; a = b'x' * 900_000_000; time.sleep(60)"
    sleeper = f'import os, time; open("{folder}/pid", "w").write(str(os.getpid())); time.sleep(60)'
    methods = {
        "sides": method(lambda X: X[:, 0] > 0),
        "program": Command(f"{python} '{folder}/by_side.py' {{input}} {{output}}"),
        "by position": method(lambda X: np.sort(Y)),
        "one cluster": method(lambda X: np.zeros(len(X))),
        "raises": method(lambda X: 1 / 0),
        "dies": method(lambda X: os.kill(os.getpid(), signal.SIGKILL)),
        "exits": method(lambda X: sys.exit(0)),
        "too few labels": method(lambda X: [0, 1]),
        "gaps for labels": method(lambda X: np.full(len(X), np.nan)),
        "failing program": Command(f"{python} -c 'raise SystemExit(\"no licence\")'"),
        "silent program": Command(f"{python} -c pass"),
        "sleeps": Command(f"{python} -c '{sleeper}'"),
        "hogs": Command(f'{python} -c "{hog}"'),
    }
    order = np.argsort(Y)
    table = run_benchmark(
        methods, [Dataset("blobs", X[order], Y[order])], folder, time_limit=4, memory_limit_gb=0.7
    )
    return table.set_index("method", drop=False), int((folder / "pid").read_text())


@pytest.mark.parametrize("name", ["sides", "program"])
def test_measures_are_scikit_learns(runs, name):
    run = runs[0].loc[name]
    assert (run.status, run.k) == ("ok", 2)
    assert run.ari == pytest.approx(metrics.adjusted_rand_score(Y, SIDES))
    assert run.ami == pytest.approx(metrics.adjusted_mutual_info_score(Y, SIDES))
    assert run.silhouette == pytest.approx(metrics.silhouette_score(X, SIDES))
    assert run.davies_bouldin == pytest.approx(metrics.davies_bouldin_score(X, SIDES))
    assert min(run.wall_seconds, run.cpu_seconds, run.peak_memory_gb) > 0


def test_the_order_of_a_sorted_file_gives_nothing_away(runs):
    assert runs[0].loc["by position", "ari"] < 0.1


@pytest.mark.parametrize(
    ("name", "status", "cause"),
    [
        ("raises", "crash", "ZeroDivisionError"),
        ("dies", "crash", "Killed"),
        ("exits", "crash", "exit code"),
        ("too few labels", "crash", "for 90 rows"),
        ("gaps for labels", "crash", "whole numbers"),
        ("failing program", "crash", "no licence"),
        ("silent program", "crash", "wrote nothing"),
        ("sleeps", "timeout", "4 s"),
        ("hogs", "memory", "0.7 GB"),
    ],
)
def test_a_failure_is_recorded_and_counts_as_the_worst(runs, name, status, cause):
    table = runs[0].reset_index(drop=True)
    assert runs[0].loc[name, "status"] == status
    assert cause in runs[0].loc[name, "error"]
    finished = table.query("status == 'ok'").method
    assert (score_table(table)[finished].min(axis=1) > score_table(table)[name]).all()
    seconds = score_table(table, "cpu_seconds")
    assert (seconds[finished].max(axis=1) < seconds[name]).all()


def test_a_stopped_run_leaves_no_process(runs):
    pid = runs[1]
    assert not psutil.pid_exists(pid) or psutil.Process(pid).status() == psutil.STATUS_ZOMBIE


def test_seeds_given_k_noise_and_changed_settings(tmp_path):
    noisy = np.where(np.arange(90) < 10, -1, SIDES)
    datasets = [Dataset("two answers", X, [np.arange(90) % 4, noisy])]
    estimator = KMeans(random_state=99)
    options = {"repeats": 2, "inspect": lambda fitted, truth: {"used": fitted.random_state}}
    table = run_benchmark({"k-means": GivenK(estimator)}, datasets, tmp_path, **options)
    assert table[["seed", "used", "given_k", "k"]].to_numpy().tolist() == [
        [0, 0, 2, 2],
        [0, 0, 4, 4],
        [1, 1, 2, 2],
        [1, 1, 4, 4],
    ]
    assert score_table(table).squeeze() == 1
    assert estimator.get_params() == KMeans(random_state=99).get_params()
    changed = run_benchmark({"k-means": GivenK(KMeans(max_iter=0))}, datasets, tmp_path, **options)
    assert set(changed.status) == {"crash"}


STUDY = """
import os, signal, sys
import numpy as np
from automlclust.benchmark import Dataset, run_benchmark

class Logged:
    def fit_predict(self, X):
        with open("calls", "a") as log:
            print(len(X), file=log)
        if len(X) == 12 and not os.path.exists("killed"):
            open("killed", "w").close()
            os.killpg(0, signal.SIGKILL)
        return np.arange(len(X)) % 2

datasets = [Dataset(str(n), np.eye(n), np.arange(n) % 2) for n in (10, 11, 12, 13)]
print(*run_benchmark({"logged": Logged()}, datasets, "runs").status)
"""


def test_a_killed_study_resumes_without_repeating_or_losing_a_run(tmp_path):
    (tmp_path / "study.py").write_text(STUDY)
    options = {"cwd": tmp_path, "start_new_session": True, "capture_output": True, "text": True}
    assert subprocess.run([sys.executable, "study.py"], **options).returncode == -signal.SIGKILL
    assert subprocess.run([sys.executable, "study.py"], **options).stdout.split() == ["ok"] * 4
    assert (tmp_path / "calls").read_text().split() == ["10", "11", "12", "12", "13"]


@pytest.mark.parametrize(
    ("methods", "datasets", "options", "cause"),
    [
        ([KMeans()], [BLOBS], {}, "dict from names"),
        ({"a": KMeans}, [BLOBS], {}, "object with fit_predict"),
        ({"a": GivenK(KMeans(), "k")}, [BLOBS], {}, "no parameter 'k'"),
        ({"a": KMeans()}, [], {}, "at least one"),
        ({"a": KMeans()}, [(X, Y)], {}, "Dataset objects"),
        ({"a": KMeans()}, [BLOBS, BLOBS], {}, "2 data sets are named 'blobs'"),
        ({"a": KMeans()}, [BLOBS], {"repeats": 0}, "repeats must"),
        ({"a": KMeans()}, [BLOBS], {"time_limit": 0}, "must be positive"),
    ],
)
def test_bad_arguments_are_refused_before_any_run(tmp_path, methods, datasets, options, cause):
    with pytest.raises(ValueError, match=cause):
        run_benchmark(methods, datasets, tmp_path / "runs", **options)
    assert not (tmp_path / "runs").exists()


def test_baselines_made_anew_reuse_their_runs(tmp_path):
    data = [BLOBS]
    first = run_benchmark(baselines(), data, tmp_path)
    assert run_benchmark(baselines(), data, tmp_path).equals(first)
    page = write_report(first, tmp_path).read_text(encoding="utf-8")
    assert "&lt;NA&gt;" not in page


def test_a_stopped_program_is_charged_the_time_that_it_took(tmp_path):
    spin = Command(f"{sys.executable} -c 'while True: pass' {{input}} {{output}}")
    runs = run_benchmark({"spin": spin, "quick": KMeans(3)}, [BLOBS], tmp_path, time_limit=1.5)
    assert score_table(runs, "wall_seconds").loc["blobs", "spin"] >= 1.5
    assert runs.set_index("method").loc["spin", "cpu_seconds"] > 0.1


def test_a_callable_method_with_other_settings_runs_again(tmp_path):
    class Stripes:
        def __init__(self, k):
            self.k = k

        def __call__(self, X):
            return np.arange(len(X)) % self.k

        fit_predict = __call__

    assert [run_benchmark({"s": Stripes(k)}, [BLOBS], tmp_path).k[0] for k in (2, 5)] == [2, 5]
