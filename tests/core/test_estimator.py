import itertools
import os
import pickle
import random
import subprocess
import sys
import threading
import time
import warnings

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import sparse
from sklearn.base import clone
from sklearn.cluster import DBSCAN
from sklearn.datasets import load_iris, make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.metrics import calinski_harabasz_score
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

from automlclust import Algorithm, AutoClusterer, algorithm
from automlclust.indices import INDICES
from automlclust.optimizers import Request
from automlclust.views import VIEW_NAMES

CENTRES = [[0, 0, 0], [12, 0, 5], [0, 12, 9]]
BLOBS, TRUTH = make_blobs([150, 100, 50], centers=CENTRES, random_state=0)
IRIS = load_iris().data


@parametrize_with_checks([AutoClusterer()])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_clusters_are_numbered_by_falling_size():
    assert np.array_equal(AutoClusterer().fit_predict(BLOBS), TRUTH)


def test_pipeline_clone_pickle_and_grid_search():
    pipeline = make_pipeline(StandardScaler(), AutoClusterer())
    grid = {"autoclusterer__n_clusters": [2, 3, 5]}
    search = GridSearchCV(clone(pipeline), grid, scoring="adjusted_rand_score", cv=2)
    restored = pickle.loads(pickle.dumps(search.fit(BLOBS, TRUTH).best_estimator_))
    assert search.best_params_ == {"autoclusterer__n_clusters": 3}
    assert ari(TRUTH, restored.predict(BLOBS)) == 1


@pytest.mark.parametrize("X", [IRIS, make_circles(400, factor=0.4, noise=0.04, random_state=0)[0]])
def test_predict_is_consistent(X):
    model = AutoClusterer().fit(X)
    new = np.random.default_rng(0).normal(X.mean(axis=0), 3 * X.std(axis=0), (200, X.shape[1]))
    labels, probabilities = model.predict(new), model.predict_proba(new)
    assert np.array_equal(model.predict(X), model.labels_)
    assert set(labels) <= set(model.labels_)
    assert labels.tolist() == [model.predict(row[None])[0] for row in new]
    assert np.array_equal(probabilities.argmax(axis=1), labels)
    assert probabilities.sum(axis=1) == pytest.approx(1)


def test_predict_follows_curved_clusters():
    X, y = make_moons(1000, noise=0.05, random_state=0)
    assert ari(y[500:], AutoClusterer().fit(X[:500]).predict(X[500:])) > 0.99


@settings(max_examples=25, derandomize=True, database=None, deadline=None)
@given(
    n=st.integers(12, 150),
    d=st.integers(1, 8),
    low=st.integers(1, 6),
    width=st.sampled_from([0, 0, 3]),
    share=st.sampled_from([0, 0.5, 1]),
)
def test_demands_hold(n, d, low, width, share):
    X = np.random.default_rng(n).standard_t(2, size=(n, d))
    min_size = max(1, int(share * n / low))
    model = AutoClusterer(12, n_clusters=(low, low + width), min_cluster_size=min_size).fit(X)
    sizes = np.bincount(model.labels_)
    assert low <= len(sizes) == model.n_clusters_ <= low + width
    assert sizes.min() >= min_size
    assert np.all(np.diff(sizes) <= 0)
    assert np.array_equal(model.predict(X), model.labels_)


def test_noise_marks_outliers_and_little_else():
    X = np.r_[BLOBS, [[40, 40, 0], [-25, 6, 3], [6, 6, -20]]]
    model = AutoClusterer(noise=True).fit(X)
    assert model.labels_[-3:].tolist() == [-1, -1, -1]
    assert np.mean(model.labels_[:-3] == TRUTH) > 0.97
    assert np.array_equal(model.predict(X), model.labels_)
    assert set(np.argsort(model.outlier_scores(X))[-3:]) == {300, 301, 302}
    assert AutoClusterer().fit_predict(X).min() == 0


