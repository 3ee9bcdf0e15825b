"""Compute records so that finished ones survive an interruption."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import joblib

from automlclust._files import atomic_write
from automlclust._threads import quiet_single_thread

T = TypeVar("T")

_CHUNK = 25


def collect(folder: Path, make: Callable[[int], T | None], seeds: range, n_jobs: int) -> list[T]:
    """Return `make(seed)` for each seed, leaving out None. Finished chunks are read back."""
    chunks = [seeds[start : start + _CHUNK] for start in range(0, len(seeds), _CHUNK)]
    names = [f"{chunk.start}-{chunk.stop}" for chunk in chunks]
    made = _resume(folder, names, [partial(_each, make, chunk) for chunk in chunks], n_jobs)
    return [record for chunk in made for record in chunk if record is not None]


def collect_calls(folder: Path, calls: Sequence[Callable[[], T]], n_jobs: int) -> list[T]:
    """Return each `partial`'s result. It is read back while its arguments are the same."""
    return _resume(folder, [joblib.hash(call) for call in calls], calls, n_jobs)


def _resume(
    folder: Path, names: Sequence[str], calls: Sequence[Callable[[], T]], n_jobs: int
) -> list[T]:
    folder.mkdir(parents=True, exist_ok=True)
    paths = [folder / f"{name}.joblib" for name in names]
    missing = {path: call for path, call in zip(paths, calls, strict=True) if not path.exists()}
    joblib.Parallel(n_jobs)(joblib.delayed(_fill)(*job) for job in missing.items())
    return [joblib.load(path) for path in paths]


def _each(make: Callable[[int], T], seeds: range) -> list[T]:
    return [make(seed) for seed in seeds]


def _fill(path: Path, call: Callable[[], Any]) -> None:
    with quiet_single_thread():
        result = call()
    with atomic_write(path) as temporary:
        joblib.dump(result, temporary)
