"""How well a scorer picks and ranks the candidate partitions of one data set."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.stats import kendalltau, rankdata, spearmanr
from sklearn.metrics import ndcg_score

_EPSILON = 0.01


def selection_metrics(scores: ArrayLike, quality: ArrayLike) -> dict[str, float]:
    """Compute the MetaIVM paper's five metrics for one data set.

    Parameters
    ----------
    scores : array-like of shape (n_candidates,)
        Higher is better and NaN ranks last. The first of the highest is selected.
    quality : array-like of shape (n_candidates,)
        Each candidate's agreement with the truth, such as AMI.

    Returns
    -------
    dict of str to float
        ``regret``, the best quality minus the selected one; ``epsilon_success``, 1 if that is at
        most 0.01; ``ndcg_at_5``, where negative quality counts as 0; and ``spearman`` and
        ``kendall`` (tau-b), which are NaN if either input is constant.
    """
    predicted, truth = np.asarray(scores, dtype=float), np.asarray(quality, dtype=float)
    if predicted.shape != truth.shape or truth.ndim != 1 or truth.size == 0:
        raise ValueError(
            f"Need one score and one quality for each of 1 or more candidates, "
            f"got shapes {predicted.shape} and {truth.shape}."
        )
    if not np.isfinite(truth).all():
        raise ValueError("Every candidate's quality must be finite.")
    ranks = rankdata(np.where(np.isnan(predicted), -np.inf, predicted))
    regret = float(truth.max() - truth[ranks.argmax()])
    gains = truth.clip(min=0)
    both_vary = np.ptp(ranks) > 0 and np.ptp(truth) > 0
    return {
        "regret": regret,
        "epsilon_success": float(regret <= _EPSILON),
        # With equal gains, every order is ideal.
        "ndcg_at_5": float(ndcg_score([gains], [ranks], k=5)) if np.ptp(gains) > 0 else 1.0,
        "spearman": float(spearmanr(ranks, truth).statistic) if both_vary else np.nan,
        "kendall": float(kendalltau(ranks, truth).statistic) if both_vary else np.nan,
    }
