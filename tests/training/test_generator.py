from collections import Counter

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.distance import pdist
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_mutual_info_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import scale

from automlclust.training.generator import FAMILIES, generate
from automlclust.training.generator._mixtures import packed_centres


def families_of(*kinds):
    return [name for name, family in FAMILIES.items() if family.kind in kinds]


def without_noise(data):
    return data.X[data.y >= 0], data.y[data.y >= 0]


@pytest.mark.parametrize("family", FAMILIES)
def test_every_family_keeps_the_contract(family):
    for seed in range(3):
        X, y, name = generate(seed, family)
        assert name == family
        assert X.dtype == np.float64
        assert np.isfinite(X).all()
        assert 8 <= len(X) == len(y) <= 5000
        assert 1 <= X.shape[1] <= 1000
        assert set(y) - {-1} == set(range(y.max() + 1))
        assert (y.max() == 0) == (FAMILIES[family].kind == "structureless")


@settings(max_examples=15, derandomize=True, database=None, deadline=None)
@given(st.integers(0, 2**40))
def test_a_seed_fixes_the_data_whether_or_not_its_family_is_named(seed):
    drawn = generate(seed)
    named = generate(seed, drawn.family)
    np.testing.assert_array_equal(drawn.X, named.X)
    np.testing.assert_array_equal(drawn.y, named.y)
    assert not np.array_equal(drawn.X, generate(seed + 1, drawn.family).X)


def test_kinds_are_drawn_by_weight():
    total = sum(family.weight for family in FAMILIES.values())
    drawn = Counter(FAMILIES[generate(seed).family].kind for seed in range(150))
    for kind in {family.kind for family in FAMILIES.values()}:
        expected = 150 * sum(FAMILIES[name].weight for name in families_of(kind)) / total
        assert abs(drawn[kind] - expected) < 3 * np.sqrt(expected)


def test_an_unknown_family_is_named_in_the_error():
    with pytest.raises(ValueError, match=r"'galaxies'.*gaussians"):
        generate(0, "galaxies")


@pytest.mark.parametrize("d", [2, 5, 30])
def test_packed_centres_are_apart_but_none_is_remote(d):
    centres = packed_centres(np.random.default_rng(d), np.tile(np.eye(d), (12, 1, 1)), 3, 1.3)
    assert pdist(centres).min() >= 6 - 1e-9
    nearest = [np.sort(np.linalg.norm(centres - centre, axis=1))[1] for centre in centres]
    assert max(nearest) < 6 * 1.3 * 1.2


@pytest.mark.parametrize("family", families_of("mixture", "scene"))
def test_neighbours_share_a_label_where_clusters_are_meant_to_be_distinct(family):
    accuracies = []
    for seed in range(3):
        X, y = without_noise(generate(seed, family))
        model = KNeighborsClassifier(1).fit(X[::2], y[::2])
        accuracies.append(model.score(X[1::2], y[1::2]))
    assert np.median(accuracies) > 0.8


@pytest.mark.parametrize("kind", ["table", "embedding"])
def test_real_like_classes_are_only_partly_recoverable(kind):
    scores = []
    for family in families_of(kind):
        for seed in range(2):
            X, y = without_noise(generate(seed, family))
            X, y = scale(X[:800]), y[:800]
            k = min(len(set(y)), len(np.unique(X, axis=0)))
            found = KMeans(k, n_init=1, random_state=0).fit_predict(X)
            scores.append(adjusted_mutual_info_score(y, found))
    assert 0.35 < np.mean(scores) < 0.85