@pytest.mark.parametrize("view", ["unit", "angular", "reduced"])
def test_noise_marks_outliers_that_the_view_hides(view):
    X, _ = make_blobs(300, 8, centers=3, center_box=(0, 25), random_state=0)
    X[:2] *= [[4], [0.1]]
    model = AutoClusterer(4, preprocess=view, n_clusters=3, noise=True).fit(X)
    assert model.labels_[:2].tolist() == [-1, -1]
    assert np.mean(model.labels_ < 0) < 0.03
    assert set(np.argsort(model.outlier_scores(X))[-2:]) == {0, 1}


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.csc_array, sparse.coo_array])
def test_memberships_of_sparse_rows_are_those_of_the_dense_ones(kind):
    X = np.maximum(IRIS - IRIS.mean(axis=0), 0)
    model = AutoClusterer(3, n_clusters=3).fit(kind(X))
    assert np.array_equal(model.predict_proba(kind(X)), model.predict_proba(X))


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"n_clusters": 301}, "301 clusters from 300 distinct rows"),
        ({"n_clusters": 4, "min_cluster_size": 100}, "at least 100 rows from 300"),
        ({"min_cluster_size": 301}, "at least 301 rows from 300"),
        ({"n_clusters": (5, 2)}, "n_clusters must be"),
        ({"n_clusters": 2.5}, "n_clusters must be"),
        ({"min_cluster_size": 0}, "min_cluster_size must be"),
        ({"budget": 0}, "budget must be"),
        ({"time_limit": -1}, "time_limit must be"),
        ({"cvi": "best"}, "cvi must be one of"),
        ({"optimizer": "best"}, "optimizer must be one of"),
        ({"preprocess": "best"}, "preprocess must be one of"),
        ({"algorithms": []}, "algorithms must not be empty"),
        ({"noise": "yes"}, "noise must be one of"),
        ({"n_clusters": 150, "algorithms": ["hdbscan"], "budget": 5}, "no partition with an"),
    ],
)
def test_impossible_demands_say_why(parameters, message):
    with pytest.raises(ValueError, match=message):
        AutoClusterer(**parameters).fit(BLOBS)


def _raising(error):
    def run(points, limits, seed):
        raise error

    return Algorithm("broken", run, lambda limits: {})


def test_a_failed_trial_is_recorded_and_the_search_goes_on():
    specs = [_raising(RuntimeError("no luck")), "kmeans"]
    model = AutoClusterer(16, algorithms=specs, optimizer="grid").fit(BLOBS)
    failed = model.trials_.query("status == 'failed'")
    assert set(failed.reason) == {"RuntimeError: no luck"}
    assert model.best_config_["algorithm"] == "kmeans"


def test_when_all_trials_fail_the_error_sums_up_why():
    with pytest.raises(ValueError, match=r"None of the \d+ trials(.|\n)*RuntimeError: no luck"):
        AutoClusterer(algorithms=[_raising(RuntimeError("no luck"))]).fit(BLOBS)


class Scripted:
    def __init__(self, *configs):
        self.configs = configs

    def start(self, space, budget, seed):
        self.batches = [[Request({"view": "none", **config}) for config in self.configs]]

    def ask(self):
        return self.batches.pop() if self.batches else []

    def tell(self, request, cost):
        pass


def test_ctrl_c_leaves_the_best_result_so_far():
    script = Scripted({"algorithm": "kmeans", "kmeans:n_clusters": 3}, {"algorithm": "broken"})
    specs = ["kmeans", _raising(KeyboardInterrupt())]
    model = AutoClusterer(algorithms=specs, optimizer=script, preprocess="none")
    with pytest.raises(KeyboardInterrupt):
        model.fit(BLOBS)
    assert np.array_equal(model.predict(BLOBS), TRUTH)
    assert len(model.trials_) == 1


@pytest.mark.parametrize("interrupted_call", [0, 1])
def test_ctrl_c_while_the_first_trials_are_scored_leaves_their_best(interrupted_call):
    calls = itertools.count()

    def score(X, labels):
        if next(calls) == interrupted_call:
            raise KeyboardInterrupt
        return calinski_harabasz_score(X, labels)

    script = Scripted(*({"algorithm": "kmeans", "kmeans:n_clusters": k} for k in (2, 3)))
    model = AutoClusterer(algorithms="kmeans", optimizer=script, preprocess="none", cvi=score)
    with pytest.raises(KeyboardInterrupt):
        model.fit(BLOBS)
    assert np.array_equal(model.labels_, TRUTH)
    assert model.trials_.n_clusters.tolist() == [2, 3]


