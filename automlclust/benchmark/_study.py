"""What a study is given, and what it gives back. A study is ``run(settings) -> sections``."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd
from matplotlib.figure import Figure

from automlclust.benchmark.data import Dataset, download, read_datasets
from automlclust.benchmark.harness import MEMORY_LIMIT_GB, TIME_LIMIT, run_benchmark

OURS = "automlclust"


@dataclass(frozen=True)
class Section:
    """A part of a report. `name` is the stem of its table's and its figure's files."""

    name: str
    title: str
    text: str
    table: pd.DataFrame | None = None
    figure: Figure | None = None
    shows_table: bool = True


@dataclass(frozen=True)
class Settings:
    """The command's options. `guests` are the user's own methods."""

    folder: Path
    quick: bool = True
    data: tuple[Path, ...] = ()
    n_jobs: int = 1
    download: bool = False
    published: Path | None = None
    guests: Mapping[str, Any] = field(default_factory=dict)
    repeats: int = 1
    time_limit: float = TIME_LIMIT
    memory_limit_gb: float = MEMORY_LIMIT_GB

    def datasets(self, suite: str = "") -> list[Dataset]:
        """Return the user's data sets and, if they asked for the download, this public suite."""
        datasets = read_datasets(self.data)
        if self.data and not datasets:
            raise ValueError(f"Found no data set in {', '.join(map(str, self.data))}.")
        return datasets + (download(suite) if self.download else [])

    def run(
        self, methods: Mapping[str, Any], datasets: Iterable[Dataset], **options: Any
    ) -> pd.DataFrame:
        """Call `run_benchmark` with these settings, and with the guests added."""
        if taken := methods.keys() & self.guests.keys():
            raise ValueError(f"The study already has a method named {taken.pop()!r}.")
        methods = {**methods, **self.guests}
        names = "repeats", "time_limit", "memory_limit_gb", "n_jobs"
        usual = {name: getattr(self, name) for name in names}
        return run_benchmark(methods, datasets, self.folder / "runs", **usual | options)
