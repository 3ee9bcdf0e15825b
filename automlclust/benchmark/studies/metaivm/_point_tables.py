"""The paper's tables 1, 19, 4, 13 and 23. The numbers here are its regrets."""

from collections.abc import Iterator, Sequence

import numpy as np
import pandas as pd

from automlclust.benchmark._figures import box_plot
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
    rescored,
)

_XGBOOST, _CH = "Re-implemented XGBoost", "Calinski-Harabasz"
_DEFAULT = features_of("sizes", "spread", "graph")
_LEARNERS = {
    "Re-implemented Ridge": Learner(_DEFAULT, "ridge"),
    "Re-implemented MLP": Learner(_DEFAULT, "mlp"),
    _XGBOOST: Learner(_DEFAULT),
}
_SCORERS = {
    "Random": "chance",
    "Best configuration in training": "usual",
    **INDICES,
    "Adjusted Calinski-Harabasz": "adjusted_calinski_harabasz",
    **{name: name for name in _LEARNERS},
    SHIPPED: "shipped",
}
_TABLE_1 = dict(
    zip(
        _SCORERS,
        (0.177, 0.241, 0.342, 0.217, 0.345, 0.258, 0.088, 0.072, 0.071, np.nan),
        strict=True,
    )
)
_RIVALS = {name: _SCORERS[name] for name in (_XGBOOST, _CH, SHIPPED)}
_PAPER_COLUMNS = ["published, XGBoost", f"published, {_CH}"]

# Appendix K.
_TOP_8 = [
    *("ivm_calinski_harabasz", "ds_mean_of_kurtosis", "graph_conductance_min", "entropy"),
    *("ds_mean_of_skewness", "ds_n_samples", "ds_pairwise_dist_std", "cluster_size_mean"),
]
_TOP_15 = [
    *_TOP_8,
    *("graph_conductance_mean", "ds_pairwise_dist_mean", "between_cluster_var", "ds_d_over_n"),
    *("ds_pairwise_dist_median", "ivm_silhouette", "noise_fraction"),
]
_TABLE_4 = {
    "Data set descriptors only": (features_of("dataset"), 0.303),
    "Indices only": (features_of("indices"), 0.192),
    "Graph only": (features_of("graph"), 0.100),
    "Partition only": (features_of("sizes", "spread"), 0.074),
    "Default: partition and graph": (_DEFAULT, _TABLE_1[_XGBOOST]),
    "Partition and data set": (features_of("sizes", "spread", "dataset"), 0.078),
    "No indices, no algorithm": (_DEFAULT + features_of("dataset"), 0.075),
    "No indices": (_DEFAULT + features_of("dataset", "algorithm"), 0.067),
    "No algorithm": (_DEFAULT + features_of("dataset", "indices"), 0.078),
    "All features": (_DEFAULT + features_of("dataset", "indices", "algorithm"), 0.065),
    "The paper's top 15": (_TOP_15, 0.083),
    "The paper's top 8": (_TOP_8, 0.098),
}
# Which candidates stay, and the regrets of XGBoost and Calinski-Harabasz.
_TABLE_23 = {
    "Full pool": ("", 0.057, 0.199),
    "Without k-means": ("algorithm != 'kmeans'", 0.053, 0.205),
    "Without Gaussian mixtures": ("algorithm != 'gmm'", 0.048, 0.183),
    "Without DBSCAN": ("algorithm != 'dbscan'", 0.055, 0.134),
    "Without HDBSCAN": ("algorithm != 'hdbscan'", 0.059, 0.191),
    "Without agglomerative": ("algorithm != 'agglomerative'", 0.054, 0.195),
    "k-means only": ("algorithm == 'kmeans'", 0.036, 0.085),
    "DBSCAN and HDBSCAN only": ("algorithm in ('dbscan', 'hdbscan')", 0.023, 0.119),
    "A random half": ("chance < 0.5", 0.055, 0.174),
    "At least 5 clusters": ("n_clusters >= 5", 0.054, 0.139),
    "At most 3 clusters": ("n_clusters <= 3", 0.042, 0.127),
}


