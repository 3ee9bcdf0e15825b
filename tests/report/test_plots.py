import numpy as np
import pytest
from matplotlib.figure import Figure
from scipy import sparse
from scipy.cluster.hierarchy import linkage
from scipy.spatial.distance import cdist
from scipy.stats import mannwhitneyu
from sklearn.datasets import make_blobs
from sklearn.exceptions import NotFittedError

from automlclust import AutoClusterer, algorithm
from automlclust.report import cluster_tree

PLOTS = ["plot_map", "plot_profiles", "plot_scores", "plot_search", "plot_dendrogram"]
BLOBS = make_blobs(90, 3, centers=3, random_state=1)[0]
WORDS = [stem + end for stem in ("international", "cat") for end in "abcdefgh"]
GROUP = np.arange(90) % 3
COUNTS = sparse.csr_array(
    np.random.default_rng(0).random((90, 3000)) < 0.6 * (np.arange(3000) // 20 == GROUP[:, None])
).astype(float)


def texts(artists):
    return [text.get_text() for text in artists]


def line(ax, label):
    return next(line for line in ax.lines if line.get_label() == label).get_xydata()


@pytest.mark.parametrize(
    ("X", "k", "settings"),
    [
        pytest.param(BLOBS, 1, {}, id="one cluster"),
        pytest.param(BLOBS[:1], 1, {}, id="one row"),
        pytest.param(BLOBS[:2], 2, {}, id="two rows"),
        pytest.param(np.ones((20, 3)), 1, {}, id="equal rows"),
        pytest.param(BLOBS[:, :1], 2, {}, id="one column"),
        pytest.param(COUNTS, 3, {}, id="sparse"),
        pytest.param(WORDS, 2, {"metric": "levenshtein"}, id="strings"),
        pytest.param(cdist(BLOBS, BLOBS), 3, {"metric": "precomputed"}, id="distances"),
    ],
)
def test_every_kind_of_fit_can_be_drawn_and_reported(fit, X, k, settings, tmp_path):
    model, figure = fit(X, k, "agglomerative", **settings), Figure((12, 8), 30)
    for plot, ax in zip(PLOTS, figure.subplots(2, 3).flat, strict=False):
        assert getattr(model, plot)(ax) is ax
        assert ax.has_data() or ax.texts
    figure.draw_without_rendering()
    model.report(tmp_path / "report.html")
    assert model.describe().finding in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize("plot", PLOTS)
def test_plots_need_a_fit(plot):
    with pytest.raises(NotFittedError):
        getattr(AutoClusterer(), plot)()


def test_without_axes_a_plot_opens_its_own_figure(on_table):
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")
    figures = [getattr(on_table, plot)().figure for plot in PLOTS]
    assert len({figure.number for figure in figures}) == len(PLOTS)
    plt.close("all")


def test_profiles_hold_medians_shares_and_cliffs_delta(on_table, table, ax):
    on_table.plot_profiles(ax).figure.draw_without_rendering()
    titles, number = texts(ax.get_xticklabels()), table.columns[0]
    cells = np.reshape(texts(ax.texts), (3, -1))
    by_cluster = table.groupby(on_table.labels_)
    medians = cells[:, titles.index(number)].astype(float)
    assert medians == pytest.approx(by_cluster[number].median().to_numpy(), abs=5)
    assert cells[:, titles.index(r"$\frac$: $\frac$")].tolist() == ["0%", "100%", "0%"]
    dates = by_cluster["joined"].median().dt.strftime("%Y-%m-%d")
    assert cells[:, titles.index("joined")].tolist() == dates.tolist()
    for label, shade in enumerate(ax.collections[0].get_array()[:, titles.index(number)]):
        inside, outside = (table[number][(on_table.labels_ == label) == b] for b in (True, False))
        wins = mannwhitneyu(inside, outside).statistic / len(inside) / len(outside)
        assert shade == pytest.approx(2 * wins - 1)


def test_each_of_many_clusters_has_its_own_column_in_the_profiles(fit, ax):
    X = np.tile(np.eye(14), (10, 1)) + np.random.default_rng(0).normal(0, 0.01, (140, 14))
    fit(X, 14).plot_profiles(ax, list("abcdefghijklmn"))
    assert texts(ax.get_xticklabels()) == list("abcdefghijklmn")


def test_sparse_profiles_use_the_given_names(fit, ax):
    model = fit(COUNTS, 3)
    model.plot_profiles(ax, feature_names=np.array([f"word{at}" for at in range(3000)]))
    columns = [int(name.removeprefix("word")) for name in texts(ax.get_xticklabels())]
    shares = [COUNTS.toarray()[model.labels_ == c][:, columns].mean(axis=0) for c in range(3)]
    assert texts(ax.texts) == [f"{share:.0%}" for share in np.ravel(shares)]


def test_scores_and_search_agree_with_the_tables(fit):
    model, (left, right) = fit(BLOBS, (2, 8), budget=5), Figure().subplots(1, 2)
    best = dict(line(model.plot_scores(left), "Best found"))
    for k, score in model.leaderboard_.groupby("n_clusters")["score"].max().items():
        assert best[k] == score
    assert line(left, f"Chosen: {model.n_clusters_}")[0, 0] == model.n_clusters_
    model.plot_search(right)
    np.testing.assert_array_equal(line(right, "Trial")[:, 1], model.trials_["score"])
    np.testing.assert_array_equal(line(right, "Best so far")[:, 1], model.trials_["score"].cummax())


@pytest.mark.parametrize("method", ["ward", "average", "complete", "single"])
def test_an_agglomerative_winner_shows_the_top_of_its_own_tree(fit, method):
    X = make_blobs([40, 10, 25, 15, 30, 20], 3, center_box=(-40, 40), random_state=0)[0]
    model = fit(X, 6, algorithm("agglomerative", linkage=method))
    tree, top = cluster_tree(model.clustering_), linkage(X, method)[-5:, 2]
    assert tree.merges[:, 2] / tree.merges[-1, 2] == pytest.approx(top / top[-1])
    assert f"own {method} linkage" in tree.title


def test_another_winner_gets_a_tree_that_says_what_it_is(fit, ax):
    X = make_blobs([50, 40, 30], centers=[(0, 0), (100, 0), (10, 0)], random_state=0)[0]
    model = fit(X, 3)
    model.plot_dendrogram(ax)
    assert "kmeans did not build this tree" in ax.get_title(loc="left")
    assert texts(ax.get_yticklabels()) == ["Cluster 1 (33%)", "Cluster 0 (42%)", "Cluster 2 (25%)"]


def test_only_the_largest_of_very_many_clusters_are_listed(fit, ax):
    fit(np.random.default_rng(0).random((600, 2)), 120, budget=1).plot_dendrogram(ax)
    assert len(ax.get_yticklabels()) == 100
    assert "100 largest of 120" in ax.get_title(loc="left")
