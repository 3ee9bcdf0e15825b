"""Run clusterers side by side: isolated, limited, measured and resumable."""

from automlclust.benchmark.harness._benchmark import MEMORY_LIMIT_GB, TIME_LIMIT, run_benchmark
from automlclust.benchmark.harness._methods import Command, GivenK

__all__ = ["MEMORY_LIMIT_GB", "TIME_LIMIT", "Command", "GivenK", "run_benchmark"]
