"""Shift the borders between clusters until each has enough rows."""

from dataclasses import replace

import numpy as np
from scipy.optimize import minimize

from automlclust._typing import Floats
from automlclust.assign._assigner import Assigner
from automlclust.assign._gaussian_fit import prototype_rule
from automlclust.geometry import Points

_COOLING = 4.0
_STAGES = 22
# In temperatures: how far one stage may move an offset, and a lead that no later stage can undo.
_STEP = 6.0
_SAFE_LEAD = 30.0


def with_sizes(assigner: Assigner, X: Floats, extra: Floats) -> Assigner:
    """Move the borders as little as gives each cluster `extra` more of the encoded rows `X`.

    A cluster with a negative entry can spare that many. Equal rows move together, so the sizes
    may be missed.
    """
    Z, sampled = assigner.projection(X), assigner.sampled
    # A neighbour vote has no borders to shift.
    rule = assigner.gaussian or prototype_rule(Points(sampled.reference), sampled.labels)
    before = assigner.rule.support(Z).argmax(axis=1)
    needs = np.bincount(before, minlength=len(extra)) + extra
    return replace(assigner, gaussian=rule.shifted(_offsets(rule.support(Z), needs)))


def _offsets(support: Floats, needs: Floats) -> Floats:
    """Solve the dual of the transport problem, smoothed at a temperature that falls toward 0."""
    k = len(needs)
    offsets, temperature = np.zeros(k), float(np.ptp(support, axis=1).max()) / _STEP
    for _ in range(_STAGES):
        scaled = (support + offsets) / temperature
        second, best = np.partition(scaled, -2, axis=1)[:, -2:].T
        is_open = best - second < _SAFE_LEAD
        needs = needs - np.bincount(scaled[~is_open].argmax(axis=1), minlength=k)
        if not is_open.any():
            break
        support, scaled = support[is_open], scaled[is_open] - best[is_open, None]
        bounds = np.c_[np.maximum(-offsets / temperature, -_STEP), np.full(k, _STEP)]
        found = minimize(
            _dual,
            np.zeros(k),
            (scaled, needs),
            "L-BFGS-B",
            True,
            bounds=bounds,
            options={"ftol": 0, "gtol": 0.02},
        )
        offsets, temperature = offsets + temperature * found.x, temperature / _COOLING
    return offsets


def _dual(steps: Floats, scaled: Floats, needs: Floats) -> tuple[float, Floats]:
    """Its slope is each cluster's soft size less its need."""
    odds = np.exp(np.maximum(scaled + steps, -60))
    totals = odds.sum(axis=1)
    return np.log(totals).sum() - needs @ steps, (1 / totals) @ odds - needs
