import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.distance import pdist
from sklearn import metrics
from sklearn.datasets import make_blobs
from sklearn.decomposition import PCA
from sklearn.neighbors import NearestNeighbors, kneighbors_graph

from automlclust.training.paper import PAPER_FEATURE_NAMES, paper_features

RAW, TRUTH = make_blobs([150, 90, 40, 20], n_features=4, cluster_std=3, random_state=0)
STANDARD = stats.zscore(RAW)
NOISY = np.r_[[-1] * 20, 50, [9] * 3, TRUTH[24:] * 2]


def named(X, labels, config=None, **options):
    row = paper_features(X, [labels], [config or {}], 56, **options)[0]
    return dict(zip(PAPER_FEATURE_NAMES[56], row, strict=True))


def summary(prefix, values, statistics):
    return {f"{prefix}_{name}": getattr(np, name)(values) for name in statistics.split()}


def assert_matches(found, expected, rel=1e-5):
    assert {name: found[name] for name in expected} == pytest.approx(expected, rel=rel, abs=1e-9)


@pytest.mark.parametrize("labels", [TRUTH, NOISY])
def test_partition_features_match_their_definitions(labels):
    masks = [labels == label for label in np.unique(labels[labels >= 0])]
    sizes = np.sum(masks, axis=1)
    shares = sizes / sizes.sum()
    within = [STANDARD[mask].var(axis=0).sum() for mask in masks]
    between = STANDARD[labels >= 0].var(axis=0).sum() - shares @ within
    graph = kneighbors_graph(STANDARD, 15).toarray() > 0
    graph |= graph.T
    cuts = np.array([graph[mask][:, ~mask].sum() for mask in masks])
    volumes = np.array([graph[mask].sum() for mask in masks])
    density = [graph[m][:, m].sum() / (m.sum() * (m.sum() - 1)) for m in masks if m.sum() > 1]
    conductance = cuts / np.minimum(volumes, graph.sum() - volumes)
    exact = {
        "n_clusters": len(masks),
        "noise_fraction": np.mean(labels < 0),
        **summary("cluster_size", sizes, "min max mean std median"),
        "size_ratio": sizes.max() / sizes.min(),
        "entropy": stats.entropy(sizes),
        "gini": np.sum(shares * (1 - shares)),
        "imbalance": np.maximum(shares - shares.mean(), 0).sum(),
        "singleton_fraction": np.mean(sizes == 1),
        **summary("within_cluster_var", within, "mean std"),
        "between_cluster_var": between,
        "dispersion_ratio": between / (shares @ within),
        **summary("centroid_sep", pdist([STANDARD[m].mean(0) for m in masks]), "min mean std"),
        "graph_cut_fraction": (labels[:, None] != labels)[graph].mean(),
        "graph_normalized_cut_proxy": np.sum(cuts / volumes),
        "graph_within_cluster_edge_density": np.mean(density),
        "graph_within_edge_density_std": np.std(density),
        **summary("graph_conductance", conductance, "min mean"),
    }
    distances = [pdist(STANDARD[mask]).mean() for mask in masks if mask.sum() > 1]
    found = named(RAW, labels)
    assert_matches(found, exact)
    assert_matches(found, summary("cluster_density", distances, "mean max"), rel=0.05)


def test_mean_distances_are_exact_in_small_clusters():
    labels = np.repeat([0, 1, 2, 3], [2, 3, 5, 1])
    X = stats.zscore(RAW[:11])
    distances = [pdist(X[labels == label]).mean() for label in range(3)]
    assert_matches(named(X, labels), summary("cluster_density", distances, "mean std max"))


def test_mean_distances_hold_on_a_sample_of_sorted_rows():
    X = stats.zscore(np.linspace(0, 1, 3000))[:, None]
    found = named(X, np.arange(3000) // 1000)
    assert found["cluster_density_mean"] == pytest.approx(pdist(X[:1000]).mean(), rel=0.05)


def test_extra_features_match_their_definitions():
    config = {"algorithm": "dbscan", "dbscan:relative_eps": 0.5, "dbscan:min_samples": 3}
    found = named(np.c_[RAW, np.full(300, 0.1)], NOISY, config)
    expected = {
        "ds_n_samples": 300,
        "ds_n_features": 4,
        "ds_log_n": np.log(300),
        "ds_log_d": np.log(4),
        "ds_d_over_n": 4 / 300,
        "ds_mean_of_means": 0,
        "ds_mean_of_stds": 1,
        "ds_mean_of_skewness": stats.skew(RAW).mean(),
        "ds_mean_of_kurtosis": stats.kurtosis(RAW).mean(),
        "ds_sparsity": 0,
        "ds_intrinsic_dim_pca95": PCA(0.95).fit(STANDARD).n_components_,
        **summary("ds_pairwise_dist", pdist(STANDARD), "mean std median"),
        "ivm_silhouette": metrics.silhouette_score(STANDARD, NOISY),
        "ivm_calinski_harabasz": metrics.calinski_harabasz_score(STANDARD, NOISY),
        "ivm_davies_bouldin_neg": -metrics.davies_bouldin_score(STANDARD, NOISY),
        "algo_dbscan": 1,
        "algo_hdbscan": 0,
        "hp_eps": 0.5,
        "hp_min_samples": 3,
    }
    assert_matches(found, expected)
    assert np.isnan(found["hp_n_clusters"])


def test_given_neighbours_are_used():
    with_self = NearestNeighbors(n_neighbors=16).fit(STANDARD).kneighbors(STANDARD)[1]
    given = paper_features(RAW, [TRUTH, NOISY], neighbours=with_self)
    np.testing.assert_allclose(given, paper_features(RAW, [TRUTH, NOISY], feature_set=56)[:, :28])
    ring = (np.arange(300)[:, None] + 1) % 300
    assert named(RAW, np.arange(300) // 100, neighbours=ring)["graph_cut_fraction"] == 3 / 300


@settings(max_examples=60, derandomize=True, database=None, deadline=None)
@given(st.lists(st.tuples(*[st.integers(-1, 2)] * 3), min_size=2, max_size=10))
def test_degenerate_partitions_give_no_infinities(rows):
    table = np.array(rows)
    labelings = [table[:, 2], np.full(len(rows), -1), np.zeros(len(rows), int), range(len(rows))]
    features = paper_features(table[:, :2], labelings, feature_set=56)
    assert not np.isinf(features).any()
    assert list(features[:, 0]) == [len(set(labels) - {-1}) for labels in labelings]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"feature_set": 30}, "28 or 56"),
        ({"configs": []}, "1 labelings but 0 configs"),
        ({"labelings": [TRUTH[1:]]}, "Labeling 0 must hold 300 integers"),
        ({"labelings": [TRUTH / 2]}, "got float64"),
        ({"neighbours": np.zeros((5, 2), int)}, "neighbours must have shape"),
    ],
)
def test_bad_input_is_named(arguments, message):
    with pytest.raises(ValueError, match=message):
        paper_features(RAW, **{"labelings": [TRUTH]} | arguments)
