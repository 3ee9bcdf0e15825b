import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_mutual_info_score

from automlclust.training._metrics import selection_metrics
from automlclust.training.paper import (
    PAPER_MODELS,
    fit_paper_model,
    paper_features,
    split_datasets,
)


@pytest.fixture(scope="module")
def corpus():
    features, ami = [], []
    for seed in range(20):
        X, truth = make_blobs(80, n_features=5, centers=2 + seed % 3, random_state=seed)
        pool = [KMeans(k, random_state=0).fit_predict(X) for k in (1, 2, 3, 4, 8, 16)]
        pool.append(np.arange(80) % 3)
        features.append(paper_features(X, pool))
        ami.append(np.array([adjusted_mutual_info_score(truth, labels) for labels in pool]))
    return features, ami


@pytest.mark.parametrize("name", PAPER_MODELS)
def test_models_select_well_on_unseen_data_sets(name, corpus):
    features, ami = corpus
    model = fit_paper_model(name, features[:14], ami[:14])
    regrets = [selection_metrics(model.predict(features[i]), ami[i]) for i in range(14, 20)]
    random_regret = np.mean([values.max() - values.mean() for values in ami[14:]])
    assert np.mean([result["regret"] for result in regrets]) < random_regret / 4


def test_the_seed_decides_the_model(corpus):
    features, ami = corpus
    first, again, other = (
        fit_paper_model("mlp", features[:4], ami[:4], seed).predict(features[5])
        for seed in (1, 1, 2)
    )
    assert list(first) == list(again) != list(other)


def test_split_has_the_papers_sizes_and_no_overlap():
    parts = split_datasets(223, seed=3)
    assert list(map(len, parts)) == [134, 44, 45]
    assert sorted(np.concatenate(parts)) == list(range(223))
    assert set(parts[2]) == set(split_datasets(223, 3)[2]) != set(split_datasets(223, 4)[2])
    assert all(len(part) for n in range(4, 12) for part in split_datasets(n))


def test_bad_input_is_named(corpus):
    features, ami = corpus
    with pytest.raises(ValueError, match="Unknown model 'forest'"):
        fit_paper_model("forest", features, ami)
    with pytest.raises(ValueError, match="at least 2 data sets"):
        fit_paper_model("ridge", features[:1], ami[:1])
    with pytest.raises(ValueError, match="same data sets and candidates"):
        fit_paper_model("ridge", features, ami[1:])
    with pytest.raises(ValueError, match="at least 4 data sets"):
        split_datasets(3)
