"""The main tables of "Meta-Learned Surrogates for Clustering Model Selection"."""

from automlclust.benchmark.studies.metaivm._run import run

__all__ = ["run"]
