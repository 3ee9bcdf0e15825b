"""One method on one data set with one seed: fit it alone, then score its labels."""

import json
import random
import re
import time
from collections.abc import Callable
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import Any, TypeAlias

import joblib
import numpy as np
from sklearn import config_context, metrics
from sklearn.impute import SimpleImputer

from automlclust._files import atomic_write
from automlclust._typing import Floats, Ints
from automlclust.benchmark.data import NOISE, Dataset
from automlclust.benchmark.harness._methods import GivenK
from automlclust.benchmark.harness._process import run_alone

# Gets the fitted estimator and the first reference labeling, and returns more fields to record.
Inspector: TypeAlias = Callable[[Any, Ints], dict[str, Any]]

_SILHOUETTE_ROWS = 5000
_DYING_SECONDS = 0.25


@dataclass(frozen=True, eq=False)
class Run:
    """`given_k` is None unless `method` is a `GivenK`."""

    name: str
    method: Any
    dataset: Dataset
    seed: int
    given_k: int | None
    time_limit: float
    memory_limit_gb: float
    inspect: Inspector | None

    def path(self, folder: Path) -> Path:
        """Name the record after all that could change it, so that a stale one is never reused."""
        data, limits = self.dataset, (self.time_limit, self.memory_limit_gb)
        method = self.name, _fingerprint([self.method, self.inspect]), version("automlclust")
        key = joblib.hash(
            (method, data.name, data.X, data.references, self.seed, self.given_k, limits)
        )
        return folder / re.sub(r"\W+", "-", self.name)[:60] / f"{key}.json"

    def record(self, path: Path) -> None:
        """Run, and write the outcome, whatever it is."""
        # Files are often sorted by their labels, which a method must not profit from.
        order = np.random.default_rng(self.seed).permutation(len(self.dataset.X))
        X, references = self.dataset.X[order], self.dataset.references[:, order]
        if self.given_k is not None:
            references = references[self.dataset.cluster_counts == self.given_k]
        outcome = run_alone(
            lambda: self._fit(X, references[0]), self.time_limit, self.memory_limit_gb
        )
        record = {
            "dataset": self.dataset.name,
            "method": self.name,
            "seed": self.seed,
            "given_k": self.given_k,
            "rows": X.shape[0],
            "columns": X.shape[1],
            **{name: value for name, value in vars(outcome).items() if name != "result"},
        }
        if outcome.status == "ok":
            labels, more = outcome.result
            record |= _measures(X, references, labels) | more
        else:
            # If the whole study is being killed, this process goes next, and the run is redone.
            time.sleep(_DYING_SECONDS)
        path.parent.mkdir(parents=True, exist_ok=True)
        with atomic_write(path) as temporary:
            temporary.write_text(json.dumps(record))

    def _fit(self, X: Floats, truth: Ints) -> tuple[Ints, dict[str, Any]]:
        """This runs in a process that ends afterwards, so it may change what it likes."""
        random.seed(self.seed)
        np.random.seed(self.seed)  # noqa: NPY002
        estimator = self.method
        if isinstance(estimator, GivenK):
            estimator = estimator.estimator.set_params(**{estimator.parameter: self.given_k})
        if hasattr(estimator, "get_params"):
            names = [name for name in estimator.get_params() if name.endswith("random_state")]
            estimator.set_params(**dict.fromkeys(names, self.seed))
        labels = np.asarray(estimator.fit_predict(X))
        if labels.shape != (len(X),):
            raise ValueError(f"got labels of shape {labels.shape} for {len(X)} rows")
        if np.any(labels != np.round(labels)):
            raise ValueError("got labels that are not whole numbers")
        return labels.astype(np.intp), self.inspect(estimator, truth) if self.inspect else {}


def _measures(X: Floats, references: Ints, labels: Ints) -> dict[str, float]:
    pairs = [(y[y != NOISE], labels[y != NOISE]) for y in references]
    measures = {
        "ari": max(metrics.adjusted_rand_score(*pair) for pair in pairs),
        "ami": max(metrics.adjusted_mutual_info_score(*pair) for pair in pairs),
        "k": len(np.unique(labels[labels != NOISE])),
    }
    # The rows are shuffled, so the first ones are a fair sample.
    head = labels[:_SILHOUETTE_ROWS]
    if 1 < len(np.unique(head)) < len(head) and not np.isinf(X).any():
        X = SimpleImputer(strategy="median", keep_empty_features=True).fit_transform(X)
        # In small blocks: memory that this process keeps would count toward later runs' peaks.
        with config_context(working_memory=16):
            measures["silhouette"] = metrics.silhouette_score(X[: len(head)], head)
        measures["davies_bouldin"] = metrics.davies_bouldin_score(X, labels)
    return measures


def _fingerprint(value: Any) -> Any:
    """Describe a method's settings. Pickles of classes defined in a script differ between runs."""
    if isinstance(value, np.ndarray):
        return joblib.hash(value)
    if isinstance(value, list | tuple):
        return [_fingerprint(item) for item in value]
    if isinstance(value, dict):
        return [(str(name), _fingerprint(item)) for name, item in value.items()]
    if hasattr(value, "get_params") and not isinstance(value, type):
        return type(value).__qualname__, _fingerprint(value.get_params(deep=False))
    says_nothing = type(value).__repr__ is object.__repr__
    if says_nothing or (hasattr(value, "__dict__") and not callable(value)):
        # What a pickle would keep. HDBSCAN's joblib.Memory, for one, also holds a timestamp.
        return type(value).__qualname__, _fingerprint(value.__getstate__())
    return re.sub(r" at 0x\w+", "", repr(value))
