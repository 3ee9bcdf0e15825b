import numpy as np
import pytest
from sklearn.datasets import make_blobs

from automlclust import AutoClusterer
from automlclust.explain._stability import best_jaccards


def fit(X, k):
    return AutoClusterer(
        2, n_clusters=k, algorithms="kmeans", preprocess="none", cvi="calinski_harabasz"
    ).fit(X)


def test_jaccards_by_hand():
    labels, found = np.array([0, 0, 0, 2, 2, -1]), np.array([1, 1, 0, 0, 0, 0])
    assert best_jaccards(labels, found) == pytest.approx({0: 2 / 3, 2: 2 / 3})


def test_real_clusters_beat_the_segments_of_a_cloud():
    blobs = make_blobs(300, centers=[[0, 0], [12, 0], [0, 12]], random_state=0)[0]
    # k-means cuts an oblong at the same places in every even resample.
    oblong = np.random.default_rng(0).random((300, 2)) * [3, 1]
    assert fit(blobs, 3).stability(4).min() > 0.95
    assert fit(oblong, 3).stability(8).mean() < 0.85


def test_a_vanishing_cluster_does_not_harm_the_others():
    X = make_blobs([100, 100, 5], centers=[[0, 0], [12, 0], [0, 30]], random_state=0)[0]
    assert fit(X, 3).stability()[:2].min() > 0.95


def test_it_is_seeded_and_indexed_by_label():
    model = fit(np.random.default_rng(0).normal(size=(100, 2)), 2)
    first = model.stability(2)
    assert first.index.tolist() == [0, 1]
    assert first.equals(model.stability(2))
    assert not first.equals(model.stability(2, random_state=1))


def test_tiny_and_single_clusters():
    X = np.array([[0.0], [0.1], [0.3], [5], [5.1], [5.3]])
    assert fit(X, 2).stability().between(0, 1).all()
    assert fit(X, 1).stability().isna().tolist() == [True]
    with pytest.raises(ValueError, match="n_resamples"):
        fit(X, 2).stability(0)
