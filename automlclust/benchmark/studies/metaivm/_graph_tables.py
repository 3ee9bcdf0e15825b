"""The paper's tables 6 and 16. The numbers here are its regrets."""

from collections.abc import Iterator, Mapping, Sequence

import pandas as pd

from automlclust.benchmark._study import Section
from automlclust.benchmark.studies.metaivm._pools import Pool
from automlclust.benchmark.studies.metaivm._scores import (
    INDICES,
    SHIPPED,
    Fold,
    Learner,
    Trainer,
    beside_paper,
    features_of,
    measured,
    paired_tests,
    paper_folds,
    regrets,
)

_XGBOOST = "Re-implemented XGBoost, graph features"
_WITH_SIZES = "Re-implemented XGBoost, graph and size features"
_WITH_ATTRIBUTES = "Re-implemented XGBoost, with attributes too"
_TRANSFERRED = "Re-implemented XGBoost, trained on block models"
_LEARNERS = {
    _XGBOOST: Learner(features_of("graph")),
    _WITH_SIZES: Learner(features_of("graph", "sizes")),
}
# The less of these the better.
_CUTS = {
    "Coverage": "graph_cut_fraction",
    "Normalized cut": "graph_normalized_cut_proxy",
    "Conductance": "graph_conductance_mean",
}
_TABLE_6 = {
    "Random": 0.259,
    "Coverage": 0.677,
    "Normalized cut": 0.677,
    "Conductance": 0.655,
    "Modularity": 0.045,
    _XGBOOST: 0.018,
}
_TABLE_16 = {
    "Silhouette": 0.395,
    "Calinski-Harabasz": 0.350,
    "Davies-Bouldin": 0.039,
    "Modularity": 0.028,
    _XGBOOST: 0.004,
    _WITH_ATTRIBUTES: 0.029,
    _TRANSFERRED: 0.054,
}


def graph_sections(
    pools: Sequence[Pool], n_synthetic: int, seeds: int, trainer: Trainer
) -> Iterator[Section]:
    """The first `n_synthetic` pools are of block models, and the others of real graphs."""
    sheet = trainer.predictions(pools, paper_folds(n_synthetic, seeds), _LEARNERS)
    sheet[list(_CUTS)] = -sheet[list(_CUTS.values())]
    metrics = _measured(sheet, [*_CUTS, *_LEARNERS], {"Random": "chance"})
    yield Section(
        "block-models",
        "Generated graphs (table 6)",
        f"{n_synthetic} block models, each with {len(pools[0].table)} candidates; means over the "
        f"test fifth of {seeds} splits. Wins, ties, losses and p are the shipped graph model's, "
        "against each method. It was trained on block models among others.",
        _table(metrics, _TABLE_6),
    )
    if len(pools) > n_synthetic:
        yield from _real_graphs(pools, n_synthetic, trainer)


def _real_graphs(pools: Sequence[Pool], n_synthetic: int, trainer: Trainer) -> Iterator[Section]:
    real = range(n_synthetic, len(pools))
    folds = [Fold(range(n_synthetic), real)]
    sheet = trainer.predictions(pools, folds, {_TRANSFERRED: _LEARNERS[_XGBOOST]})
    learners = {}
    if len(real) > 2:
        learners = _LEARNERS | {_WITH_ATTRIBUTES: Learner(features_of("graph", "sizes", "spread"))}
        folds = [Fold([i for i in real if i != left_out], [left_out]) for left_out in real]
        names = list(learners)
        sheet[names] = trainer.predictions(pools, folds, learners)[names].to_numpy()
    metrics = _measured(sheet, [*learners, _TRANSFERRED], {})
    yield Section(
        "real-graphs",
        "Real graphs (table 16)",
        f"{len(real)} graphs. Given at least three, the paper's model is trained on all but the "
        "tested one. The shipped model sees the edges only, and the tests are its own.",
        _table(metrics, _TABLE_16),
    )
    table = regrets(metrics)
    table.insert(0, "best AMI", sheet["ami"].groupby("dataset").max())
    yield Section("real-graphs-each", "Real graphs, one by one", "Regret.", table.round(3) + 0)
    attributed = sheet[sheet["between_cluster_var"].notna()]
    if len(attributed):
        metrics = _measured(attributed, [*learners, _TRANSFERRED], INDICES)
        text = f"The {len(regrets(metrics))} with attributes, which are all that the indices see."
        yield Section(
            "attributed-graphs", "Graphs with attributes", text, _table(metrics, _TABLE_16)
        )


def _measured(sheet: pd.DataFrame, named: Sequence[str], more: Mapping[str, str]) -> pd.DataFrame:
    scorers = {**more, "Modularity": "modularity", **{n: n for n in named}, SHIPPED: "shipped"}
    return measured(sheet, scorers)[["regret", "spearman"]]


def _table(metrics: pd.DataFrame, paper: Mapping[str, float]) -> pd.DataFrame:
    tests = paired_tests(metrics, [SHIPPED]).loc[SHIPPED].convert_dtypes()
    return beside_paper(metrics, paper).join(tests)
