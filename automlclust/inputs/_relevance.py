"""Turn down the categories that have little to do with the rest of a table."""

import numpy as np
from sklearn.metrics.pairwise import euclidean_distances

from automlclust._typing import Floats, Mask
from automlclust.inputs._donors import Donors

# A number with no more values than this is a code.
MOST_CODE_VALUES = 6
_NEIGHBOURS = 5
_FEWEST_ROWS = 20
_MOST_MEASUREMENTS = 8
_KAPPA_FOR_FULL_WEIGHT = (0.2, 0.5)
_LEAST_WEIGHT = 0.02


def category_weights(sample: Floats, is_nominal: Mask, donors: Donors) -> dict[int, float]:
    """Weigh each category, and each number with few values, by how well the rest foretells it.

    A category is a perfectly clean gap. One that follows the groups sharpens them, but one that
    cuts across them would split each group, level by level.
    """
    known = np.where(is_nominal, sample >= 0, ~np.isnan(sample))
    n_values = np.array([len(np.unique(v[k])) for v, k in zip(sample.T, known.T, strict=True)])
    is_discrete = is_nominal | (n_values <= MOST_CODE_VALUES)
    if is_discrete.all():
        return {}
    Z = donors.coordinates(sample)[0]
    distances = euclidean_distances(Z, squared=True)
    np.fill_diagonal(distances, np.inf)

    def kappa(column: int) -> float:
        """Return 0 if near rows differ in this column as much as any rows do, and 1 if never."""
        pairs = np.ix_(known[:, column], known[:, column])
        own = euclidean_distances(Z[:, donors.sources == column], squared=True)[pairs]
        others = distances[pairs] - own
        is_near = others <= np.partition(others, _NEIGHBOURS - 1)[:, [_NEIGHBOURS - 1]]
        differences = own > 0 if is_discrete[column] else np.sqrt(own)
        usual = differences.mean()
        return max(0.0, 1 - differences.mean(axis=1, where=is_near).mean() / usual) if usual else 1

    has_evidence = (known.sum(axis=0) >= _FEWEST_ROWS) & (n_values > 1)
    kappas = {at: kappa(at) for at in np.flatnonzero(is_discrete & has_evidence).tolist()}
    measured = np.flatnonzero(~is_discrete & has_evidence)
    measured = measured[:: len(measured) // _MOST_MEASUREMENTS + 1]
    # Where the measurements show little order, weak ties among categories are the best guide.
    best = max(map(kappa, measured.tolist()), default=0)
    full = np.clip(best, *_KAPPA_FOR_FULL_WEIGHT)
    return {at: float(np.clip((k / full) ** 2, _LEAST_WEIGHT, 1)) for at, k in kappas.items()}
