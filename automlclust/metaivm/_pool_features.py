"""The features of the second stage: a partition compared with the rest of the pool."""

from collections.abc import Sequence

import numpy as np
from scipy.special import softmax

from automlclust._typing import Floats, Ints
from automlclust.metaivm._features import Table
from automlclust.metaivm._partitions import Partitions

_BEST = 18
_BEST_OF_THEIR_KIND = 10
COMPARED_ROWS = 1000
_RELATIVE = (
    "entropy",
    "mixture_bic",
    "mixture_aic",
    "mixture_sureness",
    "mixture_misfit_spread",
    "tied_net_gain",
    "tied_gain_ratio",
    "diagonal_net_gain",
    "diagonal_gain_ratio",
    *(
        f"view{slot}_{name}"
        for slot in (0, 1)
        for name in (
            "modularity",
            "cut_against_chance",
            "neck_max",
            "valley_min",
            "separation_min",
            "separation_weighted",
            "silhouette",
            "variance_ratio",
            "hidden_mode",
        )
    ),
)


def shortlist(scores: Floats, n_clusters: Floats) -> Ints:
    """Return the best partitions, and the best of each count and each coarseness, best first."""
    order = np.argsort(-scores, kind="stable")
    counts = n_clusters[order]
    kept = set(range(min(_BEST, len(order))))
    for groups in counts, np.round(2 * np.log2(counts)):
        kept.update(np.sort(np.unique(groups, return_index=True)[1])[:_BEST_OF_THEIR_KIND].tolist())
    return order[sorted(kept)]


def pool_features(table: Table, scores: Floats, labelings: Sequence[Ints]) -> Table:
    """Extend the features of a shortlist, best first, by comparisons within it."""
    ari, nmi, nested = agreements([labels[:COMPARED_ROWS] for labels in labelings])
    counts, entropy = table["n_clusters"], table["entropy"]
    columns: dict[str, Floats | float] = {
        "score": scores,
        "score_behind": scores - scores[0],
        "score_best": scores[0],
        "ari_with_best": ari[:, 0],
        "inside_best": nested[:, 0],
        "around_best": nested[0],
    }
    others = ~np.eye(len(scores), dtype=bool)
    for name, rivals in {
        "finer": counts > counts[:, None],
        "coarser": counts < counts[:, None],
        "same_count": (counts == counts[:, None]) & others,
        "refinement": (nested.T > 0.9) & (entropy > entropy[:, None] + 0.03),
        "coarsening": (nested > 0.9) & (entropy < entropy[:, None] - 0.03),
        "different": ari < 0.7,
    }.items():
        columns[f"lead_over_{name}"] = scores - np.where(rivals, scores, -1).max(axis=1)

    # Near copies share one vote, or the most often found answer would elect itself.
    copies = np.sum(ari > 0.95, axis=1).clip(1)
    for name, temperature in ("sharp", 0.02), ("broad", 0.1):
        belief = softmax(scores / temperature - np.log(copies))
        for measure, matrix in ("ari", ari), ("nmi", nmi):
            expected = matrix @ belief
            columns[f"{name}_{measure}"] = expected
            columns[f"{name}_{measure}_behind"] = expected - expected.max()
        columns[f"{name}_inside"], columns[f"{name}_around"] = nested @ belief, belief @ nested
    for name in _RELATIVE:
        columns[f"{name}_against_mean"] = table[name] - belief @ table[name]
        columns[f"{name}_behind"] = table[name] - table[name].max()
    extra = Table.of({**columns, "copies": copies})
    return Table(table.names + extra.names, np.c_[table.values, extra.values])


def agreements(labelings: Sequence[Ints]) -> tuple[Floats, Floats, Floats]:
    """Compare each two labelings: ARI, NMI, and how far the first lies inside the second."""
    parts = Partitions([np.unique(labels, return_inverse=True)[1] for labels in labelings])
    cells = (parts.members @ parts.members.T).tocoo()
    tables = parts.owners[cells.row] * len(parts) + parts.owners[cells.col]
    n, counts = parts.n_rows, cells.data.astype(float)

    def per_table(values: Floats) -> Floats:
        return np.bincount(tables, values, len(parts) ** 2).reshape(len(parts), -1)

    together = per_table(counts * (counts - 1)) / max(n * (n - 1), 1)
    own = np.diag(together)
    chance = np.outer(own, own)
    ari = (together - chance + 1e-12) / (np.add.outer(own, own) / 2 - chance + 1e-12)
    joint = per_table(-counts / n * np.log(counts / n))
    entropy = np.diag(joint) + 1e-12
    information = np.add.outer(entropy, entropy) - joint
    return ari, 2 * information / np.add.outer(entropy, entropy), information / entropy
