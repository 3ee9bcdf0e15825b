"""Score the candidates of pools, and measure how well the scores choose.

A sheet stacks the tables of the tested pools, indexed by fold and data set.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from importlib.resources import files
from pathlib import Path
from typing import NamedTuple

import joblib
import numpy as np
import pandas as pd

from automlclust._typing import Floats, Ints
from automlclust.benchmark._statistics import wilcoxon_table
from automlclust.benchmark._study import OURS
from automlclust.benchmark.data import Dataset, Graph
from automlclust.benchmark.studies.metaivm._pools import Pool, network_of
from automlclust.graphs import Describer, GraphJudge
from automlclust.metaivm import MetaIVM, shipped_model
from automlclust.training import collect_calls, selection_metrics
from automlclust.training.paper import PAPER_FEATURE_GROUPS, fit_paper_model, split_datasets

SHIPPED = f"{OURS}, shipped model"
INDICES = {
    "Silhouette": "ivm_silhouette",
    "Calinski-Harabasz": "ivm_calinski_harabasz",
    "Davies-Bouldin": "ivm_davies_bouldin_neg",
}


class Fold(NamedTuple):
    """Positions of pools."""

    train: Sequence[int]
    test: Sequence[int]
    seed: int = 0


def paper_folds(n_pools: int, seeds: int) -> list[Fold]:
    """Test on a fifth. `fit_paper_model` takes its validation part out of the rest."""
    splits = (split_datasets(n_pools, seed) for seed in range(seeds))
    return [Fold([*a, *b], list(test), seed) for seed, (a, b, test) in enumerate(splits)]


def features_of(*groups: str) -> list[str]:
    return [name for group in groups for name in PAPER_FEATURE_GROUPS[group]]


class Learner(NamedTuple):
    """One of the paper's models, and the features that it reads."""

    features: Sequence[str]
    model: str = "xgboost"


@dataclass(frozen=True, eq=False)
class Trainer:
    """Fits the paper's models, and keeps their predictions in `folder`."""

    folder: Path
    n_jobs: int
    tune: bool

    def predictions(
        self, pools: Sequence[Pool], folds: Sequence[Fold], learners: Mapping[str, Learner]
    ) -> pd.DataFrame:
        """Return the test pools' tables, fold after fold, with a column for each learner."""
        ami, sheet = [pool.table["ami"].to_numpy() for pool in pools], stacked(pools, folds)
        for name, learner in learners.items():
            features = [pool.table[list(learner.features)].to_numpy(float) for pool in pools]
            calls = [
                partial(
                    _fit_predict,
                    learner.model,
                    [features[i] for i in fold.train],
                    [ami[i] for i in fold.train],
                    np.concatenate([features[i] for i in fold.test]),
                    fold.seed,
                    self.tune,
                )
                for fold in folds
            ]
            sheet[name] = np.concatenate(collect_calls(self.folder, calls, self.n_jobs))
        return sheet


def _fit_predict(
    model: str, features: list[Floats], ami: list[Floats], test: Floats, seed: int, tune: bool
) -> Floats:
    return fit_paper_model(model, features, ami, seed, tune=tune).predict(test)


def stacked(pools: Sequence[Pool], folds: Sequence[Fold]) -> pd.DataFrame:
    """Return the test pools' tables, with the two scorers that look at no partition."""
    tables = {}
    for number, fold in enumerate(folds):
        usual = np.mean([pools[i].table["ami"] for i in fold.train], axis=0)
        for i in fold.test:
            chance = np.random.default_rng([fold.seed, i]).random(len(usual))
            tables[number, pools[i].data.name] = pools[i].table.assign(usual=usual, chance=chance)
    return pd.concat(tables, names=["fold", "dataset", "candidate"])


def measured(sheet: pd.DataFrame, scorers: Mapping[str, str]) -> pd.DataFrame:
    """Return the paper's metrics by method, fold and data set. `scorers` name their columns."""
    rows = {
        (method, *key): selection_metrics(pool[column], pool["ami"])
        for key, pool in sheet.groupby(["fold", "dataset"], sort=False)
        for method, column in scorers.items()
    }
    return pd.DataFrame.from_dict(rows, orient="index").rename_axis(["method", "fold", "dataset"])


def with_shipped_scores(pools: Sequence[Pool], folder: Path, n_jobs: int) -> list[Pool]:
    """Add the column "shipped". Where the model fails, it is made to choose the worst."""
    kind = "graphs" if isinstance(pools[0].data, Graph) else "points"
    model = joblib.hash((files("automlclust.metaivm") / "models" / f"{kind}.zip").read_bytes())
    calls = [partial(_shipped_scores, pool.data, pool.labelings) for pool in pools]
    outcomes = collect_calls(folder / model, calls, n_jobs)
    tables = (
        pool.table.assign(shipped=-pool.table["ami"] if error else scores, shipped_error=error)
        for pool, (scores, error) in zip(pools, outcomes, strict=True)
    )
    return [Pool(p.data, table, p.labelings) for p, table in zip(pools, tables, strict=True)]


def rescored(sheet: pd.DataFrame, pools: Sequence[Pool], trainer: Trainer) -> pd.DataFrame:
    """Show the shipped model only the candidates left in `sheet`: it compares them all."""
    by_name, parts = {pool.data.name: pool for pool in pools}, {}
    for (fold, name), table in sheet.groupby(["fold", "dataset"], sort=False):
        table, pool = table.droplevel(["fold", "dataset"]), by_name[name]
        parts[fold, name] = Pool(pool.data, table, pool.labelings[table.index])
    scored = with_shipped_scores(list(parts.values()), trainer.folder / "shipped", trainer.n_jobs)
    return pd.concat([pool.table for pool in scored], keys=parts, names=sheet.index.names)


def _shipped_scores(data: Dataset | Graph, labelings: Ints) -> tuple[Floats | None, str]:
    # The search's pool holds equal partitions once, and the second stage counts on that.
    distinct, positions = np.unique(labelings, axis=0, return_inverse=True)
    try:
        if isinstance(data, Dataset):
            return MetaIVM().score(data.X, distinct)[positions], ""
        scores, is_split = np.full(len(distinct), np.nan), distinct.any(axis=1)
        judge = GraphJudge(shipped_model("graphs"), Describer(network_of(data)))
        judge.add(list(distinct[is_split]))
        scores[is_split] = judge.verdict().scores
        return scores[positions], ""
    except Exception as failure:
        return None, f"{type(failure).__name__}: {failure}"


def beside_paper(metrics: pd.DataFrame, paper: Mapping[str, float]) -> pd.DataFrame:
    """Average `measured` by method, and put the paper's regret next to ours."""
    table = metrics.groupby("method", sort=False).mean()
    table.insert(1, "published regret", pd.Series(paper, dtype=float))
    return table.round(3) + 0


def regrets(metrics: pd.DataFrame) -> pd.DataFrame:
    """Return one row per data set, so that one tested in several folds counts once."""
    return metrics.pivot_table("regret", "dataset", "method", sort=False)


def paired_tests(metrics: pd.DataFrame, methods: Sequence[str]) -> pd.DataFrame:
    tables = {m: wilcoxon_table(regrets(metrics), m, higher_is_better=False) for m in methods}
    return pd.concat(tables, names=["method"])