def point_sections(
    pools: Sequence[Pool], n_synthetic: int, seeds: int, trainer: Trainer
) -> Iterator[Section]:
    """The first `n_synthetic` pools are synthetic, and the others real."""
    folds = paper_folds(len(pools), seeds)
    sheet = trainer.predictions(pools, folds, _LEARNERS)
    metrics = measured(sheet, _SCORERS)
    table = beside_paper(metrics, _TABLE_1)
    is_real = metrics.index.isin([pool.data.name for pool in pools[n_synthetic:]], "dataset")
    for kind, chosen in ("synthetic", ~is_real), ("real", is_real):
        table[f"regret, {kind}"] = metrics["regret"][chosen].groupby("method").mean().round(3)
    yield Section(
        "regret",
        "Regret by method (table 1)",
        f"{n_synthetic} synthetic and {len(pools) - n_synthetic} real data sets, each with "
        f"{len(pools[0].table)} candidates; means over the test fifth of {seeds} splits. Regret is "
        "the pool's best AMI less that of the chosen candidate. The paper's models are our "
        "re-implementation, trained here. The shipped model is automlclust's own, not retrained.",
        table,
        box_plot(regrets(metrics), "Regret in AMI", higher_is_better=False),
    )
    yield Section(
        "wilcoxon",
        "Paired tests (table 19)",
        "Wins, ties and losses of the method, by each tested data set's mean regret. p is from "
        "Wilcoxon's two-sided test, uncorrected.",
        paired_tests(metrics, [_XGBOOST, SHIPPED]),
    )
    yield _ablation(pools, folds, trainer)
    yield _transfer(pools, n_synthetic, trainer)
    yield _robustness(sheet, pools, trainer)


def _ablation(pools: Sequence[Pool], folds: Sequence[Fold], trainer: Trainer) -> Section:
    learners = {name: Learner(features) for name, (features, _) in _TABLE_4.items()}
    sheet = trainer.predictions(pools, folds, learners)
    metrics = measured(sheet, {name: name for name in learners})[["regret", "spearman"]]
    table = beside_paper(metrics, {name: regret for name, (_, regret) in _TABLE_4.items()})
    table.insert(0, "features", [len(learner.features) for learner in learners.values()])
    text = "The paper's XGBoost on parts of its 56 features, with the same splits."
    return Section("ablation", "Feature ablation (table 4)", text, table.rename_axis("feature set"))


def _transfer(pools: Sequence[Pool], n_synthetic: int, trainer: Trainer) -> Section:
    synthetic, real = range(n_synthetic), range(n_synthetic, len(pools))
    directions = {"Synthetic to real": (Fold(synthetic, real), 0.100, 0.235)}
    if len(real) > 1:
        directions["Real to synthetic"] = Fold(real, synthetic), 0.238, 0.193
    rows = {
        name: _compared(trainer.predictions(pools, [fold], {_XGBOOST: Learner(_DEFAULT)}), paper)
        for name, (fold, *paper) in directions.items()
    }
    text = (
        "Regret after training on all sets of one kind, on all sets of the other. The shipped "
        "model is the same in both rows. Training takes at least two sets."
    )
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("direction")
    return Section("transfer", "Transfer (table 13)", text, table)


def _robustness(sheet: pd.DataFrame, pools: Sequence[Pool], trainer: Trainer) -> Section:
    rows = {
        name: _compared(rescored(sheet.query(kept), pools, trainer) if kept else sheet, paper)
        for name, (kept, *paper) in _TABLE_23.items()
    }
    text = "Regret within a part of each test pool, after training on whole pools."
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("pool")
    return Section("pools", "Pool robustness (table 23)", text, table)


def _compared(sheet: pd.DataFrame, paper: Sequence[float]) -> dict[str, float]:
    regret = measured(sheet, _RIVALS)["regret"].groupby("method", sort=False).mean().round(3)
    return regret.to_dict() | dict(zip(_PAPER_COLUMNS, paper, strict=True))
