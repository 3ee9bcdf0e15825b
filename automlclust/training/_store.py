"""Compute one record per seed, in chunks that survive an interruption."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from joblib import Parallel, delayed, dump, load

from automlclust._threads import quiet_single_thread

T = TypeVar("T")

_CHUNK = 25


def collect(folder: Path, make: Callable[[int], T | None], seeds: range, n_jobs: int) -> list[T]:
    """Return `make(seed)` for each seed, leaving out None. Finished chunks are read back."""
    folder.mkdir(parents=True, exist_ok=True)
    chunks = [seeds[start : start + _CHUNK] for start in range(0, len(seeds), _CHUNK)]
    paths = [folder / f"{chunk.start}-{chunk.stop}.joblib" for chunk in chunks]
    missing = [
        (path, chunk) for path, chunk in zip(paths, chunks, strict=True) if not path.exists()
    ]
    Parallel(n_jobs)(delayed(_fill)(path, make, chunk) for path, chunk in missing)
    return [record for path in paths for record in load(path) if record is not None]


def _fill(path: Path, make: Callable[[int], Any], seeds: range) -> None:
    with quiet_single_thread():
        records = [make(seed) for seed in seeds]
    unfinished = path.with_suffix(".part")
    dump(records, unfinished)
    unfinished.replace(path)
