"""Record the real search on generated graphs, fit the graph MetaIVM, and measure its regret."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from automlclust._typing import Floats, Ints
from automlclust.graphs import (
    Describer,
    GraphAuto,
    GraphJudge,
    Network,
    as_adjacency,
    attribute_coordinates,
    compared_nodes,
    graph_search,
    pool_table,
    pool_verdict,
)
from automlclust.metaivm import Model, Table, Verdict
from automlclust.search import Demands, Effort
from automlclust.training._boosting import fit_trees
from automlclust.training._quality import agreement, quality
from automlclust.training.graphs._generator import generate

_COUNT_GIVEN_SHARE = 0.08


@dataclass(frozen=True, eq=False)
class GraphRecord:
    """One graph's pool. `labelings` hold only the nodes that the second stage compares."""

    family: str
    has_attributes: bool
    has_clusters: bool
    is_count_given: bool
    table: Table
    labelings: list[Ints]
    agreement: Floats


class _Untaught(GraphJudge):
    """Steers the search by the block model's evidence while there is no model yet."""

    def first_stage(self, table: Table) -> Floats:
        return table["evidence"]

    def verdict(self) -> Verdict:
        return Verdict(self.scores)


def graph_record(model: Model | None, seed: int) -> GraphRecord | None:
    data = generate(seed)
    n, k = len(data.y), len(np.unique(data.y))
    is_given = k > 1 and np.random.default_rng([seed, 1]).random() < _COUNT_GIVEN_SHARE
    attributes = None if data.attributes is None else attribute_coordinates(data.attributes, n)
    network = Network(as_adjacency(data.adjacency, "weight"), attributes)
    judge = (GraphJudge if model else _Untaught)(model or Model({}, {}), Describer(network))
    demands = Demands.parse(k if is_given else None, None)
    search = graph_search(network, demands, judge, Effort(60, seed))
    search.run(GraphAuto(search.pool, may_refine=True))
    if judge.table is None:
        return None
    labelings, agreements = compared_nodes(judge.labelings), agreement(data.y, judge.labelings)
    return GraphRecord(
        data.family, attributes is not None, k > 1, is_given, judge.table, labelings, agreements
    )


def fit_model(records: Sequence[GraphRecord], rounds: int = 350) -> Model:
    tables = [pool_table(record.table, record.labelings) for record in records]
    has_clusters = np.array([record.has_clusters for record in records])
    reached = [quality(r.agreement) * r.has_clusters for r in records]
    taught = np.flatnonzero(has_clusters).tolist()
    targets = [reached[i] - reached[i].max() for i in taught]
    settings: dict[str, Any] = {"ranks": True, "max_depth": 6, "min_child_weight": 30}
    partition = fit_trees(
        [records[i].table for i in taught], targets, rounds=80, eta=0.15, **settings
    )
    pool = fit_trees([tables[i] for i in taught], targets, rounds=rounds, **settings)

    # The leaders stand in for the winner, which would be too good on graphs already seen.
    leaders = [np.argsort(-pool(table))[:4] for table in tables]
    winners = [table.take(rows) for table, rows in zip(tables, leaders, strict=True)]
    confidence = [values[rows] for values, rows in zip(reached, leaders, strict=True)]
    is_void = [np.full(len(rows), not has) for has, rows in zip(has_clusters, leaders, strict=True)]
    trees = {
        "partition": partition,
        "pool": pool,
        "confidence": fit_trees(winners, confidence, rounds=120, max_depth=4),
        "no_clusters": fit_trees(
            winners, is_void, rounds=150, max_depth=4, objective="binary:logistic"
        ),
    }
    return Model(trees, {})


def regrets(model: Model, records: Sequence[GraphRecord]) -> pd.DataFrame:
    """Return, per graph, the pool's best AMI and how far each judge's choice falls short of it.

    MetaIVM scores 0 where it wrongly says that there are no communities.
    """
    rows = []
    for record in records:
        table, ami = record.table, record.agreement[:, 1]
        verdict = pool_verdict(model, table, record.labelings)
        winner = verdict.scores.argmax()
        says_none = verdict.no_clusters > 0.5 and not record.is_count_given
        rows.append(
            {
                "family": record.family,
                "has_attributes": record.has_attributes,
                "has_clusters": record.has_clusters,
                "says_none": says_none,
                "best": ami.max(),
                "metaivm": ami.max() - (0 if says_none else ami[winner]),
                "modularity": ami.max() - ami[table["modularity_in_graph"].argmax()],
            }
        )
    return pd.DataFrame(rows)
