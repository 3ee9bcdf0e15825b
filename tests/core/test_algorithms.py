import genieclust
import hdbscan
import numpy as np
import pytest
from sklearn.cluster import DBSCAN, AgglomerativeClustering, BisectingKMeans
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score as ari
from sklearn.mixture import GaussianMixture

from automlclust import Algorithm, AutoClusterer, algorithm
from automlclust.algorithms import ALGORITHMS, Limits
from automlclust.geometry import Points

BLOBS, TRUTH = make_blobs(240, centers=[[0, 0], [12, 0], [0, 12], [12, 14]], random_state=0)
CLOUD = np.random.default_rng(0).uniform(size=(400, 3))


@pytest.mark.parametrize("name", ALGORITHMS)
def test_each_algorithm_by_name_finds_plain_blobs(name):
    model = AutoClusterer(14, algorithms=[name], preprocess="none").fit(BLOBS)
    assert model.best_config_["algorithm"] == name
    assert "failed" not in set(model.trials_.status)
    assert ari(TRUTH, model.labels_) > 0.95
    assert np.array_equal(model.predict(BLOBS), model.labels_)


@pytest.mark.parametrize("threshold", [0.1, 0.3, 0.5])
def test_genie_matches_genieclust(threshold):
    spec = algorithm("genie", gini_threshold=threshold, min_samples=1, noise=False)
    found = AutoClusterer(n_clusters=6, algorithms=[spec], preprocess="none").fit_predict(CLOUD)
    assert ari(genieclust.Genie(6, gini_threshold=threshold).fit_predict(CLOUD.copy()), found) == 1


def test_genie_noise_is_the_leaves_of_the_tree():
    X = np.r_[BLOBS, [[40, 40]]]
    spec = algorithm("genie", min_samples=5, noise=True)
    labels = AutoClusterer(6, n_clusters=4, algorithms=[spec], noise=True).fit_predict(X)
    kept = labels[:-1] >= 0
    assert labels[-1] == -1
    assert 0.3 < kept.mean() < 0.9
    assert ari(TRUTH[kept], labels[:-1][kept]) == 1


@pytest.mark.parametrize("linkage", ["ward", "average", "complete"])
def test_agglomerative_matches_scikit_learn(linkage):
    spec = algorithm("agglomerative", linkage=linkage)
    found = AutoClusterer(n_clusters=5, algorithms=[spec], preprocess="none").fit_predict(CLOUD)
    assert ari(AgglomerativeClustering(5, linkage=linkage).fit_predict(CLOUD), found) == 1


def test_hdbscan_on_the_shared_tree_matches_its_public_interface():
    X, _ = make_blobs(600, centers=5, cluster_std=1.2, random_state=1)
    [found] = ALGORITHMS["hdbscan"].run(
        Points(X), Limits(600, 1, 60), 0, min_samples=5, min_cluster_size=20, selection="eom"
    )
    expected = hdbscan.HDBSCAN(20, 5, approx_min_span_tree=False, core_dist_n_jobs=1).fit_predict(X)
    assert np.any(expected < 0)
    assert ari(expected, found) > 0.98


def test_a_hierarchy_gives_many_cuts_from_one_trial():
    model = AutoClusterer(1, algorithms=[algorithm("agglomerative", linkage="ward")]).fit(BLOBS)
    assert model.trials_.n_partitions[0] >= 8
    assert model.n_clusters_ == 4


@pytest.mark.parametrize("estimator", [BisectingKMeans(), GaussianMixture()])
def test_a_scikit_learn_clusterer_has_its_cluster_count_searched(estimator):
    model = AutoClusterer(15, algorithms=[estimator]).fit(BLOBS)
    assert ari(TRUTH, model.labels_) == 1
    assert not hasattr(estimator, "n_features_in_")


def test_a_scikit_learn_clusterer_gets_the_data_in_its_own_units():
    X, y = make_moons(300, noise=0.04, random_state=0)
    model = AutoClusterer(algorithms=[DBSCAN(eps=200)], preprocess="none").fit(1000 * X)
    assert ari(y, model.labels_) == 1


def test_an_algorithm_of_ones_own():
    def run(points, limits, seed, column):
        return [(points.X[:, column] > 0).astype(int)]

    X = np.c_[CLOUD[:, 0], np.arange(400) % 2 * 9 + CLOUD[:, 1]]
    spec = Algorithm("halves", run, lambda limits: {"column": [0, 1]})
    model = AutoClusterer(algorithms=[spec], preprocess="none", optimizer="grid").fit(X)
    assert model.best_config_ == {"view": "none", "algorithm": "halves", "column": 1}


def test_the_space_is_hierarchical_and_derived_from_the_data():
    X = np.random.default_rng(0).normal(size=(900, 2))
    specs = ["kmeans", algorithm("genie", gini_threshold=(0.2, 0.4))]
    space = AutoClusterer(algorithms=specs, preprocess=["none", "standard"]).search_space(X)
    assert set(space.unconditional_hyperparameters) == {"view", "algorithm"}
    assert (space["kmeans:n_clusters"].lower, space["kmeans:n_clusters"].upper) == (2, 90)
    assert space["genie:gini_threshold"].upper == 0.4
    for config in space.sample_configuration(20):
        assert all(name.startswith(config["algorithm"]) for name in config if ":" in name)
    assert AutoClusterer().search_space(X[:20])["kmeans:n_clusters"].upper == 5


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: algorithm("kmean"), "Unknown algorithm 'kmean'"),
        (lambda: algorithm("genie", gini=0.3), "no hyperparameter 'gini'"),
        (lambda: algorithm(DBSCAN(), epsilon=1), "no hyperparameter 'epsilon'"),
    ],
)
def test_mistakes_in_a_spec_are_named(make, message):
    with pytest.raises(ValueError, match=message):
        make()
