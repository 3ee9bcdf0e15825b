"""Pick the winner and its distinct runners-up from a finished search."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from automlclust._typing import Ints, Mask
from automlclust.metaivm import agreements
from automlclust.search import Demands, Search

# The "algorithm" of the answer that the data has no clusters.
ONE_CLUSTER = "one_cluster"
_NO_CLUSTERS_THRESHOLD = 0.5
_LISTED = 10
_COMPARED = 24
_SAME_ARI = 0.9


@dataclass(frozen=True, eq=False)
class Alternative:
    """A partition of the sample. `noise` marks the rows that its algorithm had left out."""

    labels: Ints
    config: Mapping[str, Any]
    score: float
    noise: Mask | None = None

    @property
    def n_clusters(self) -> int:
        return int(self.labels.max()) + 1


def alternatives(
    search: Search, demands: Demands, n_rows: int, view: str, is_named: bool = False
) -> list[Alternative]:
    """Return the answers worth showing, best first.

    `view` is the one-cluster answer's. `is_named` says that the user chose the algorithms.
    """
    ranked = [Alternative(c.labels, c.config, score, c.noise) for c, score in search.pool.ranked()]
    trials = search.trials
    verdict = search.pool.verdict()
    any_failed = any(trial.status == "failed" for trial in trials)
    # If the default algorithms all run and find no split, one cluster is a fair answer.
    needs_split = demands.min_clusters > 1 or (is_named and bool(trials))
    # A lone partition needs no score, as when every row is its own cluster.
    unscored = bool(ranked) and np.isnan(ranked[0].score) and (len(ranked) > 1 or verdict.error)
    if unscored or (not ranked and (any_failed or needs_split)):
        reasons = Counter(f"{t.config['algorithm']}: {t.reason}" for t in trials).most_common(5)
        summary = "".join(f"\n- {reason} ({count} trials)" for reason, count in reasons)
        summary += f"\nThe cvi raised {verdict.error}" if verdict.error else ""
        raise ValueError(f"None of the {len(trials)} trials gave a usable clustering:{summary}")

    listed = _distinct(ranked) if ranked else []
    chance = verdict.no_clusters if ranked else 1.0
    if demands.min_clusters == 1 and chance > _NO_CLUSTERS_THRESHOLD:
        config = {"view": view, "algorithm": ONE_CLUSTER}
        return [
            Alternative(np.zeros(n_rows, dtype=np.int16), config, chance),
            *listed[: _LISTED - 1],
        ]
    return listed


def _distinct(ranked: list[Alternative]) -> list[Alternative]:
    """Drop near copies, and keep room for the best coarser and the best finer answer."""
    counts = np.array([answer.n_clusters for answer in ranked])
    best_of_count = np.sort(np.unique(counts, return_index=True)[1])
    coarser = best_of_count[counts[best_of_count] < counts[0]][:1]
    finer = best_of_count[counts[best_of_count] > counts[0]][:1]
    compared = np.union1d(np.arange(len(ranked))[: _COMPARED // 2], best_of_count[: _COMPARED // 2])
    ari = agreements([ranked[i].labels[:500] for i in compared])[0]
    is_copy = (ari > _SAME_ARI) & (counts[compared] == counts[compared, None])
    kept = compared[~np.tril(is_copy, -1).any(axis=1)].tolist()
    wanted = list(dict.fromkeys([0, *coarser.tolist(), *finer.tolist(), *kept]))
    return [ranked[i] for i in sorted(wanted[:_LISTED])]
