"""Gather the data, build the pools, and hand them to the experiments."""

from collections.abc import Iterator, Sequence
from functools import partial
from importlib.metadata import version
from typing import NamedTuple

import pandas as pd

from automlclust.benchmark._study import Section, Settings
from automlclust.benchmark.data import read_datasets, read_graphs
from automlclust.benchmark.studies.metaivm._data import (
    block_model,
    bundled_datasets,
    synthetic_dataset,
)
from automlclust.benchmark.studies.metaivm._graph_tables import graph_sections
from automlclust.benchmark.studies.metaivm._point_tables import point_sections
from automlclust.benchmark.studies.metaivm._pools import Pool, graph_pool, point_pool
from automlclust.benchmark.studies.metaivm._scores import Trainer, with_shipped_scores
from automlclust.training import collect_calls


class Size(NamedTuple):
    synthetic: int
    block_models: int
    most_given: int | None
    most_rows: int
    seeds: int


FULL = Size(synthetic=123, block_models=80, most_given=None, most_rows=1000, seeds=5)
QUICK = Size(synthetic=35, block_models=20, most_given=10, most_rows=250, seeds=2)


def run(settings: Settings) -> Iterator[Section]:
    size = QUICK if settings.quick else FULL
    tables, graphs = read_datasets(settings.data), read_graphs(settings.data)
    if settings.data and not tables and not graphs:
        raise ValueError(f"Found no data set or graph in {', '.join(map(str, settings.data))}.")
    tables = sorted(tables or bundled_datasets(), key=lambda data: data.X.size)[: size.most_given]
    graphs = sorted(graphs, key=lambda graph: graph.edges.size)[: size.most_given]
    synthetic = [synthetic_dataset(seed, size.most_rows) for seed in range(size.synthetic)]
    block_models = [block_model(seed, size.most_rows) for seed in range(size.block_models)]
    for group in synthetic + tables, block_models + graphs:
        if (names := pd.Index([data.name for data in group])).has_duplicates:
            raise ValueError(f"Two data sets are named {names[names.duplicated()][0]!r}.")

    folder, n_jobs = settings.folder / "runs" / version("automlclust"), settings.n_jobs
    trainer = Trainer(folder / "predictions", n_jobs, tune=not settings.quick)

    def built(calls: Sequence[partial[Pool]]) -> list[Pool]:
        pools = collect_calls(folder / "pools", calls, n_jobs)
        return with_shipped_scores(pools, folder / "shipped", n_jobs)

    points = built([partial(point_pool, data, size.most_rows) for data in synthetic + tables])
    yield from point_sections(points, size.synthetic, size.seeds, trainer)
    communities = built([partial(graph_pool, graph) for graph in block_models + graphs])
    yield from graph_sections(communities, size.block_models, size.seeds, trainer)
    yield from _failures(points + communities)


def _failures(pools: Sequence[Pool]) -> Iterator[Section]:
    rows = []
    for pool in pools:
        errors = dict(zip(pool.table["run"], pool.table["error"], strict=True))
        errors["shipped model"] = pool.table["shipped_error"].iloc[0]
        rows += [(pool.data.name, run, error) for run, error in errors.items() if error]
    if rows:
        text = (
            "A failed clustering stays in its pool, as a partition without clusters. A failed "
            "model counts as choosing the worst candidate."
        )
        table = pd.DataFrame(rows, columns=["dataset", "run", "error"])
        yield Section("failures", "Failed runs", text, table)
