from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from matplotlib.text import Text
from sklearn.datasets import make_blobs, make_circles
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from automlclust.report._flatten import flatten


def drawn(ax):
    return {marks.get_label(): np.asarray(marks.get_offsets()) for marks in ax.collections}


def title(ax):
    return ax.get_title(loc="left")


def test_two_columns_are_drawn_as_they_are(fit, ax):
    X = pd.DataFrame(make_blobs(150, random_state=1)[0] * [1, 3], columns=[r"$\frac$", "<script>"])
    model = fit(X, 3)
    model.plot_map(ax).figure.draw_without_rendering()
    assert [ax.get_xlabel(), ax.get_ylabel()] == list(X.columns)
    for label in range(3):
        expected = X[model.labels_ == label].to_numpy().tolist()
        assert sorted(drawn(ax)[f"Cluster {label}"].tolist()) == sorted(expected)


def test_gaps_and_a_far_stray_are_left_out_and_counted(fit, ax):
    X = make_blobs(200, centers=2, random_state=1)[0]
    X[0, 0], X[1, 1] = np.nan, 99_999
    fit(X, 2, preprocess="standard", min_cluster_size=10).plot_map(ax)
    assert sum(map(len, drawn(ax).values())) == 198
    assert "2 rows" in title(ax)
    assert ax.get_ylim()[1] < 100


def test_a_skewed_column_gets_a_logarithmic_axis(fit, ax):
    X = np.random.default_rng(0).normal(size=(200, 2))
    fit(np.c_[np.exp(3 * X[:, 0]), 10 + X[:, 1]], 1).plot_map(ax)
    assert (ax.get_xscale(), ax.get_yscale()) == ("log", "linear")
    assert len(drawn(ax)["Cluster 0"]) == 200


def test_outliers_are_drawn_apart(fit, ax):
    X = np.r_[make_blobs(200, centers=[(0, 0), (20, 0)], random_state=0)[0], [(10, 7), (9, -7)]]
    model = fit(X, 2, noise=True)
    outliers = drawn(model.plot_map(ax))["Outliers"]
    assert sorted(outliers.tolist()) == sorted(X[model.labels_ < 0].tolist())
    assert [text.get_text() for text in ax.get_legend().texts] == ["Outliers"]


def test_a_large_input_is_drawn_as_a_sample(fit, ax):
    fit(make_blobs(30_000, random_state=1)[0], 3, budget=1).plot_map(ax)
    assert sum(map(len, drawn(ax).values())) < 6000
    assert "of 30,000 rows" in title(ax)


def test_the_numbers_of_sixty_clusters_do_not_overlap(fit, ax):
    X = make_blobs(900, centers=60, center_box=(-60, 60), random_state=1)[0]
    fit(X, 60).plot_map(ax).figure.draw_without_rendering()
    assert [text.get_text() for text in ax.texts] == [str(label) for label in range(60)]
    boxes = [Text.get_window_extent(text).padded(-0.5) for text in ax.texts]
    assert not any(a.overlaps(b) for a, b in combinations(boxes, 2))


def test_a_ring_is_numbered_on_the_ring(fit, ax):
    X = make_circles((300, 200), factor=0.3, noise=0.02, random_state=0)[0]
    fit(X, 2, "genie").plot_map(ax)
    assert [np.hypot(*text.xy) for text in ax.texts] == pytest.approx([1, 0.3], abs=0.1)


def hidden_by_wide_columns():
    y = np.arange(400) % 2
    X = np.random.default_rng(0).normal(size=(400, 4)) * [5, 5, 0.2, 0.2]
    return X + np.outer(y, [0, 0, 4, 0]), y


@pytest.mark.parametrize(
    ("data", "method"),
    [
        (make_blobs(300, 10, centers=3, random_state=0), "PCA"),
        (hidden_by_wide_columns(), "LDA"),
        (make_blobs(900, 20, centers=30, cluster_std=2, random_state=0), "Similar rows"),
    ],
)
def test_the_plainest_projection_that_shows_the_clusters_is_used(data, method):
    X, y = data
    xy, name = flatten(X, y)
    assert method in name
    assert cross_val_score(KNeighborsClassifier(), xy, y).mean() > 0.95
    assert np.array_equal(xy, flatten(X, y)[0])


def test_the_projection_does_not_invent_clusters():
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=120)
    xy, _ = flatten(rng.normal(size=(120, 100)), y)
    assert cross_val_score(KNeighborsClassifier(), xy, y).mean() < 0.7
