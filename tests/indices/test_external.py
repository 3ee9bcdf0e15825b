import pytest
from sklearn import metrics

from automlclust.indices import EXTERNAL_MEASURES, compare


@pytest.mark.parametrize("swap", [False, True])
def test_unequal_cluster_counts(swap):
    two, three = ["a"] * 4 + ["b"] * 4, [-1, -1, -1, 70, 5, 5, 5, 5]
    chance = (4 / 8 * 4 / 4) + (4 / 8 * 3 / 4)
    expected = {
        "ari": metrics.adjusted_rand_score(two, three),
        "fowlkes_mallows": 9 / (12 * 9) ** 0.5,
        "ami": metrics.adjusted_mutual_info_score(two, three),
        "nmi": metrics.normalized_mutual_info_score(two, three),
        "normalized_accuracy": (7 / 8 - 1 / 3) / (1 - 1 / 3),
        "pair_sets_index": (3 / 4 + 1 - chance) / (3 - chance),
    }
    assert (compare(three, two) if swap else compare(two, three)) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("reference", "labels"), [([0.5, 0.5, 2.5, 2.5], ["x", "x", 1, 1]), ([3, 3], [-1, -1])]
)
def test_renamed_partitions_agree_fully(reference, labels):
    assert compare(reference, labels) == pytest.approx(dict.fromkeys(EXTERNAL_MEASURES, 1))


def test_one_cluster_against_several_is_chance():
    result = compare([0, 0, 1, 1], [0, 0, 0, 0])
    del result["fowlkes_mallows"]
    assert result == pytest.approx(dict.fromkeys(result, 0))


def test_lengths_must_match():
    with pytest.raises(ValueError, match="3 reference labels but 2 labels"):
        compare([0, 1, 1], [0, 1])
