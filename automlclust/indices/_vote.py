"""A vote of cheap indices, whose biases partly cancel."""

import numpy as np
from scipy.stats import rankdata

from automlclust._typing import Floats

# Each voter's fixed, increasing map from its score to [0, 1].
_TO_UNIT_RANGE = {
    # This index spans orders of magnitude, so its logarithm is what counts.
    "calinski_harabasz": lambda score: np.tanh(np.log1p(score) / 10),
    "davies_bouldin": lambda score: 1 / (1 - score),
    "silhouette": lambda score: (score + 1) / 2,
}

VOTERS: tuple[str, ...] = tuple(_TO_UNIT_RANGE)


def vote_ranks(scores: Floats) -> Floats:
    """Rank a pool of candidates by their mean normalised rank among the voters.

    Parameters
    ----------
    scores : ndarray of shape (n_candidates, n_voters)
        Higher is better. Ties share their mean rank, and NaN gets rank 0.

    Returns
    -------
    ndarray of shape (n_candidates,)
        From 0 to 1, which is the sole favourite of every voter.
    """
    is_defined = ~np.isnan(scores)
    ranks = rankdata(np.where(is_defined, scores, -np.inf), axis=0)
    return (ranks * is_defined).mean(axis=1) / len(scores)


def vote_score(scores: Floats) -> Floats:
    """Average the voters on fixed scales, so that no candidate's result depends on the pool.

    Parameters
    ----------
    scores : ndarray of shape (n_candidates, n_voters)
        `Index.score` of each of `VOTERS`, in that order. NaN counts as the worst score.

    Returns
    -------
    ndarray of shape (n_candidates,)
        From 0 to 1; higher is better.
    """
    columns = zip(_TO_UNIT_RANGE.values(), np.transpose(scores), strict=True)
    return np.nan_to_num([to_unit(column) for to_unit, column in columns]).mean(axis=0)
