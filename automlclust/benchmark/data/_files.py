"""Read data sets from files and folders."""

import os
from collections.abc import Callable, Iterable, Iterator
from glob import escape
from pathlib import Path
from typing import TypeAlias
from zipfile import BadZipFile

import numpy as np
import pandas as pd

from automlclust.benchmark.data._dataset import NOISE, Dataset, Graph

Paths: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]

_SUITE_SUFFIX = ".data.gz"


def read_datasets(paths: Paths) -> list[Dataset]:
    """Read the labelled tables among these files, and anywhere under these folders.

    Parameters
    ----------
    paths : path or list of paths
        ``.npz`` files with arrays ``X`` and ``y``; ``.csv`` files with a header, whose last
        column holds the labels; or ``.data.gz`` files of Gagolewski's suite, with their
        ``.labels0.gz`` and so on beside them.

    Returns
    -------
    list of Dataset
    """
    datasets = []
    for path in _files(paths):
        try:
            if (reader := _reader(path)) and (dataset := reader(path)):
                datasets.append(dataset)
        except (ValueError, KeyError, EOFError, BadZipFile) as error:
            raise ValueError(f"Cannot read {path}: {error}") from None
    return datasets


def read_graphs(paths: Paths) -> list[Graph]:
    """Read the ``.npz`` files that hold ``edges`` and ``y``, and perhaps attributes ``X``."""
    graphs = []
    for path in _files(paths):
        if _reader(path) is _from_npz:
            with np.load(path) as arrays:
                if "edges" in arrays:
                    graphs.append(Graph(path.stem, arrays["edges"], arrays["y"], arrays.get("X")))
    return graphs


def _files(paths: Paths) -> Iterator[Path]:
    for path in map(Path, [paths] if isinstance(paths, str | os.PathLike) else paths):
        if path.is_dir():
            yield from sorted(path.rglob("[!.]*"))
        elif not path.exists():
            raise FileNotFoundError(f"There is no file or folder {path}.")
        elif _reader(path):
            yield path
        else:
            raise ValueError(f"Cannot read {path}: expected a .npz, .csv or {_SUITE_SUFFIX} file.")


def _reader(path: Path) -> Callable[[Path], Dataset | None] | None:
    if path.name.endswith(_SUITE_SUFFIX):
        return _from_suite
    return {".npz": _from_npz, ".csv": _from_csv}.get(path.suffix.lower())


def _from_npz(path: Path) -> Dataset | None:
    # NumPy would leave a damaged file open.
    with path.open("rb") as file, np.load(file) as arrays:
        return None if "edges" in arrays else Dataset(path.stem, arrays["X"], arrays["y"])


def _from_csv(path: Path) -> Dataset:
    table = pd.read_csv(path).dropna(how="all")
    if table.shape[1] < 2:
        raise ValueError("it has one column. Expected a header first, and commas between cells.")
    names = pd.to_numeric(pd.read_csv(path, header=None, nrows=1).iloc[0], errors="coerce")
    if names.notna().all() and list(names) != list(range(len(names))):
        raise ValueError("its first line holds numbers. Expected the columns' names.")
    labels = table.iloc[:, -1]
    if labels.isna().any():
        raise ValueError(f"the last column, {labels.name!r}, must hold a label for every row.")
    if labels.dtype.kind == "f" and (labels % 1).any():
        raise ValueError(f"the last column, {labels.name!r}, must hold labels, not fractions.")
    codes = np.where(labels.isin([NOISE, str(NOISE)]), NOISE, labels.factorize()[0])
    return Dataset(path.stem, table.iloc[:, :-1].to_numpy(), codes)


def _from_suite(path: Path) -> Dataset:
    stem = path.name.removesuffix(_SUITE_SUFFIX)
    labelings = [np.loadtxt(p) for p in sorted(path.parent.glob(f"{escape(stem)}.labels*.gz"))]
    if not labelings:
        raise ValueError(f"there is no {stem}.labels0.gz beside it.")
    # The suite counts clusters from 1, and marks noise with 0.
    return Dataset(f"{path.parent.name}_{stem}", np.loadtxt(path, ndmin=2), np.array(labelings) - 1)
