"""Fit MetaIVM's two stages, and the estimates that are read off the winner."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from automlclust._typing import Floats, Ints
from automlclust.metaivm import Table, Trees, second_stage_table
from automlclust.training._boosting import fit_trees
from automlclust.training._pools import PoolRecord

_FOLDS = 2


@dataclass(frozen=True, eq=False)
class Shortlist:
    """Part of a recorded pool as the second stage sees it. `round` is None for a random part."""

    record: int
    round: int | None
    table: Table
    quality: Floats


def fit_first_stage(
    records: Sequence[PoolRecord], rounds: int = 700, start: Trees | None = None
) -> Trees:
    return _fit_ranker(records, rounds, start, max_depth=7, min_child_weight=100, eta=0.07)


def _fit_ranker(
    pools: Sequence[PoolRecord | Shortlist], rounds: int, start: Trees | None, **settings: Any
) -> Trees:
    shortfalls = [pool.quality - pool.quality.max() for pool in pools]
    tables = [pool.table for pool in pools]
    return fit_trees(tables, shortfalls, rounds=rounds, ranks=True, start=start, **settings)


def shortlists(records: Sequence[PoolRecord], scores: Sequence[Floats]) -> list[Shortlist]:
    lists = []
    for index, (record, score) in enumerate(zip(records, scores, strict=True)):
        for round_, rows in _parts(record, np.random.default_rng(index)):
            listed, table = second_stage_table(
                record.table.take(rows), score[rows], list(record.labelings[rows])
            )
            lists.append(Shortlist(index, round_, table, record.quality[rows[listed]]))
    return lists


def _parts(record: PoolRecord, rng: np.random.Generator) -> Iterator[tuple[int | None, Ints]]:
    """Yield the whole pool, the pool early in the search, and a part such as a user may bring."""
    last = len(record.rounds) - 1
    for round_ in {last, int(rng.integers(min(last, 3) + 1)) if rng.random() < 0.5 else 0}:
        yield round_, np.arange(record.rounds[round_])
    if rng.random() < 0.25:
        yield None, rng.permutation(len(record.quality))[: int(np.exp(rng.uniform(0, 3.5)))]


def fit_second_stage(
    lists: Sequence[Shortlist], rounds: int = 700, start: Trees | None = None
) -> Trees:
    return _fit_ranker(
        lists, rounds, start, hedges=True, max_depth=6, min_child_weight=100, eta=0.045
    )


def fit_estimates(
    records: Sequence[PoolRecord], lists: Sequence[Shortlist], scores: Sequence[Floats]
) -> dict[str, Trees]:
    winners = [
        listed.table.take([int(score.argmax())])
        for listed, score in zip(lists, scores, strict=True)
    ]
    reached = np.array(
        [listed.quality[s.argmax()] for listed, s in zip(lists, scores, strict=True)]
    )
    has_clusters = np.array([records[listed.record].has_clusters for listed in lists])
    final = {
        listed.record: value
        for listed, value in zip(lists, reached, strict=True)
        if listed.round == len(records[listed.record].rounds) - 1
    }
    searched = [i for i, listed in enumerate(lists) if listed.round is not None]
    gains = np.array([abs(final[lists[i].record] - reached[i]) for i in searched])
    return {
        "confidence": fit_trees(
            winners, [reached * has_clusters], rounds=200, max_depth=5, min_child_weight=10
        ),
        "no_clusters": fit_trees(
            winners, [~has_clusters], rounds=250, max_depth=4, objective="binary:logistic"
        ),
        "gain": fit_trees(
            [winners[i] for i in searched],
            [gains],
            objective="reg:logistic",
            rounds=200,
            max_depth=4,
        ),
    }


def fit_stages(records: Sequence[PoolRecord]) -> Mapping[str, Trees]:
    """Each later part learns from scores that the earlier one gave to data it had not seen."""
    first = [fit_first_stage(_outside(records, fold), 300) for fold in range(_FOLDS)]
    lists = shortlists(records, [first[i % _FOLDS](r.table) for i, r in enumerate(records)])
    second = [
        fit_second_stage([listed for listed in lists if listed.record % _FOLDS != fold], 200)
        for fold in range(_FOLDS)
    ]
    scores = [second[listed.record % _FOLDS](listed.table) for listed in lists]
    return {
        "partition": fit_first_stage(records),
        "pool": fit_second_stage(lists),
        **fit_estimates(records, lists, scores),
    }


def _outside(records: Sequence[PoolRecord], fold: int) -> list[PoolRecord]:
    return [record for index, record in enumerate(records) if index % _FOLDS != fold]
