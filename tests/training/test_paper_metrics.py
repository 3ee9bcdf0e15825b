import numpy as np
import pytest

from automlclust.training._metrics import selection_metrics


def test_metrics_match_a_worked_example():
    discounts = 1 / np.log2(np.arange(2, 7))
    result = selection_metrics([9, 8, 7, 6, -np.inf, 5], [0.7, 0.9, 0.5, 0.3, 0.1, -0.2])
    assert result == pytest.approx(
        {
            "regret": 0.2,
            "epsilon_success": 0,
            "ndcg_at_5": discounts
            @ [0.7, 0.9, 0.5, 0.3, 0]
            / (discounts @ [0.9, 0.7, 0.5, 0.3, 0.1]),
            "spearman": 1 - 6 * 4 / (6 * 35),
            "kendall": (13 - 2) / 15,
        }
    )


def test_nan_ranks_last_and_a_near_miss_succeeds():
    result = selection_metrics([np.nan, -5, -7], [0.905, 0.9, 0.1])
    assert (result["regret"], result["epsilon_success"]) == pytest.approx((0.005, 1))


@pytest.mark.parametrize(("scores", "quality"), [([1], [0.5]), ([1, 2], [0, 0])])
def test_equal_candidates_cannot_be_misranked(scores, quality):
    values = list(selection_metrics(scores, quality).values())
    assert values == pytest.approx([0, 1, 1, np.nan, np.nan], nan_ok=True)


@pytest.mark.parametrize(
    ("scores", "quality", "message"),
    [([1, 2], [1], "shapes"), ([], [], "1 or more"), ([1], [np.nan], "finite")],
)
def test_bad_input_is_named(scores, quality, message):
    with pytest.raises(ValueError, match=message):
        selection_metrics(scores, quality)
