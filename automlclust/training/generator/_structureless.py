"""Data that is one cluster."""

import numpy as np

from automlclust.training.generator._parts import (
    Rng,
    Sample,
    chance,
    cloud,
    log_int,
    log_uniform,
    pick,
    ratios,
    rotation,
)


def _single(rng: Rng, n: int, law: str, rotated: float) -> Sample:
    d = pick(rng, [log_int(rng, 1, 60), log_int(rng, 2, 60)])
    X = cloud(rng, n, d, law)
    if chance(rng, 0.55):
        X *= ratios(rng, log_uniform(rng, 1.5, 40), d)
        if chance(rng, rotated):
            X = X @ rotation(rng, d)
    return X, np.zeros(n, int)


def one_gaussian(rng: Rng, n: int) -> Sample:
    return _single(rng, n, "gaussian", rotated=0.7)


def one_uniform(rng: Rng, n: int) -> Sample:
    return _single(rng, n, pick(rng, ["box", "box", "box", "ball"]), rotated=0.2)


def one_skewed(rng: Rng, n: int) -> Sample:
    return _single(rng, n, pick(rng, ["skewed", "skewed", "heavy"]), rotated=0.5)
