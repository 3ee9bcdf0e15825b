import re
from html.parser import HTMLParser

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs
from sklearn.exceptions import NotFittedError
from sklearn.metrics import adjusted_rand_score, precision_score, recall_score

from automlclust import AutoClusterer


def fit(X, k, **options):
    """Fit so that the result hangs on no learned score."""
    fixed = {"algorithms": "kmeans", "preprocess": "standard", "cvi": "calinski_harabasz"}
    return AutoClusterer(2, n_clusters=k, **fixed | options).fit(X)


def customers(n=450):
    rng = np.random.default_rng(0)
    kind = rng.choice(3, n, p=[0.5, 0.3, 0.2])
    days = pd.to_timedelta(rng.normal(400 * (kind == 2), 60), unit="D")
    table = pd.DataFrame(
        {
            "customer_id": rng.permutation(n) + 987_000,
            "income": rng.normal(np.array([30e3, 60e3, 45e3])[kind], 6e3),
            "plan": np.where(rng.random(n) < 0.9, np.array(["a", "b", "c"])[kind], "d"),
            "joined": pd.Timestamp("2020-01-01", tz="Asia/Tokyo") + days,
            "visits": rng.poisson(np.array([2, 9, 9])[kind]),
            "luck": rng.random(n),
        },
        index=np.arange(n)[::-1],
    )
    table.loc[rng.random(n) < 0.1, "income"] = np.nan
    return table


def passes(text, table):
    """Apply a rule by reading its printed form."""

    def value(word, cells):
        return (
            pd.Timestamp(word, tz=cells.dt.tz)
            if cells.dtype.kind == "M"
            else float(word.replace(",", ""))
        )

    passed = np.ones(len(table), dtype=bool)
    for part in text.split(" and "):
        if found := re.fullmatch(r"(\w+) is (not |one of |none of |)(\".*|missing)", part):
            cells = table[found[1]]
            hit = (
                cells.isna()
                if found[3] == "missing"
                else cells.isin(re.findall('"(.*?)"', found[3]))
            )
            passed &= (~hit if found[2].startswith("no") else hit).to_numpy()
            continue
        low, name, sign, bound = re.fullmatch(r"(?:(.+) < )?(\w+) (<=|>|=) (.+)", part).groups()
        cells = table[name]
        hit = {">": cells.gt, "<=": cells.le, "=": cells.eq}[sign](value(bound, cells))
        passed &= (hit & (cells > value(low, cells)) if low else hit).to_numpy()
    return passed


@pytest.fixture(scope="module")
def model():
    return fit(customers(), 3)


def test_a_rare_remark_does_not_make_a_row_typical():
    table = pd.DataFrame(make_blobs(200, centers=[[0, 0], [30, 30]], random_state=0)[0])
    table = table.add_prefix("x").assign(remark=["late", "lost", *[None] * 8] * 20)
    for cluster in fit(table, 2, preprocess="original").describe().clusters:
        assert cluster.typical["remark"].isna().tolist() == [True] * 3


def test_many_clusters_of_unnamed_columns_are_shown_by_their_rows():
    X = make_blobs(260, 5, centers=13, random_state=0)[0]
    model = fit(X, 13)
    assert str(model.describe()).count("Typical rows") == 13
    assert str(model.describe(list("abcde"))).count("Rule") == 13


@pytest.mark.parametrize("k", [3, 9])
def test_precision_and_recall_are_those_of_the_printed_rule(k):
    table = customers()
    model = fit(table, k)
    ruled = [cluster for cluster in model.describe().clusters if cluster.rule]
    assert len(ruled) == k
    for cluster in ruled:
        members, passed = model.labels_ == cluster.label, passes(str(cluster.rule), table)
        assert 1 <= len(cluster.rule.conditions) <= 3
        assert cluster.rule.precision == pytest.approx(precision_score(members, passed))
        assert cluster.rule.recall == pytest.approx(recall_score(members, passed))


def test_features_are_in_the_users_units(model):
    table = customers()
    for cluster in model.describe().clusters:
        members = model.labels_ == cluster.label
        features = {feature.column: feature for feature in cluster.features}
        assert cluster.size == members.sum()
        assert "luck" not in features
        plan = features["plan"]
        assert plan.inside == pytest.approx((table.plan[members] == plan.level).mean())
        assert plan.outside == pytest.approx((table.plan[~members] == plan.level).mean())
        assert features["income"].inside == table.income[members].quantile(0.5, "lower")
    assert features["joined"].summary.startswith("later")
    assert features["income"].summary.startswith("in between")


def test_typical_rows_are_complete_members_by_position(model):
    for cluster in model.describe().clusters:
        rows = cluster.typical
        assert model.labels_[rows.index].tolist() == [cluster.label] * 3
        assert rows.income.tolist() == customers().income.iloc[rows.index].tolist()


def test_left_out_columns_are_named_but_not_kept(model):
    description = model.describe()
    assert description.left_out == {"customer_id": "identifier"}
    assert "customer_id" not in model.clustering_.findings.excerpt.table
    assert "Gaps were filled from similar rows: income." in description.steps
    assert "sample" not in repr(description)
    assert description.to_frame()["size"].tolist() == np.bincount(model.labels_).tolist()


def test_a_large_input_has_exact_sizes_and_weighted_estimates():
    rng = np.random.default_rng(0)
    # The sample thins the heap of equal rows, so only its weights can give the right shares.
    X = np.r_[np.zeros((9000, 2)), rng.normal(0, 1, (3000, 2)), rng.normal(20, 1, (4000, 2))]
    table = pd.DataFrame(X, columns=["a", "b"]).assign(c=np.where(X[:, 0] == 0, "heap", "rest"))
    model = fit(table, 2, preprocess="none")
    description = model.describe()
    assert [cluster.size for cluster in description.clusters] == [12000, 4000]
    assert "estimated from a sample" in repr(description)
    share = next(f.inside for f in description.clusters[0].features if f.column == "c")
    assert share == pytest.approx(0.75, abs=0.02)


