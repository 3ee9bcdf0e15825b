"""The one loop behind every optimizer: ask, run, score, tell."""

import os
import sys
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

import numpy as np
from ConfigSpace import ConfigurationSpace
from joblib import Parallel, delayed

from automlclust._threads import quiet_single_thread, single_openmp_thread
from automlclust.optimizers import Optimizer, Request
from automlclust.search._pool import Candidate, Pool

_PROGRESS_DELAY = 2.0
# The rest of the time limit is kept for choosing the winner and labelling all rows.
_SEARCH_SHARE = 0.8


@dataclass(frozen=True)
class Trial:
    """The record of one configuration's run. `score` and `n_clusters` are its best partition's."""

    config: Mapping[str, Any]
    status: Literal["ok", "rejected", "failed"]
    reason: str
    score: float
    n_clusters: int
    n_partitions: int
    sample_size: int
    seed: int
    seconds: float


class Runner(Protocol):
    """Runs configurations on one data set."""

    def sample_size(self, request: Request) -> int: ...

    def run(self, request: Request, seed: int) -> list[Candidate]:
        """Return the partitions found that meet the user's demands."""


@dataclass(frozen=True)
class Effort:
    """How much searching is allowed, and how. The clock starts when it is made."""

    budget: int
    seed: int
    time_limit: float = np.inf
    n_jobs: int | None = None
    verbose: bool | str = False
    started: float = field(default_factory=lambda: time.monotonic())

    def deadline(self, share: float = 1.0) -> float:
        """Return when this share of the time limit is spent, on the monotonic clock."""
        return self.started + share * self.time_limit


@dataclass(frozen=True)
class _Outcome:
    found: list[Candidate]
    error: str
    seconds: float


class Search:
    """Fills a pool. After an interruption, `pool` and `trials` hold all that was finished."""

    def __init__(self, space: ConfigurationSpace, runner: Runner, pool: Pool, effort: Effort):
        self.space, self.pool, self.trials = space, pool, list[Trial]()
        self._runner, self.effort = runner, effort

    def run(self, optimizer: Optimizer) -> None:
        effort = self.effort
        optimizer.start(self.space, effort.budget, effort.seed)
        parallel = Parallel(effort.n_jobs, prefer="threads", return_as="generator")
        with quiet_single_thread(), parallel, _progress(effort) as advance:
            while (left := effort.budget - len(self.trials)) > 0 and self._has_time(0):
                if not (requests := list(optimizer.ask())[:left]):
                    break
                first, outcomes = len(self.trials), list[_Outcome]()
                try:
                    for outcome in parallel(self._jobs(requests, outcomes)):
                        outcomes.append(outcome)
                        advance()
                    trials = self._record(first, requests, outcomes)
                except KeyboardInterrupt:
                    # Finished trials count, even if it was their scoring that was cut short.
                    self._record(first, requests, outcomes)
                    raise
                for request, trial in zip(requests, trials, strict=False):
                    optimizer.tell(request, -trial.score if np.isfinite(trial.score) else None)
                if len(trials) < len(requests):
                    break

    def _jobs(self, requests: Sequence[Request], unscored: list[_Outcome]) -> Iterator[Any]:
        for offset, request in enumerate(requests):
            if offset and not self._has_time(sum(o.seconds for o in unscored), bool(unscored)):
                return
            yield delayed(_attempt)(
                self._runner, request, self._seed(len(self.trials) + offset), os.getpid()
            )

    def _has_time(self, unscored_seconds: float, has_pending: bool = False) -> bool:
        """Say whether another trial fits. Scoring takes about as long as the trials did."""
        if not self.trials and not has_pending:
            return True
        return time.monotonic() + 1.5 * unscored_seconds < self.effort.deadline(_SEARCH_SHARE)

    def _seed(self, trial_number: int) -> int:
        return int(
            np.random.SeedSequence([self.effort.seed, trial_number]).generate_state(1)[0] >> 1
        )

    def _record(
        self, first: int, requests: Sequence[Request], outcomes: list[_Outcome]
    ) -> list[Trial]:
        """Score a batch whose first trial has the number `first`. It is safe to do so twice."""
        self.pool.add([candidate for outcome in outcomes for candidate in outcome.found])
        del self.trials[first:]
        for request, outcome in zip(requests, outcomes, strict=False):
            scored = [(self.pool.score(c), c.n_clusters) for c in outcome.found]
            score, n_clusters = max((s for s in scored if not np.isnan(s[0])), default=(np.nan, 0))
            rejected = "" if scored else "no partition with an allowed number and size of clusters"
            error = outcome.error or ("the score is undefined" if scored and not n_clusters else "")
            self.trials.append(
                Trial(
                    config=dict(request.config),
                    status="failed" if error else "rejected" if rejected else "ok",
                    reason=error or rejected,
                    score=score,
                    n_clusters=n_clusters,
                    n_partitions=len(scored),
                    sample_size=self._runner.sample_size(request),
                    seed=self._seed(len(self.trials)),
                    seconds=outcome.seconds,
                )
            )
        return self.trials[first:]


def _attempt(runner: Runner, request: Request, seed: int, home_process: int) -> _Outcome:
    started = time.perf_counter()
    try:
        # At home `Search.run` has set what is process-wide. A thread that outlives an interrupted
        # fit must not put those settings back.
        with single_openmp_thread() if os.getpid() == home_process else quiet_single_thread():
            found, error = runner.run(request, seed), ""
    except MemoryError:
        raise  # Going on without the trial would make the answer depend on the free memory.
    except Exception as failure:
        found, error = [], f"{type(failure).__name__}: {failure}"
    return _Outcome(found, error, time.perf_counter() - started)


@contextmanager
def _progress(effort: Effort) -> Iterator[Callable[[], object]]:
    is_watched = "ipykernel" in sys.modules or (sys.stderr is not None and sys.stderr.isatty())
    if not (is_watched if effort.verbose == "auto" else effort.verbose):
        yield lambda: None
        return
    from tqdm import tqdm

    delay = _PROGRESS_DELAY if effort.verbose == "auto" else 0
    with tqdm(
        total=effort.budget, desc="Clustering", unit="trial", delay=delay, leave=False
    ) as bar:
        yield bar.update
