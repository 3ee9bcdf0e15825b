"""Run every method on every data set, keeping each finished run."""

import json
import os
import warnings
from collections import Counter
from collections.abc import Iterable, Mapping
from concurrent.futures import as_completed
from importlib import import_module
from numbers import Integral
from pathlib import Path
from typing import Any

import pandas as pd
from loky import ProcessPoolExecutor
from tqdm import tqdm

from automlclust.benchmark.data import Dataset
from automlclust.benchmark.harness._methods import GivenK
from automlclust.benchmark.harness._run import Inspector, Run

TIME_LIMIT, MEMORY_LIMIT_GB = 600.0, 16.0

_COLUMNS = (
    *("dataset", "method", "seed", "given_k", "rows", "columns", "status", "error"),
    *("ari", "ami", "silhouette", "davies_bouldin", "k"),
    *("wall_seconds", "cpu_seconds", "peak_memory_gb"),
)
# One thread per run makes times comparable, and makes the workers safe to fork.
_ONE_THREAD = {f"{name}_NUM_THREADS": "1" for name in ("OMP", "OPENBLAS", "MKL")}
# What the library imports on first use. Loaded before the clock starts, as any rival's imports are.
_LAZY_IMPORTS = ("automlclust._estimator", "smac", "xgboost")
# A worker whose study was killed finishes and records its run, and leaves after this long.
_IDLE_SECONDS = 10


def run_benchmark(
    methods: Mapping[str, Any],
    datasets: Iterable[Dataset],
    folder: str | os.PathLike[str],
    *,
    repeats: int = 1,
    time_limit: float = TIME_LIMIT,
    memory_limit_gb: float = MEMORY_LIMIT_GB,
    n_jobs: int = 1,
    inspect: Inspector | None = None,
) -> pd.DataFrame:
    """Run each method on each data set, every run in its own process on one thread.

    Parameters
    ----------
    methods : dict
        By name: any object with `fit_predict`, a `Command`, or a `GivenK`.
    datasets : list of Dataset
    folder : path
        Keeps each finished run, in a subfolder per method. A second call does only what is missing.
    repeats : int, default=1
        Runs use the seeds 0 to ``repeats - 1``, which shuffle the rows and set any `random_state`.
    time_limit, memory_limit_gb : float, default=600 and 16
        For one run and the processes that it starts.
    n_jobs : int, default=1
        How many runs go at once.
    inspect : callable, optional
        ``inspect(fitted, true_labels)`` returns a dict of more JSON values to record. It runs
        within the limits, on the clock.

    Returns
    -------
    DataFrame
        One row per run, failed ones included: `status` is "ok", "crash", "timeout" or "memory".
    """
    datasets = list(datasets)
    _check(methods, datasets)
    for name, count in {"repeats": repeats, "n_jobs": n_jobs}.items():
        if not isinstance(count, Integral) or count < 1:
            raise ValueError(f"{name} must be a whole number of at least 1, not {count!r}.")
    limits = float(time_limit), float(memory_limit_gb)
    if not all(limit > 0 for limit in limits):
        raise ValueError(f"time_limit and memory_limit_gb must be positive, not {limits}.")
    runs = [
        Run(name, method, dataset, seed, k, *limits, inspect)
        for seed in range(repeats)
        for dataset in datasets
        for name, method in methods.items()
        for k in (
            sorted({*dataset.cluster_counts.tolist()}) if isinstance(method, GivenK) else [None]
        )
    ]
    paths = {run: run.path(Path(folder).absolute()) for run in runs}
    Path(folder).mkdir(parents=True, exist_ok=True)
    if missing := {run: path for run, path in paths.items() if not path.exists()}:
        _record_all(missing, n_jobs)
    table = pd.DataFrame([json.loads(path.read_text()) for path in paths.values()])
    return table.reindex(columns=[*dict.fromkeys([*_COLUMNS, *table.columns])])


def _check(methods: Mapping[str, Any], datasets: list[Dataset]) -> None:
    if not isinstance(methods, Mapping) or not methods:
        raise ValueError("methods must be a dict from names to clusterers, with at least one.")
    for name, method in methods.items():
        estimator = method.estimator if isinstance(method, GivenK) else method
        if isinstance(estimator, type) or not hasattr(estimator, "fit_predict"):
            raise ValueError(f"{name!r} must be an object with fit_predict, not {estimator!r}.")
        parameters: Mapping[str, Any] = getattr(estimator, "get_params", dict)()
        if isinstance(method, GivenK) and method.parameter not in parameters:
            raise ValueError(
                f"{name!r} has no parameter {method.parameter!r} in get_params() to take k."
            )
    if not datasets or not all(isinstance(dataset, Dataset) for dataset in datasets):
        raise ValueError("datasets must be a list of Dataset objects, with at least one.")
    name, count = Counter(dataset.name for dataset in datasets).most_common(1)[0]
    if count > 1:
        raise ValueError(f"{count} data sets are named {name!r}. Each needs a name of its own.")


def _record_all(paths: Mapping[Run, Path], n_jobs: int) -> None:
    pool = ProcessPoolExecutor(n_jobs, timeout=_IDLE_SECONDS, initializer=_preload, env=_ONE_THREAD)
    try:
        futures = [pool.submit(run.record, path) for run, path in paths.items()]
        for future in tqdm(as_completed(futures), total=len(futures), unit="run", disable=None):
            future.result()
    finally:
        pool.shutdown(kill_workers=True)


def _preload() -> None:
    warnings.simplefilter("ignore")
    for module in _LAZY_IMPORTS:
        import_module(module)