def test_repeated_rows_of_a_small_input_count_exactly():
    X = np.repeat([[0.0], [1.0], [10.0], [11.0]], [900, 100, 30, 70], axis=0)
    description = fit(X, 2).describe(["size"])
    assert description.n_described == 1100
    assert [c.features[0].inside for c in description.clusters] == [0, 11]
    assert [len(c.typical) for c in description.clusters] == [2, 2]
    assert str(description.clusters[1].rule).startswith("size > ")


@pytest.mark.parametrize("counts", [[60, 40], [6000, 4000]])
def test_copies_of_a_row_are_shown_once(counts):
    description = fit(np.repeat([[0.0], [1.0]], counts, axis=0), 2).describe()
    assert [cluster.typical[0].tolist() for cluster in description.clusters] == [[0], [1]]


def test_one_cluster_has_nothing_to_set_it_apart():
    (cluster,) = fit(customers(), 1).describe().clusters
    assert (cluster.size, cluster.features, cluster.rule) == (450, (), None)
    assert "One cluster of 9 rows" in repr(fit(np.ones((9, 2)), None).describe())


def test_outliers_come_last():
    X = np.r_[make_blobs(300, centers=[[0, 0], [9, 0]], random_state=0)[0], [[4, 12], [5, -12]]]
    model = fit(X, 2, noise=True, preprocess="none")
    description = model.describe()
    assert [cluster.label for cluster in description.clusters] == [0, 1, -1]
    assert description.clusters[-1].size == np.sum(model.labels_ == -1) >= 2
    assert "outliers" in description.finding


def test_sparse_text_is_told_by_its_words():
    rng = np.random.default_rng(0)
    counts = rng.random((200, 400)) < 0.01
    counts[:120, 10:20] = rng.random((120, 10)) < 0.6
    counts[120:, 30:40] = rng.random((80, 10)) < 0.6
    model = fit(sparse.csr_array(counts, dtype=float), 2, preprocess="none", column_weights={10: 0})
    first = model.describe([f"w{i}" for i in range(400)]).clusters[0]
    assert {feature.column for feature in first.features} <= {f"w{i}" for i in range(11, 20)}
    passed = counts[:, [int(word) for word in re.findall(r"\d+", str(first.rule))]].any(axis=1)
    assert " or " in str(first.rule)
    assert first.rule.recall == pytest.approx(recall_score(model.labels_ == 0, passed))


def test_strings_and_distances_have_typical_rows():
    words = ["apple", "apples", "appl", "ample", "xylophone", "xylophones", "xylofone"]
    assert '"apple"' in repr(fit(words, 2, metric="levenshtein", preprocess="none").describe())
    X = np.array([[0.0], [1], [2], [3], [4], [20], [21], [22]])
    clusters = fit(cdist(X, X), 2, metric="precomputed", preprocess="none").describe().clusters
    assert [cluster.typical.index[0] for cluster in clusters] == [2, 6]


def test_hostile_names_stay_text():
    name = "<script>alert(1)</script>\x1b[2J\n$\\frac$" + "long" * 60
    table = pd.DataFrame({name: ["<b>\r"] * 30 + ["<img\x07>"] * 20})
    description = fit(table, 2).describe()
    lines = repr(description).split("\n")
    assert all(line.isprintable() and len(line) <= 100 for line in lines)
    tags, parser = set(), HTMLParser()
    parser.handle_starttag = lambda tag, _: tags.add(tag)
    parser.feed(description._repr_html_())
    assert not tags & {"script", "img"}
    assert "&lt;script&gt;" in description._repr_html_()


def test_many_clusters_get_a_line_each():
    grid = [[10 * (i % 10), 10 * (i // 10)] for i in range(60)]
    description = fit(make_blobs(900, centers=grid, random_state=0)[0], 60).describe()
    assert len(repr(description).split("\n")) < 140
    assert description.to_frame()[["precision", "recall"]].min().min() > 0.9


def test_confidence_follows_the_answer_in_use(model):
    assert model.confidence_ is None
    X = make_blobs(200, random_state=0)[0]
    learned = AutoClusterer(6, n_clusters=(2, 6)).fit(X)
    assert learned.confidence_ == pytest.approx(learned.leaderboard_.score[0])
    learned.select(1, X)
    assert learned.describe().confidence == pytest.approx(max(learned.leaderboard_.score[1], 0))


def test_misuse_is_named(model):
    with pytest.raises(NotFittedError):
        AutoClusterer().describe()
    with pytest.raises(ValueError, match="no names"):
        model.describe(list("abcdef"))
    with pytest.raises(ValueError, match="must list 2 names"):
        fit(make_blobs(50, random_state=0)[0], 2).describe(["a"])


def test_an_unrelated_category_splits_no_group_and_is_named():
    X, truth = make_blobs(300, centers=[[0, 0], [7, 0], [0, 7]], random_state=0)
    coin = np.random.default_rng(0).choice(["heads", "tails"], 300)
    table = pd.DataFrame(X, columns=["x", "y"]).assign(plan=truth.astype(str) + "a", coin=coin)
    model = AutoClusterer().fit(table[["x", "coin", "y", "plan"]])
    assert adjusted_rand_score(truth, model.labels_) > 0.99
    assert "Given little weight: coin." in model.describe().steps
