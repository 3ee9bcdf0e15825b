"""What worked on earlier data sets. Three of the frameworks look up the most similar ones."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from sklearn.preprocessing import StandardScaler

from automlclust._typing import Floats


@dataclass(frozen=True)
class Experience:
    """The lessons of one generated data set.

    Attributes
    ----------
    configs, algorithms
        The best ones by ARI, best first.
    indices
        Each index's spread over the partitions tried, the most correlated with ARI first.
    """

    features: list[float]
    configs: list[dict[str, Any]]
    algorithms: list[str]
    indices: dict[str, float]


@cache
def experiences() -> list[Experience]:
    text = files(__package__).joinpath("knowledge.jsonl").read_text()
    return [Experience(**json.loads(line)) for line in text.splitlines()]


def most_similar(features: Floats) -> list[Experience]:
    """Return all experiences, the nearest first."""
    known = [experience.features for experience in experiences()]
    scaler = StandardScaler().fit(known)
    distances = np.linalg.norm(scaler.transform(known) - scaler.transform([features]), axis=1)
    return [experiences()[position] for position in np.argsort(distances, kind="stable")]
