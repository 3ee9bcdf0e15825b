"""Train the graph MetaIVM: ``python -m automlclust.training.graphs FOLDER``."""

import argparse
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from automlclust.metaivm import Model
from automlclust.training._store import collect
from automlclust.training.graphs._training import fit_model, graph_record, regrets

_FIRST_TEST_SEED = 1_000_000


def main(arguments: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description="Train the graph MetaIVM on generated graphs.")
    parser.add_argument("folder", type=Path, help="gets graphs.zip; run again to resume")
    parser.add_argument("--graphs", type=int, default=2400, help="how many to train on")
    parser.add_argument("--test-graphs", type=int, default=400, help="how many to measure on")
    parser.add_argument("--jobs", type=int, default=1)
    options = parser.parse_args(arguments)
    folder, jobs = options.folder, options.jobs

    # A first model, from a quarter of the graphs, steers the search on the rest.
    seeds, split = range(options.graphs), options.graphs // 4
    records = collect(folder / "untaught", partial(graph_record, None), seeds[:split], jobs)
    first = fit_model(records, rounds=150)
    records += collect(folder / "taught", partial(graph_record, first), seeds[split:], jobs)
    fit_model(records).save(folder / "graphs.zip")

    model = Model.load(folder / "graphs.zip")
    unseen = range(_FIRST_TEST_SEED, _FIRST_TEST_SEED + options.test_graphs)
    tested = collect(folder / f"test-{len(seeds)}", partial(graph_record, model), unseen, jobs)
    table = regrets(model, tested)
    scored, columns = table[table["has_clusters"]], ["best", "metaivm", "modularity"]
    print(f"The pool's best AMI, and each judge's regret, on {len(scored)} unseen graphs:")
    print(scored[columns].mean().round(4).to_string())
    for grouping in "family", "has_attributes":
        print(scored.groupby(grouping)[columns].mean().round(4))
    print(table.groupby("has_clusters")["says_none"].agg(["sum", "size"]))


if __name__ == "__main__":
    main()
