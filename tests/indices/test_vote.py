from types import SimpleNamespace

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs

from automlclust.indices import INDICES, VOTERS, vote_ranks, vote_score


def test_ranks_share_ties_and_put_nan_last():
    scores = np.array([[9, 1], [5, 1], [-3, 2], [np.nan, np.nan]])
    assert vote_ranks(scores) == pytest.approx([6.5 / 8, 5.5 / 8, 6 / 8, 0])


@pytest.mark.parametrize("vote", [vote_ranks, vote_score])
def test_vote_prefers_the_true_partition(vote):
    X, truth = make_blobs(90, centers=[[0, 0], [9, 0], [0, 9]], random_state=0)
    geometry = SimpleNamespace(X=X, distances=cdist(X, X))
    pool = [truth * 0, truth % 2, truth, truth * 2 + np.arange(90) % 2]
    votes = vote(np.array([[INDICES[name].score(geometry, p) for name in VOTERS] for p in pool]))
    assert (votes.argmin(), votes.argmax()) == (0, 2)


def test_score_is_bounded_increasing_and_independent_of_the_pool():
    middle = np.array([500, -1, 0.3])
    scores = np.vstack([[0, -1e12, -1], [1e15, 0, 1], middle, middle + 0.1 * np.eye(3)])
    votes = vote_score(scores)
    assert votes[:2] == pytest.approx([0, 1], abs=1e-3)
    assert (votes[3:] > votes[2]).all()
    assert vote_score(scores[2:3]) == votes[2]