def test_time_limit_stops_the_search(monkeypatch):
    clock = [0.0]
    monkeypatch.setattr(time, "monotonic", lambda: clock[0])

    def run(points, limits, seed, cut):
        clock[0] += 10
        return [(points.X[:, 0] > cut).astype(int)]

    specs = [Algorithm("slow", run, lambda limits: {"cut": (-0.1, 0.1)})]
    model = AutoClusterer(algorithms=specs, optimizer="random", time_limit=45).fit(BLOBS)
    assert len(model.trials_) == 4
    assert len(model.set_params(time_limit=1e-9).fit(BLOBS).trials_) == 1


@pytest.mark.parametrize("optimizer", ["random", "bayes", "hyperband", "bohb", "grid"])
def test_each_optimizer_drives_the_search(optimizer):
    model = AutoClusterer(20, optimizer=optimizer, algorithms=["kmeans", "agglomerative"])
    assert ari(TRUTH, model.fit_predict(BLOBS)) == 1
    assert len(model.trials_) == 20
    assert (model.trials_.sample_size.min() < 300) == (optimizer in ("hyperband", "bohb"))


@pytest.mark.parametrize("cvi", ["vote", "predicted", *INDICES])
def test_each_index_drives_the_search(cvi):
    model = AutoClusterer(8, cvi=cvi, n_clusters=(3, 8)).fit(BLOBS)
    assert ari(TRUTH, model.labels_) == 1
    assert model.cvi_ in (INDICES if cvi == "predicted" else [cvi])


def test_a_callable_index_decides_and_its_value_is_the_score():
    model = AutoClusterer(12, cvi=calinski_harabasz_score, preprocess="none", algorithms="kmeans")
    model.fit(IRIS)
    assert model.best_score_ == pytest.approx(calinski_harabasz_score(IRIS, model.labels_))
    model.set_params(cvi=lambda X, labels: -abs(labels.max() + 1 - 7), budget=30)
    assert model.fit(IRIS).n_clusters_ == 7


@pytest.mark.parametrize("view", VIEW_NAMES)
def test_each_view_can_be_named(view):
    X, y = make_blobs(200, 8, centers=3, center_box=(0, 25), random_state=0)
    model = AutoClusterer(6, preprocess=view, n_clusters=3).fit(X)
    assert set(model.trials_.view) == {view}
    assert ari(y, model.labels_) > 0.95


def test_select_switches_to_a_coarser_or_finer_answer():
    model = AutoClusterer().fit(BLOBS)
    board = model.leaderboard_
    assert board.score.is_monotonic_decreasing
    assert board.n_clusters.min() < 3 < board.n_clusters.max()
    rank = board.n_clusters.idxmin()
    assert len(set(model.select(rank, BLOBS).labels_)) == model.n_clusters_ == 2
    assert np.array_equal(model.predict(BLOBS), model.labels_)
    assert np.array_equal(model.select(0, BLOBS).labels_, TRUTH)
    with pytest.raises(ValueError, match="training data"):
        model.select(1, BLOBS + 1)


def test_n_jobs_changes_nothing():
    X = np.random.default_rng(0).lognormal(size=(300, 5))
    one, two = (AutoClusterer(n_clusters=(2, 9), n_jobs=n).fit(X) for n in (1, 2))
    assert np.array_equal(one.labels_, two.labels_)
    assert one.trials_.drop(columns="seconds").equals(two.trials_.drop(columns="seconds"))


def test_a_new_process_gives_the_same_labels_silently_and_writes_nothing(tmp_path):
    code = (
        "import numpy as np, automlclust as a;"
        "X = np.random.default_rng(0).lognormal(size=(200, 4));"
        "print(*a.AutoClusterer(90, n_clusters=(2, 9)).fit_predict(X))"
    )
    X = np.random.default_rng(0).lognormal(size=(200, 4))
    environment = {**os.environ, "PYTHONHASHSEED": "123"}
    done = subprocess.run(
        [sys.executable, "-c", code], cwd=tmp_path, env=environment, capture_output=True, text=True
    )
    expected = AutoClusterer(90, n_clusters=(2, 9)).fit_predict(X)
    assert (done.stdout.split(), done.stderr) == ([str(label) for label in expected], "")
    assert not list(tmp_path.iterdir())


