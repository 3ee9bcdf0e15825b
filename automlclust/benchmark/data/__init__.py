"""Data sets with known clusters: generated, read from files, or downloaded."""

from automlclust.benchmark.data._dataset import NOISE, Dataset, Graph
from automlclust.benchmark.data._designs import Archetype, automl4clust_design, comparison_design
from automlclust.benchmark.data._download import download
from automlclust.benchmark.data._files import read_datasets, read_graphs

__all__ = [
    "NOISE",
    "Archetype",
    "Dataset",
    "Graph",
    "automl4clust_design",
    "comparison_design",
    "download",
    "read_datasets",
    "read_graphs",
]
