import json
import zipfile
from importlib.resources import files

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_mutual_info_score as ami

from automlclust import AutoClusterer, MetaIVM

SHIPPED = files("automlclust.metaivm") / "models" / "points.zip"
X, TRUTH = make_blobs(600, 4, centers=5, random_state=2)


def test_it_ranks_anyones_labelings():
    names = np.array(list("abcde"))[TRUTH]
    finer = KMeans(15, random_state=0).fit_predict(X)
    chance = np.random.default_rng(0).integers(5, size=600)
    scores = MetaIVM().score(X, [chance, finer, names, np.zeros(600)])
    assert scores[2] > 0.9 > scores[1] > scores[0]
    assert scores[3] == 0
    assert MetaIVM().rank(X, [chance, finer, names]).tolist() == [2, 1, 0]


def test_one_labeling_alone_gets_a_meaningful_score():
    chance = np.random.default_rng(0).integers(5, size=600)
    assert MetaIVM().score(X, [TRUTH])[0] > 0.8
    assert MetaIVM().score(X, [chance])[0] < 0.3


def test_dropping_hard_rows_gains_nothing():
    X, y = make_blobs(900, centers=[[0, 0], [4, 0], [30, 0]], random_state=0)
    labels = np.digitize(X[:, 0], [2, 15])
    full, dropped = MetaIVM().score(X, [labels, np.where(abs(X[:, 0] - 2) < 1, -1, y)])
    assert dropped < full + 0.02


def test_a_labeling_of_the_wrong_length_is_refused():
    with pytest.raises(ValueError, match="each of the 600 rows"):
        MetaIVM().score(X, TRUTH)


def test_the_shipped_model_is_small_and_holds_no_pickle():
    assert len(SHIPPED.read_bytes()) < 5_000_000
    assert {name.rpartition(".")[2] for name in zipfile.ZipFile(SHIPPED).namelist()} == {
        "json",
        "ubj",
    }


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda manifest: manifest.update(feature_version=0), "version 0 of the features"),
        (lambda manifest: manifest["features"]["pool"].__setitem__(0, "old"), "other features"),
        (lambda manifest: manifest["features"].pop("view"), "other features"),
        (lambda manifest: manifest.pop("features"), "not a MetaIVM file"),
    ],
)
def test_loading_checks_the_features(tmp_path, change, message):
    with zipfile.ZipFile(SHIPPED) as old, zipfile.ZipFile(tmp_path / "m.zip", "w") as new:
        manifest = json.loads(old.read("manifest.json"))
        change(manifest)
        new.writestr("manifest.json", json.dumps(manifest))
        for name in set(old.namelist()) - {"manifest.json"}:
            new.writestr(name, old.read(name))
    with pytest.raises(ValueError, match=message):
        MetaIVM(tmp_path / "m.zip")


@pytest.mark.parametrize("draw", ["normal", "uniform"])
def test_data_without_clusters_is_one_cluster(draw):
    rng = np.random.default_rng(0)
    shapes = zip([200, 500, 1000, 300, 100] * 2, [2, 2, 3, 5, 8, 10, 20, 30, 40, 50], strict=True)
    counts = [AutoClusterer().fit(getattr(rng, draw)(size=shape)).n_clusters_ for shape in shapes]
    assert counts.count(1) >= 9


def test_a_range_segments_data_without_clusters_about_as_well_as_k_means():
    X = np.random.default_rng(0).uniform(size=(800, 2))
    model = AutoClusterer(n_clusters=(2, 10)).fit(X)
    clusters = [X[model.labels_ == label] for label in range(model.n_clusters_)]
    inertia = sum(np.sum((rows - rows.mean(axis=0)) ** 2) for rows in clusters)
    assert 2 <= model.n_clusters_ <= 10
    assert inertia < 1.15 * KMeans(model.n_clusters_, n_init=5, random_state=0).fit(X).inertia_


def heavy_noise(rng):
    X, y = make_blobs(800, centers=[[0, 0], [9, 1], [2, 10], [11, 11]], random_state=0)
    return np.r_[X, rng.uniform(-6, 17, (500, 2))], np.r_[y, np.full(500, -1)]


def five_of_fifty_columns(rng):
    X, y = make_blobs(800, 5, centers=4, random_state=1)
    return np.c_[X, rng.normal(0, X.std(), (800, 45))], y


def extreme_imbalance(rng):
    return make_blobs([1800, 40, 60, 100, 20, 30], 15, random_state=0)


def many_clusters(rng):
    return make_blobs(2000, centers=np.indices((7, 6)).reshape(2, -1).T * 7.0, random_state=0)


def noisy_moons(rng):
    return make_moons(1000, noise=0.13, random_state=0)


def mixed_shapes(rng):
    moons, rings = (
        make_moons(500, noise=0.05, random_state=0),
        make_circles(600, noise=0.04, factor=0.4, random_state=0),
    )
    X = np.r_[moons[0], rings[0] + [4.5, 0], rng.normal([2, 3], 0.3, (200, 2))]
    return X, np.r_[moons[1], rings[1] + 2, np.full(200, 4)]


@pytest.mark.parametrize(
    "make",
    [
        heavy_noise,
        five_of_fifty_columns,
        extreme_imbalance,
        many_clusters,
        noisy_moons,
        mixed_shapes,
    ],
)
def test_the_failure_cases_of_the_metaivm_paper(make):
    X, y = make(np.random.default_rng(0))
    assert ami(y[y >= 0], AutoClusterer().fit_predict(X)[y >= 0]) >= 0.85


def test_the_search_stops_early_on_clear_data_only():
    unclear = np.random.default_rng(0).lognormal(size=(400, 6))
    assert len(AutoClusterer().fit(X).trials_) <= 12
    assert len(AutoClusterer(n_clusters=(2, 20)).fit(unclear).trials_) > 12
