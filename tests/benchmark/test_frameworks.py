import json

import numpy as np
import pytest
from sklearn import metrics
from sklearn.datasets import make_blobs

from automlclust.benchmark import ML2DAC, Autocluster, AutoML4Clust, CSmartML, GivenK, baselines
from automlclust.benchmark.frameworks import IndexBlend
from automlclust.benchmark.frameworks._knowledge import Experience, experiences, most_similar
from automlclust.benchmark.frameworks._learning import build_knowledge
from automlclust.benchmark.frameworks._meta_features import meta_features

X, Y = make_blobs(150, centers=20 * np.eye(3), random_state=0)


@pytest.mark.parametrize("framework", [AutoML4Clust(30), ML2DAC(30), Autocluster(30), CSmartML(30)])
def test_each_framework_finds_plain_blobs(framework):
    assert metrics.adjusted_rand_score(Y, framework.fit_predict(X)) == 1


@pytest.mark.parametrize("name", list(baselines()))
def test_each_baseline_finds_plain_blobs(name):
    method = baselines()[name]
    if isinstance(method, GivenK):
        method = method.estimator.set_params(**{method.parameter: 3})
    assert metrics.adjusted_rand_score(Y, method.fit_predict(X)) == 1


def test_automl4clust_returns_the_best_scored_of_its_k_center_trials():
    fitted = AutoML4Clust(24, "random", "calinski_harabasz").fit(X)
    trials = fitted.search_.trials_
    assert set(trials.algorithm) == {"KMeans", "minibatch_kmeans", "kmedoids", "gmm"}
    assert trials.n_clusters.max() <= len(X) / 10
    assert metrics.calinski_harabasz_score(X, fitted.labels_) == pytest.approx(trials.score.max())


@pytest.mark.parametrize(("log_k", "middle"), [(False, 20), (True, np.sqrt(2 * 40))])
def test_automl4clust_draws_k_on_the_scale_asked_for(log_k, middle):
    cloud = np.random.default_rng(0).uniform(size=(400, 2))
    trials = AutoML4Clust(40, "random", log_k=log_k).fit(cloud).search_.trials_
    assert trials.n_clusters.median() == pytest.approx(middle, abs=4)


def test_ml2dac_starts_from_the_nearest_experience_and_keeps_to_its_algorithms():
    warm = [config["algorithm"] for config in most_similar(meta_features(X))[0].configs]
    tried = ML2DAC(14).fit(X).search_.trials_.algorithm.tolist()
    assert tried[:10] == warm
    assert set(tried) == set(warm)


def test_a_blend_is_the_sum_of_its_scaled_indices():
    expected = np.arcsinh(metrics.silhouette_score(X, Y)) / 0.5
    expected -= np.arcsinh(metrics.davies_bouldin_score(X, Y)) / 2
    assert IndexBlend({"silhouette": 0.5, "davies_bouldin": 2})(X, Y) == pytest.approx(expected)


def test_the_shipped_knowledge_has_the_features_that_the_code_computes(tmp_path):
    lines = build_knowledge(tmp_path, range(2), n_jobs=1).read_text().splitlines()
    rebuilt = Experience(**json.loads(lines[0]))
    assert rebuilt.features == pytest.approx(experiences()[0].features, abs=0.05)
    assert most_similar(np.array(rebuilt.features))[0] is experiences()[0]