def test_global_random_states_are_left_alone():
    def states():
        return pickle.dumps((random.getstate(), np.random.get_state()))  # noqa: NPY002

    before = states()
    AutoClusterer(random_state=None).fit(IRIS)
    assert states() == before


@pytest.mark.parametrize(("is_terminal", "shown"), [(True, True), (False, False)])
def test_a_slow_fit_shows_progress_only_on_a_terminal(monkeypatch, capsys, is_terminal, shown):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setattr("automlclust.search._loop._PROGRESS_DELAY", 0)
    AutoClusterer(3).fit(BLOBS)
    assert ("Clustering" in capsys.readouterr().err) == shown


def test_named_algorithms_that_find_no_partition_are_an_error():
    with pytest.raises(ValueError, match="DBSCAN: no partition"):
        AutoClusterer(algorithms=[DBSCAN(eps=1e-4)]).fit(BLOBS)
    with pytest.raises(ValueError, match="min_samples can be at most 20"):
        AutoClusterer(3, algorithms=[algorithm("hdbscan", min_samples=100)]).fit(BLOBS)


def test_a_count_fixed_in_an_algorithm_may_pass_the_usual_ceiling():
    X, y = make_blobs(400, centers=np.indices((10, 8)).reshape(2, -1).T * 50, random_state=0)
    assert (
        ari(y, AutoClusterer(algorithms=[algorithm("kmeans", n_clusters=80)]).fit_predict(X)) == 1
    )


def test_everything_named_gets_a_trial():
    names = ["agglomerative", "genie", "gmm", "hdbscan", "leiden", "dbscan", "spectral"]
    assert set(AutoClusterer(8, algorithms=names).fit(BLOBS).trials_.algorithm) == set(names)
    views = ["none", "standard", "none", "range", "log", "whitened"]
    assert {"log", "whitened"} <= set(AutoClusterer(preprocess=views).fit(BLOBS).trials_.view)


def test_without_preprocessing_an_index_gets_the_rows_as_given():
    seen = []
    AutoClusterer(1, preprocess="none", cvi=lambda X, labels: seen.append(X) or 0).fit(BLOBS + 99)
    assert np.sort(seen[0], axis=0) == pytest.approx(np.sort(BLOBS + 99, axis=0))


def test_an_index_that_raises_fails_only_those_partitions():
    def picky(X, labels):
        if labels.max() != 3:
            raise ZeroDivisionError("not four")
        return 1.0

    assert AutoClusterer(12, cvi=picky).fit(BLOBS).n_clusters_ == 4
    with pytest.raises(ValueError, match=r"score is undefined(.|\n)*ZeroDivisionError: not four"):
        AutoClusterer(12, cvi=picky, n_clusters=(5, 9)).fit(BLOBS)


def test_a_custom_metric_refuses_a_view_that_would_undo_it():
    with pytest.raises(ValueError, match="preprocess must be 'auto' or 'none'"):
        AutoClusterer(metric="manhattan", preprocess="standard").fit(BLOBS)


def test_an_explicit_minimum_size_lets_a_pair_be_a_cluster():
    X = np.r_[BLOBS, [[60, 60, 60], [60, 61, 60]]]
    labels = AutoClusterer(n_clusters=4, min_cluster_size=2).fit_predict(X)
    assert np.bincount(labels).tolist() == [150, 100, 50, 2]


def test_ctrl_c_in_a_parallel_fit_leaves_the_warning_filters_alone():
    release, finished = threading.Event(), threading.Event()

    def linger(points, limits, seed):
        release.wait(10)
        finished.set()
        return []

    specs = [Algorithm("slow", linger, lambda limits: {}), _raising(KeyboardInterrupt())]
    script = Scripted({"algorithm": "slow"}, {"algorithm": "broken"})
    before = list(warnings.filters)
    with pytest.raises(KeyboardInterrupt):
        AutoClusterer(algorithms=specs, optimizer=script, preprocess="none", n_jobs=2).fit(BLOBS)
    release.set()
    finished.wait(10)
    time.sleep(0.05)  # for the thread to leave its contexts
    assert warnings.filters == before
