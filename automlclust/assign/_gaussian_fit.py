"""Look for a Gaussian model that draws the same borders as a partition."""

import time
from collections.abc import Callable

import numpy as np

from automlclust._typing import Floats, Ints
from automlclust.assign._rules import GaussianRule
from automlclust.geometry import Covariance, Points, expanded, fit_mixture, one_hot

_SIMPLEST_FIRST: tuple[Covariance, ...] = ("centroid", "tied", "full")
_BORDER_SHARE = 0.01
_PROTOTYPES = 256
_EM_STEPS = 3


def fit_gaussian_rule(
    points: Points, labels: Ints, reserve: Floats | None, is_exact: bool, deadline: float
) -> GaussianRule | None:
    """Return the simplest Gaussian model that keeps the partition, if there is one.

    Unless `is_exact`, it may move a few rows across a border. `reserve` holds more rows, in the
    same view, to estimate it from if that can be done by the monotonic clock's `deadline`.
    """
    near = labels[points.neighbours[0][:, :5]]

    def damage(proposed: Ints) -> float:
        moved = proposed != labels
        on_border = np.any(near[moved] == proposed[moved, None], axis=1)
        keeps_all = len(np.unique(proposed)) == labels.max() + 1
        # Moving a row that is far from any border changes the shape of a cluster.
        return np.sum(np.where(on_border, 1, 10)) / len(labels) if keeps_all else np.inf

    def damage_of(rule: GaussianRule) -> float:
        return damage(rule.support(points.X).argmax(axis=1))

    tolerance = 0 if is_exact else _BORDER_SHARE
    is_large = reserve is not None and len(reserve) > 2 * len(points)
    if is_large:
        # Most rows are then new to the rule, and the slow neighbour vote errs on new rows too.
        tolerance = max(tolerance, float(np.mean(near[:, 0] != labels)))
    started = time.monotonic()
    rule = _simplest(points, labels, damage_of, tolerance)
    if rule is not None and reserve is not None:
        now = time.monotonic()
        if now + (now - started) * _EM_STEPS * len(reserve) / len(points) > deadline:
            return rule
        expansion, start = rule.expansion, rule.support(reserve).argmax(axis=1)
        if len(np.unique(start)) == len(rule.coefficients):
            sharper = GaussianRule(
                expansion, fit_mixture(expansion, expansion.terms(reserve), start, _EM_STEPS)
            )
            # Where clusters touch, the sample's own borders are rough and may move further.
            allowed = damage_of(rule) + (4 * tolerance if is_large else 2 * _BORDER_SHARE)
            return sharper if damage_of(sharper) <= allowed else rule
    if rule is None and is_large and points.X.shape[1] > 3:
        rule = prototype_rule(points, labels)
        return rule if damage_of(rule) <= 2 * tolerance else None
    return rule


def _simplest(
    points: Points, labels: Ints, damage_of: Callable[[GaussianRule], float], tolerance: float
) -> GaussianRule | None:
    """Return the first model that moves no row, or else the first within the tolerance."""
    tolerated = None
    for covariance in _SIMPLEST_FIRST:
        expansion, terms = points.shared(expanded, covariance)
        rule = GaussianRule(expansion, expansion.fit(terms, one_hot(labels)))
        if (damage := damage_of(rule)) == 0:
            return rule
        if damage <= tolerance:
            tolerated = tolerated or rule
    return tolerated


def prototype_rule(points: Points, labels: Ints) -> GaussianRule:
    """Cover each cluster with several centroids, by k-means within it."""
    expansion, terms = points.shared(expanded, "centroid")
    seeds = np.union1d(points.rows[:_PROTOTYPES], np.unique(labels, return_index=True)[1])
    seeds = seeds[np.argsort(labels[seeds], kind="stable")]
    owners, closeness = labels[seeds], -points.between(seeds, points.rows)
    for _ in range(4):
        nearest = np.where(owners[:, None] == labels, closeness, -np.inf).argmax(axis=0)
        used, nearest = np.unique(nearest, return_inverse=True)
        owners, coefficients = owners[used], expansion.fit(terms, one_hot(nearest))
        closeness = coefficients @ terms
    return GaussianRule(expansion, coefficients, np.unique(owners, return_index=True)[1])
