"""Two ways to take part besides a plain estimator: as a program, and with k given."""

import shlex
import subprocess
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClusterMixin

from automlclust._typing import Floats


class Command(ClusterMixin, BaseEstimator):
    """Another program as a clusterer, so that it can keep its own environment.

    Parameters
    ----------
    command : str
        Split into words as a shell would, but run without one. ``{input}`` becomes a CSV file of
        the rows, with a header. The program writes one whole number per row, and no header, to
        ``{output}``; -1 is noise. ``{seed}`` and ``{k}`` become the next two parameters.
    random_state : int, default=0
    n_clusters : int, optional
    """

    def __init__(self, command: str, random_state: int = 0, n_clusters: int | None = None) -> None:
        self.command = command
        self.random_state = random_state
        self.n_clusters = n_clusters

    def fit(self, X: Floats, y: Any = None) -> Self:
        """Run the program on `X`, and read its labels."""
        with TemporaryDirectory() as folder:
            rows, labels = Path(folder, "rows.csv"), Path(folder, "labels.txt")
            pd.DataFrame(X).add_prefix("x").to_csv(rows, index=False)
            values = {
                "input": rows,
                "output": labels,
                "seed": self.random_state,
                "k": self.n_clusters,
            }
            words = shlex.split(self.command)
            for name, value in values.items():
                words = [word.replace(f"{{{name}}}", str(value)) for word in words]
            ended = subprocess.run(
                words, stdin=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, errors="replace"
            )
            if ended.returncode:
                raise RuntimeError(f"exit code {ended.returncode}. {ended.stderr[-300:]}".strip())
            if not labels.exists():
                raise RuntimeError("the program wrote nothing to {output}")
            self.labels_ = np.loadtxt(labels, ndmin=1)
        return self


@dataclass(frozen=True)
class GivenK:
    """Marks an estimator that is told the true number of clusters.

    Parameters
    ----------
    estimator : clusterer
    parameter : str, default="n_clusters"
        The parameter that takes the number.
    """

    estimator: Any
    parameter: str = "n_clusters"
