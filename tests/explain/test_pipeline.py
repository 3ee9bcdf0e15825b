import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.cluster import DBSCAN
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score

from automlclust import AutoClusterer
from automlclust.views import VIEW_NAMES


def fit(X, k, **options):
    fixed = {"algorithms": "kmeans", "preprocess": "standard", "cvi": "calinski_harabasz"}
    return AutoClusterer(2, n_clusters=k, **fixed | options).fit(X)


def agreement(model, X):
    pipeline = model.to_pipeline()
    parts = [part for part in pipeline.get_params().values() if hasattr(part, "fit")]
    assert all(type(part).__module__.startswith("sklearn.") for part in parts)
    assert not any(hasattr(part, "n_features_in_") for part in parts)
    return adjusted_rand_score(model.labels_, pipeline.fit_predict(X))


@pytest.mark.parametrize("view", VIEW_NAMES)
def test_each_view_is_reproduced(view):
    X = make_blobs(200, 6, random_state=0)[0] * [1, 2, 3, 1, 50, 1]
    X[:, 0] = np.exp(X[:, 0] / 2)
    assert agreement(fit(X, 3, preprocess=view), X) > 0.9


@pytest.mark.parametrize("metric", ["cosine", "manhattan"])
def test_metrics(metric):
    X = make_blobs(200, 4, random_state=1)[0]
    if metric == "cosine":
        X *= np.random.default_rng(0).lognormal(size=(200, 1))
    assert agreement(fit(X, 3, metric=metric, preprocess="none"), X) > 0.9


def test_a_table_with_categories_gaps_weights_and_an_identifier():
    rng = np.random.default_rng(0)
    kind = rng.integers(3, size=300)
    table = pd.DataFrame(
        {
            "id": np.arange(300),
            "plan": np.where(kind == 0, "basic", "full"),
            "size": pd.Categorical.from_codes(2 * (kind == 1), ["S", "M", "L"], ordered=True),
            "loud": np.where(rng.random(300) < 0.1, np.nan, rng.choice([0, 1e4], 300)),
        }
    )
    model = fit(table, 3, column_weights={"loud": 0.05})
    assert adjusted_rand_score(kind, model.labels_) == 1
    assert agreement(model, table) == 1


def test_an_algorithm_that_scikit_learn_lacks_gets_a_stand_in():
    X = make_moons(300, noise=0.04, random_state=0)[0]
    assert agreement(fit(X, 2, algorithms="genie"), X) > 0.95


def test_the_users_estimator_is_kept():
    X = make_moons(300, noise=0.04, random_state=0)[0]
    model = fit(X, 2, algorithms=[DBSCAN(eps=0.31)])
    assert model.to_pipeline()[-1].eps == 0.31
    assert agreement(model, X) > 0.95


def test_repeated_rows():
    X = np.repeat([[False, True], [True, True], [True, False]], [50, 30, 20], axis=0)
    assert agreement(fit(X, 3), X) == 1


def test_sparse_text():
    rng = np.random.default_rng(0)
    counts = rng.random((200, 400)) < 0.01
    counts[:120, :10], counts[120:, 10:20] = rng.random((120, 10)) < 0.6, rng.random((80, 10)) < 0.6
    X = sparse.csr_array(counts, dtype=float)
    assert agreement(fit(X, 2, preprocess="none"), X) > 0.9


def test_inputs_without_an_equivalent_are_refused():
    with pytest.raises(ValueError, match="'day'"):
        fit(pd.DataFrame({"day": pd.date_range("2020", periods=30)}), 2).to_pipeline()
    with pytest.raises(ValueError, match="levenshtein"):
        fit(["aa", "ab", "xxx", "xxy"], 2, metric="levenshtein", preprocess="none").to_pipeline()
