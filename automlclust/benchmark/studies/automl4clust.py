"""The experiments of AutoML4Clust (Tschechlov, Fritz and Schwarz, 2021)."""

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_mutual_info_score

from automlclust import AutoClusterer
from automlclust._typing import Floats, Ints
from automlclust.benchmark._figures import box_plot, curve_plot
from automlclust.benchmark._statistics import score_table
from automlclust.benchmark._study import OURS, Section, Settings
from automlclust.benchmark._summary import failures, per_dataset
from automlclust.benchmark.data import NOISE, Dataset, automl4clust_design
from automlclust.benchmark.frameworks import AutoML4Clust, IndexBlend

_BUDGET = 60
_OPTIMIZERS = {"Random": "random", "Bayes": "bayes", "Hyperband": "hyperband", "BOHB": "bohb"}
_INDICES = {"CH": "calinski_harabasz", "DB": "davies_bouldin", "silhouette": "silhouette"}
# The paper drops silhouette after its first experiment.
_CHEAP_INDICES = ("CH", "DB")
_NOTE = "A name such as Hyperband-CH is our re-implementation with that optimizer and index."
# Median AMI in the paper's table 2, on its five real data sets.
_PAPER_REAL = {
    **{"Random-CH": 0.454, "Bayes-CH": 0.225, "Hyperband-CH": 0.385, "BOHB-CH": 0.220},
    **{"Random-DB": 0.285, "Bayes-DB": 0.336, "Hyperband-DB": 0.339, "BOHB-DB": 0.337},
}


class _RememberingIndex(IndexBlend):
    """Keeps each partition under its score, to tell later which one led after each trial."""

    def __init__(self, name: str) -> None:
        super().__init__({name: 1.0})
        self.__name__, self.partitions = name, dict[float, Ints]()

    def __call__(self, X: Floats, labels: Ints) -> float:
        self.partitions.setdefault(score := super().__call__(X, labels), labels)
        return score

    def __repr__(self) -> str:
        return self.__name__


def run(settings: Settings) -> Iterator[Section]:
    real = settings.datasets()
    datasets = (
        automl4clust_design((300,), (20,), (10,)) if settings.quick else automl4clust_design()
    )
    methods = {OURS: AutoClusterer(), **_instantiations(list(_INDICES))}
    runs = settings.run(methods, datasets, inspect=_progress)
    yield _accuracy(runs, datasets)
    yield _curves(runs)
    yield per_dataset(runs, "ami")

    # Exhaustive search takes 0.4 trials per row, so it gets the smallest set of each noise level.
    grid = {
        f"Exhaustive-{i}": AutoML4Clust(10**6, "grid", _INDICES[i], log_k=True)
        for i in _CHEAP_INDICES
    }
    cheap = {OURS: AutoClusterer(), **_instantiations(_CHEAP_INDICES)}
    exhaustive = settings.run(cheap | grid, datasets[:3], inspect=_progress)
    yield _speed_up(exhaustive)

    everything = [runs, exhaustive]
    if real:
        real = [min(real, key=lambda dataset: dataset.X.size)] if settings.quick else real
        everything.append(settings.run(cheap, real, inspect=_progress))
        yield _real(everything[-1])
    yield from failures(pd.concat(everything).drop_duplicates(["method", "dataset", "seed"]))


def _instantiations(indices: Sequence[str]) -> dict[str, Any]:
    # With k drawn uniformly most trials would fit hundreds of clusters, and the study take hours.
    return {
        f"{name}-{index}": AutoML4Clust(
            _BUDGET, optimizer, _RememberingIndex(_INDICES[index]), log_k=True
        )
        for index, (name, optimizer) in product(indices, _OPTIMIZERS.items())
    }


def _progress(fitted: Any, truth: Ints) -> dict[str, Any]:
    """Return the leader's AMI, on the sampled rows, after each trial."""
    if not isinstance(getattr(fitted, "cvi", None), _RememberingIndex):
        return {}
    truth = truth[fitted.search_.clustering_.findings.sample.positions]
    leading, kept = fitted.search_.trials_["score"].cummax().ffill(), truth != NOISE
    agreement = {
        score: adjusted_mutual_info_score(truth[kept], fitted.cvi.partitions[score][kept])
        for score in leading.dropna().unique()
    }
    return {"progress": leading.map(agreement).fillna(0).round(4).tolist()}


def _accuracy(runs: pd.DataFrame, datasets: list[Dataset]) -> Section:
    scores = score_table(runs, "ami")
    noise = {
        d.name: round(100 * np.sum(d.references == NOISE) / np.sum(d.references != NOISE))
        for d in datasets
    }
    by_noise = scores.groupby(noise).median().T.rename(columns="median AMI, {}% noise".format)
    table = pd.DataFrame({"median AMI": scores.median(), "mean AMI": scores.mean()}).join(by_noise)
    table["median CPU seconds"] = score_table(runs, "cpu_seconds").median()
    title = f"Accuracy and noise on {len(datasets)} synthetic sets"
    return Section("accuracy", title, _NOTE, table.rename_axis("method"), box_plot(scores, "AMI"))


def _curves(runs: pd.DataFrame) -> Section:
    runs = runs[runs["method"].isin(_instantiations(list(_INDICES)))]
    # A failed run has no progress, and counts as 0 throughout.
    steps = [p if isinstance(p, list) else [0.0] for p in runs.get("progress", runs["ami"])]
    curves = pd.DataFrame(steps, index=runs["method"]).reindex(columns=range(_BUDGET)).ffill(axis=1)
    curves = curves.groupby("method", sort=False).mean().T.set_axis(np.arange(_BUDGET) + 1)
    panels = {
        index: pd.DataFrame({name: curves[f"{name}-{index}"] for name in _OPTIMIZERS})
        for index in _INDICES
    }
    return Section(
        "trials",
        "Accuracy against trials",
        f"The mean AMI of the best-scored partition so far, on the sampled rows. {_NOTE}",
        curves.loc[[5, 10, 20, 30, 40, 50, 60]].add_prefix("after ", axis=0).T,
        curve_plot(panels, "Trials", "Mean AMI"),
    )


def _speed_up(runs: pd.DataFrame) -> Section:
    seconds = score_table(runs, "cpu_seconds")
    table = pd.DataFrame(
        {"mean AMI": score_table(runs, "ami").mean(), "mean CPU seconds": seconds.mean()}
    )
    for index in _CHEAP_INDICES:
        table[f"speed-up over Exhaustive-{index}"] = (
            seconds[f"Exhaustive-{index}"].mean() / seconds.mean()
        )
    text = f"Every algorithm at every k from 2 to n/10, on {', '.join(seconds.index)}. {_NOTE}"
    return Section("exhaustive", "Against exhaustive search", text, table.rename_axis("method"))


def _real(runs: pd.DataFrame) -> Section:
    scores = score_table(runs, "ami")
    table = scores.T.assign(
        **{
            "median AMI": scores.median(),
            "paper's median AMI": pd.Series(_PAPER_REAL),
            "median CPU seconds": score_table(runs, "cpu_seconds").median(),
        }
    )
    text = f"AMI. The paper's figures are from its table 2, on its five real sets. {_NOTE}"
    return Section("real", "Real data", text, table.rename_axis("method"))
