"""Compare clusterers, and reproduce the studies that automlclust builds on.

This needs the ``benchmark`` extra, and a system that can fork.
"""

try:
    from automlclust.benchmark.harness import Command, GivenK, run_benchmark
except ModuleNotFoundError as error:
    raise ModuleNotFoundError(
        f"automlclust.benchmark needs {error.name}. In the project's folder, run: "
        'pip install ".[benchmark]"',
        name=error.name,
    ) from error

from automlclust.benchmark._statistics import score_table
from automlclust.benchmark._summary import write_report
from automlclust.benchmark.data import (
    Archetype,
    Dataset,
    comparison_design,
    download,
    read_datasets,
)
from automlclust.benchmark.frameworks import ML2DAC, Autocluster, AutoML4Clust, CSmartML, baselines

__all__ = [
    "ML2DAC",
    "Archetype",
    "AutoML4Clust",
    "Autocluster",
    "CSmartML",
    "Command",
    "Dataset",
    "GivenK",
    "baselines",
    "comparison_design",
    "download",
    "read_datasets",
    "run_benchmark",
    "score_table",
    "write_report",
]
