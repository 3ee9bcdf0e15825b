"""da Silva, Licari, Tavares and Barbon (2024), "Benchmarking AutoML Clustering Frameworks"."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pandas as pd

from automlclust import AutoClusterer
from automlclust.benchmark._statistics import score_table
from automlclust.benchmark._study import OURS, Section, Settings
from automlclust.benchmark._summary import ranking, summary_sections
from automlclust.benchmark.data import comparison_design
from automlclust.benchmark.frameworks import ML2DAC, Autocluster, AutoML4Clust, CSmartML, baselines

_QUICK_DATASETS, _QUICK_ROWS = 10, 600
_MANY_COLUMNS = 50
_PUBLISHED_NAMES = {"framework": "method", "sil": "silhouette", "dbs": "davies_bouldin"}
_PUBLISHED_COLUMNS = ("dataset", "framework", "ari", "sil", "dbs")


def run(settings: Settings) -> Iterator[Section]:
    published = None if settings.published is None else _read_published(settings.published)
    if datasets := settings.datasets("comparison"):
        by_size = sorted(datasets, key=lambda dataset: dataset.X.size)
        datasets = by_size[:_QUICK_DATASETS] if settings.quick else datasets
    elif settings.quick:
        datasets = comparison_design(_QUICK_DATASETS, max_rows=_QUICK_ROWS)
    else:
        datasets = comparison_design()
    if published is not None:
        published = published[published["dataset"].isin([dataset.name for dataset in datasets])]
        if published.empty:
            raise ValueError(f"{settings.published} has no result for any of these data sets.")
    frameworks = {_reimplemented(name): method for name, method in _frameworks().items()}
    runs = settings.run({OURS: AutoClusterer(), **frameworks, **baselines()}, datasets)
    yield from summary_sections(runs)
    if published is not None:
        yield from _against_published(runs[runs["dataset"].isin(published["dataset"])], published)


def _frameworks() -> dict[str, Any]:
    """Return them as the study set them up."""
    return {
        "ML2DAC": ML2DAC(),
        "Autocluster": Autocluster(),
        # The study asked for 100 trials, but the original code stops after 20.
        "AutoML4Clust": AutoML4Clust(20, "bayes", "silhouette"),
        "cSmartML": CSmartML(n_indices=1),
    }


def _reimplemented(name: str) -> str:
    return f"{name} (our re-implementation)"


def _read_published(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path)
    if missing := [name for name in _PUBLISHED_COLUMNS if name not in table]:
        raise ValueError(f"{path} lacks the column(s) {', '.join(missing)}.")
    return table.rename(columns=_PUBLISHED_NAMES).assign(status="ok", seed=0)


def _against_published(runs: pd.DataFrame, published: pd.DataFrame) -> Iterator[Section]:
    """Keep the published results in tables of their own: they come from other code and machines."""
    labelled = published.assign(method=published["method"] + " (published)")
    together = pd.concat([runs[runs["method"] == OURS], labelled])
    for measure in "ari", "silhouette", "davies_bouldin":
        yield from ranking(together, measure, "published")

    yield _fidelity(runs, published)


def _fidelity(runs: pd.DataFrame, published: pd.DataFrame) -> Section:
    aris, silhouettes = score_table(runs), score_table(runs, "silhouette")
    is_wide, rows = runs.groupby("dataset")["columns"].first() >= _MANY_COLUMNS, {}
    for name, results in published.dropna(subset="ari").groupby("method", sort=False):
        if (method := _reimplemented(name)) not in aris:
            continue
        means = results.groupby("dataset")[["ari", "silhouette"]].mean()
        theirs, ours = means["ari"], aris.loc[means.index, method]
        both = {"published": theirs, "re-implemented": ours}
        rows[name] = {
            "data sets": len(means),
            **{f"{who} ARI": ari.mean() for who, ari in both.items()},
            "mean absolute gap": (ours - theirs).abs().mean(),
            "correlation": theirs.corr(ours),
            **{f"{who}, few columns": ari[~is_wide].mean() for who, ari in both.items()},
            **{f"{who}, many columns": ari[is_wide].mean() for who, ari in both.items()},
            "published silhouette": means["silhouette"].mean(),
            "re-implemented silhouette": silhouettes.loc[means.index, method].mean(),
        }
    table = pd.DataFrame.from_dict(rows, orient="index").rename_axis("framework")
    text = (
        f"On the sets for which the study has a result. Many columns are {_MANY_COLUMNS} or more."
    )
    return Section("fidelity", "Our re-implementations against the published results", text, table)
