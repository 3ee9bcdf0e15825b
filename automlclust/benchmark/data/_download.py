"""Fetch the public suites from the commits that their results belong to."""

import os
from importlib.resources import files
from pathlib import Path

import pandas as pd

from automlclust.benchmark.data._dataset import Dataset
from automlclust.benchmark.data._files import read_datasets

_HOST = "https://raw.githubusercontent.com"
_REPOSITORIES = {
    "comparison": "biagiolicari/Benchmark_result_AutoML/4cc7dc5faa9a326a519bbb7c400de38195dad44f",
    "gagolewski": "gagolews/clustering-data-v1/27ac73a6fd331fb18181419838d2e753dd1b5f80",
}


def download(
    suite: str, cache: str | os.PathLike[str] | None = None, *, host: str = _HOST
) -> list[Dataset]:
    """Fetch a public suite, or whatever of it is not yet in the cache, and read it.

    Parameters
    ----------
    suite : {"comparison", "gagolewski"}
        94 sets of da Silva, Licari, Tavares and Barbon's comparison study, or 76 of Gagolewski's
        benchmark suite. They keep their authors' terms.
    cache : path, optional
        By default, ``automlclust`` in the user's cache folder.
    host : str, optional
        A mirror that serves ``OWNER/REPOSITORY/COMMIT/PATH``.

    Returns
    -------
    list of Dataset
    """
    import pooch

    if suite not in _REPOSITORIES:
        raise ValueError(f"Unknown suite {suite!r}. Choose from {', '.join(_REPOSITORIES)}.")
    folder = Path(cache or pooch.os_cache("automlclust")) / suite
    datasets = []
    for source in sources(suite).itertuples():
        stem = source.path.removesuffix(".data.gz")
        names = [source.path, *(f"{stem}.labels{i}.gz" for i in range(source.label_files))]
        store = pooch.create(
            folder, f"{host}/{_REPOSITORIES[suite]}/", registry=dict.fromkeys(names)
        )
        path, *_ = [store.fetch(name) for name in names]
        (dataset,) = read_datasets(path)
        if dataset.X.shape != (source.rows, source.columns):
            raise ValueError(
                f"{path} should hold {source.rows} rows of {source.columns} columns, not "
                f"{dataset.X.shape}. Delete it to fetch it again."
            )
        datasets.append(dataset)
    return datasets


def sources(suite: str) -> pd.DataFrame:
    """Return the suite's files, with the shape of each."""
    with files(__package__).joinpath("sources.csv").open() as file:
        return pd.read_csv(file).query("suite == @suite")
