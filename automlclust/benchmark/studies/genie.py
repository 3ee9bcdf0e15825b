"""Table 3 of Gagolewski (2021), "genieclust: Fast and robust hierarchical clustering"."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from sklearn.cluster import AgglomerativeClustering, Birch, KMeans, SpectralClustering
from sklearn.mixture import GaussianMixture
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer

from automlclust import AutoClusterer, _genieclust
from automlclust._typing import Floats
from automlclust.benchmark._figures import box_plot
from automlclust.benchmark._statistics import score_table
from automlclust.benchmark._study import OURS, Section, Settings
from automlclust.benchmark._summary import failures, per_dataset, ranking
from automlclust.benchmark.data import Dataset
from automlclust.benchmark.harness import GivenK
from automlclust.training.generator import FAMILIES, generate

# The suite has 73 sets up to this size, as many as the paper used.
_MOST_ROWS = 10_000
_QUICK_DATASETS, _QUICK_ROWS = 12, 400
# Mean and median ARI in the paper's table 3.
_PAPER = {
    "Genie 0.3": (0.77, 0.92),
    "Genie 0.5": (0.76, 0.88),
    "ITM": (0.68, 0.69),
    "Gaussian mixtures": (0.65, 0.82),
    "Spectral": (0.63, 0.73),
    "BIRCH": (0.54, 0.54),
    "k-means": (0.54, 0.51),
    "Ward linkage": (0.53, 0.54),
    "Average linkage": (0.50, 0.50),
    "Complete linkage": (0.47, 0.40),
    "Single linkage": (0.44, 0.32),
}


def run(settings: Settings) -> Iterator[Section]:
    given = settings.datasets("gagolewski")
    datasets = [dataset for dataset in given if len(dataset.X) <= _MOST_ROWS]
    text = f"{len(given) - len(datasets)} sets of over {_MOST_ROWS:,} rows were left out."
    if not given:
        datasets = _stand_ins(_QUICK_ROWS if settings.quick else None)
        text = "The data sets are generated stand-ins, of the kinds that automlclust learned from."
    if settings.quick:
        datasets = sorted(datasets, key=lambda dataset: dataset.X.size)[:_QUICK_DATASETS]
    runs = settings.run(_methods(), datasets)
    scores = score_table(runs)
    paper = pd.DataFrame(_PAPER, index=["paper's mean", "paper's median"]).T
    table = pd.concat([scores.describe().T.drop(columns="count"), paper], axis=1)
    yield Section(
        "ari",
        f"ARI on {len(datasets)} data sets",
        f"The study's methods but one are given k, and so is a command with {{k}}. {text} The last "
        "two columns are from table 3 of Gagolewski (2021), on 73 sets of his suite. ITM was not "
        "run.",
        table.sort_values("mean", ascending=False).round(3).rename_axis("method") + 0,
        box_plot(scores, "ARI"),
    )
    yield from ranking(runs, "ari")
    yield per_dataset(runs, "ari")
    yield from failures(runs)


def _methods() -> dict[str, Any]:
    linkages = ("ward", "average", "complete", "single")
    return {
        f"{OURS}, k given": GivenK(AutoClusterer()),
        f"{OURS}, k not given": AutoClusterer(),
        **{f"Genie {gini}": GivenK(_genieclust.genie(gini)) for gini in (0.3, 0.5)},
        "Gaussian mixtures": GivenK(GaussianMixture(n_init=100), "n_components"),
        "Spectral": _at_unit_scale(SpectralClustering(affinity="rbf")),
        "BIRCH": _at_unit_scale(Birch(threshold=0.01)),
        "k-means": GivenK(KMeans(n_init=10)),
        **{f"{n.title()} linkage": GivenK(AgglomerativeClustering(linkage=n)) for n in linkages},
    }


def _at_unit_scale(clusterer: Any) -> GivenK:
    """For a method with a fixed length among its settings. All columns shrink alike."""
    steps = [("scale", FunctionTransformer(_unit_scale)), ("cluster", clusterer)]
    return GivenK(Pipeline(steps), "cluster__n_clusters")


def _unit_scale(X: Floats) -> Floats:
    centred = X - X.mean(axis=0)
    return centred / np.std(centred)


def _stand_ins(n_rows: int | None) -> list[Dataset]:
    names = [name for name, family in FAMILIES.items() if family.kind == "scene"]
    drawn = [generate(0, name, n_rows) for name in names]
    return [Dataset(data.family, data.X, data.y) for data in drawn]
