"""The distinct partitions that the trials have found."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

import numpy as np

from automlclust._typing import Floats, Ints, Mask
from automlclust.metaivm import Verdict


@dataclass(frozen=True, eq=False)
class Candidate:
    """A partition of the sample, and the configuration that first gave it.

    Every row has a label, numbered by first appearance. `noise` marks the rows that the
    algorithm itself had left out.
    """

    labels: Ints
    config: Mapping[str, Any]
    noise: Mask | None = None

    @property
    def n_clusters(self) -> int:
        return int(self.labels.max()) + 1


def numbered_by_appearance(labels: Ints) -> Ints:
    """Renumber labels so that equal partitions become equal arrays."""
    first_rows = np.full(labels.max() + 1, len(labels))
    np.minimum.at(first_rows, labels, np.arange(len(labels)))
    return np.argsort(np.argsort(first_rows)).astype(np.min_scalar_type(-len(first_rows) - 256))[
        labels
    ]


class Judge(Protocol):
    """Scores the partitions of one data set. Higher is better; NaN is undefined."""

    def add(self, labelings: Sequence[Ints]) -> Floats:
        """Score more partitions, each by itself. These scores steer the optimizer."""

    def verdict(self) -> Verdict:
        """Score all the partitions so far, in view of each other. This picks the winner."""


class Pool:
    """Stores and scores each partition once."""

    def __init__(self, judge: Judge) -> None:
        self.candidates: list[Candidate] = []
        self._judge = judge
        self._scores: dict[bytes, float] = {}
        self._verdict: Verdict | None = None

    def add(self, found: Sequence[Candidate]) -> None:
        new: dict[bytes, Candidate] = {}
        for candidate in found:
            if (key := _key(candidate)) not in self._scores:
                new.setdefault(key, candidate)
        if new:
            self._verdict = None
            scores = self._judge.add([candidate.labels for candidate in new.values()])
            self._scores.update(zip(new, scores.tolist(), strict=True))
            self.candidates += new.values()

    def score(self, candidate: Candidate) -> float:
        return self._scores[_key(candidate)]

    def verdict(self) -> Verdict:
        if self._verdict is None:
            self._verdict = self._judge.verdict() if self.candidates else Verdict(np.empty(0))
        return self._verdict

    def ranked(self) -> list[tuple[Candidate, float]]:
        """Return the candidates with their final scores, best first and undefined last."""
        scores = self.verdict().scores[: len(self.candidates)]
        return [(self.candidates[i], float(scores[i])) for i in np.argsort(-scores, kind="stable")]


def _key(candidate: Candidate) -> bytes:
    return candidate.labels.astype(np.int32).tobytes()
