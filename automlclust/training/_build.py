"""Build the shipped model from nothing, or adapt it to a user's labelled data."""

from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from automlclust._threads import quiet_single_thread
from automlclust.metaivm import MetaIVM, Model, label_codes
from automlclust.training._indices import fit_index_trees, index_record
from automlclust.training._pools import (
    PoolRecord,
    generated_pool,
    large_pool,
    pool_record,
    searched,
)
from automlclust.training._stages import fit_first_stage, fit_second_stage, fit_stages, shortlists
from automlclust.training._store import collect
from automlclust.training._warm_start import (
    fit_portfolios,
    fit_view_trees,
    menu_record,
    view_record,
)

# The first seed and the number of generated data sets for each step.
_SEEDS = {
    "views": (0, 2400),
    "menu": (100_000, 1200),
    "first_pools": (200_000, 400),
    "pools": (300_000, 5000),
    "hard_pools": (350_000, 800),
    "large_pools": (370_000, 600),
    "indices": (400_000, 1000),
}
# These get more draws, since their number of clusters is the hardest to tell.
_HARD_FAMILIES = (
    "broad_topics",
    "intents",
    "many_wide_gaussians",
    "many_wide_gaussians",
    "non_gaussians",
)
# A user's few data sets are searched several times, on different samples.
_USER_POOLS = 60


def build_model(
    folder: Path, scale: float = 1.0, n_jobs: int = -1, tell: Callable[[str], None] = print
) -> tuple[Model, list[PoolRecord]]:
    """Run every step, keeping its records in `folder`. Return the model and its pools."""

    def records(step: str, make: Callable[[int], Any]) -> list[Any]:
        first, count = _SEEDS[step]
        seeds = range(first, first + max(round(count * scale), 8))
        tell(f"{step}: {len(seeds)} data sets")
        return collect(folder / step, make, seeds, n_jobs)

    trees = {"view": fit_view_trees(records("views", view_record))}
    portfolios = fit_portfolios(records("menu", partial(menu_record, Model(trees, {}))))
    warm = Model(trees, portfolios)
    # The pool depends on the score that steers the search, so a rough score comes first.
    rough = fit_first_stage(records("first_pools", partial(generated_pool, warm)), rounds=200)
    steering = Model({**trees, "partition": rough}, portfolios)
    pools = records("pools", partial(generated_pool, steering))
    pools += records("hard_pools", partial(generated_pool, steering, families=_HARD_FAMILIES))
    pools += records("large_pools", partial(large_pool, steering))
    pools = [pool for pool in pools if not _contradicts_its_labels(pool)]
    index = fit_index_trees(records("indices", partial(index_record, steering)))
    tell("fitting both stages")
    return Model({**trees, **fit_stages(pools), "index": index}, portfolios), pools


def _contradicts_its_labels(pool: PoolRecord) -> bool:
    """Spot broad topics whose sub-topics came out so tight that anyone would choose those."""
    silhouettes, counts = pool.table["view0_silhouette"], pool.table["n_clusters"]
    best = pool.quality.argmax()
    finer = silhouettes[counts >= 3 * counts[best]].max(initial=0)
    return pool.family == "broad_topics" and finer > max(0.22, 1.3 * silhouettes[best])


def train_metaivm(datasets: Iterable[tuple[Any, Any]], rounds: int = 100) -> MetaIVM:
    """Teach MetaIVM what a good clustering is for data like yours.

    Training continues from the shipped model, so a handful of data sets can be enough.

    Parameters
    ----------
    datasets : iterable of (X, y)
        Data as `AutoClusterer.fit` takes it, and the true cluster of each row; -1 is noise.
    rounds : int, default=100
        Trees to add to each stage. More follow your data more closely.

    Returns
    -------
    MetaIVM
        Pass it as `cvi`, and keep it with its `save` method.
    """
    shipped, labelled = MetaIVM().model, [_with_codes(X, y) for X, y in datasets]
    if not labelled:
        raise ValueError("datasets is empty: give at least one (X, y) pair.")
    with quiet_single_thread():
        found = [
            pool_record(*searched(shipped, X, None, seed), y, "user")
            for X, y in labelled
            for seed in range(min(3, max(_USER_POOLS // len(labelled), 1)))
        ]
    pools = [pool for pool in found if pool is not None]
    if not pools:
        raise ValueError("Every data set is too small to be split into clusters.")
    first = fit_first_stage(pools, rounds, start=shipped.trees["partition"])
    lists = shortlists(pools, [first(pool.table) for pool in pools])
    second = fit_second_stage(lists, rounds, start=shipped.trees["pool"])
    return MetaIVM.of(
        Model({**shipped.trees, "partition": first, "pool": second}, shipped.portfolios)
    )


def _with_codes(X: Any, y: Any) -> tuple[Any, Any]:
    codes = label_codes(y, np.shape(X)[0])
    if len(set(codes) - {-1}) < 2:
        raise ValueError("Each data set needs at least two true clusters.")
    return X, codes
