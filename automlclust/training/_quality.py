"""How well partitions agree with the true clusters: the target of all training."""

from collections.abc import Sequence

import numpy as np

from automlclust._typing import Floats, Ints

# ARI, AMI, and a term in which a small cluster counts as much as a large one.
_BLEND = np.array([0.42, 0.48, 0.1])
_SHUFFLED_ROWS = 3000


def agreement(truth: Ints, labelings: Sequence[Ints]) -> Floats:
    """Return ARI, AMI and the true clusters' mean best F1, one row per labeling.

    Rows whose true label is -1 are left out. AMI's chance level is estimated by shuffling,
    because the exact one would take longer than the whole search.
    """
    known = truth >= 0
    truth = np.unique(truth[known], return_inverse=True)[1]
    rng = np.random.default_rng(0)
    shuffles = np.array([rng.permutation(truth) for _ in range(_SHUFFLED_ROWS // len(truth) + 1)])
    rows = [_compare(truth, shuffles, labels[known].astype(np.intp)) for labels in labelings]
    return np.array(rows).reshape(-1, 3)


def quality(agreements: Floats) -> Floats:
    return agreements @ _BLEND


def _compare(truth: Ints, shuffles: Ints, labels: Ints) -> tuple[float, float, float]:
    n, height, width = len(truth), truth.max() + 1, labels.max() + 1
    cells = np.bincount(truth * width + labels, minlength=height * width).reshape(height, width)
    true_sizes, sizes = cells.sum(axis=1), cells.sum(axis=0)

    both, true_pairs, pairs = (np.sum(c * (c - 1.0)) for c in (cells, true_sizes, sizes))
    chance = true_pairs * pairs / (n * (n - 1))
    ari = (both - chance) / ((true_pairs + pairs) / 2 - chance + 1e-12)

    def entropy(counts: Ints) -> float:
        shares = counts[counts > 0] / n
        return float(-shares @ np.log(shares))

    offsets = np.arange(len(shuffles))[:, None] * cells.size
    by_chance = entropy(np.bincount((shuffles * width + labels + offsets).ravel())) / len(shuffles)
    mean_entropy = (entropy(true_sizes) + entropy(sizes)) / 2
    ami = (by_chance - entropy(cells)) / (by_chance - mean_entropy + 1e-12)
    return ari, ami, (2 * cells / np.add.outer(true_sizes, sizes)).max(axis=1).mean()
