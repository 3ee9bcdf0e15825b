"""Find a short rule with a high F1 for one cluster.

A rule beats an F1 of f exactly when its rows' gains, 2 - f for a member and -f for any other,
outweigh those of the rule that has f (Dinkelbach's method). So the best range of a column is
a stretch of largest sum, which one pass finds.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from automlclust._typing import Floats, Mask
from automlclust.explain._columns import Coded
from automlclust.explain._parts import Condition, Rule

MOST_CONDITIONS = 3
# What a further condition, bound or category must add to F1, and what rounding may cost.
LEAST_GAIN = 0.01
_ROUNDING_LOSS = 0.005
_MOST_LEVELS = 3
# Whole numbers with no more values than this read as codes: "region = 2", not "1 < region <= 2".
_MOST_CODES = 10
# A rule must close this much of the way from "all rows" to a perfect F1.
_LEAST_PROGRESS = 0.2


@dataclass(frozen=True, eq=False)
class Target:
    """The rows that a rule should pick out."""

    members: Mask
    weights: Floats

    def f1(self, passed: Mask) -> float:
        return float(2 * self.weights @ (passed & self.members) / self.scale(passed))

    def scale(self, passed: Mask) -> float:
        """Return the denominator of F1."""
        return float(self.weights @ passed + self.weights @ self.members)

    def rule(
        self, conditions: Sequence[Condition], passed: Mask, joiner: Literal["and", "or"] = "and"
    ) -> Rule | None:
        guess = self.f1(np.ones_like(passed))
        if not conditions or self.f1(passed) < guess + _LEAST_PROGRESS * (1 - guess):
            return None
        hits = self.weights[passed & self.members].sum()
        precision, recall = (
            float(hits / self.weights[rows].sum()) for rows in (passed, self.members)
        )
        return Rule(tuple(conditions), precision, recall, joiner)


@dataclass(frozen=True, eq=False)
class _Test:
    column: Coded
    condition: Condition
    passed: Mask


def find_rule(columns: Sequence[Coded], target: Target) -> Rule | None:
    """Add the best condition, fit the earlier ones anew beside it, and repeat."""
    everything = np.ones_like(target.members)

    def passing(tests: Sequence[_Test]) -> Mask:
        return np.logical_and.reduce([everything, *(test.passed for test in tests)])

    def extended(tests: list[_Test], f1: float) -> list[_Test]:
        free = [c for c in columns if all(c is not test.column for test in tests)]
        return tests + _best_test(free, target, passing(tests), f1)

    def score(tests: Sequence[_Test]) -> float:
        return target.f1(passing(tests)) - LEAST_GAIN * len(tests)

    def refitted(tests: list[_Test]) -> list[_Test]:
        for _ in range(max(2, len(tests))):
            others = tests[1:]
            tests = max(extended(others, target.f1(passing(tests))), tests, others, key=score)
        return tests

    best: list[_Test] = []
    # Conditions that were never tightened lose few members, which later ones cannot win back.
    loose: list[_Test] = []
    for _ in range(MOST_CONDITIONS):
        starts = [extended(best, target.f1(passing(best)))] if best else []
        loose = extended(loose, target.f1(passing(loose)))
        best = max(best, *map(refitted, [*starts, loose]), key=score)
        if target.f1(passing(best)) > 1 - LEAST_GAIN:
            break
    best.sort(key=lambda test: columns.index(test.column))
    return target.rule([test.condition for test in best], passing(best))


def _best_test(columns: Sequence[Coded], target: Target, passed: Mask, f1: float) -> list[_Test]:
    """Return the test that best narrows the rows `passed`, or nothing if there are no columns."""
    gains = target.weights * passed * (2 * target.members - f1)
    unit = 2 * target.weights @ target.members  # about the gain that raises F1 by 1
    offers: list[tuple[float, tuple | None, Coded, Floats]] = []
    for column in columns:
        totals = column.totals(gains)
        find = _best_levels if column.kind == "category" else _best_range
        offers.append((*find(totals, LEAST_GAIN * unit), column, totals))
        if column.codes.max() == column.gap:
            offers.append((totals[-1], None, column, totals))
    if not offers:
        return []
    _, choice, column, totals = max(offers, key=lambda offer: offer[0])
    if choice is None:
        return [_Test(column, Condition(column.name, "missing"), column.codes == column.gap)]
    if column.kind == "category":
        return [_level_test(column, *choice)]
    occupied = np.flatnonzero(totals[:-1])
    return _range_test(column, totals, occupied, choice, _ROUNDING_LOSS * unit)


def _best_levels(totals: Floats, price: float) -> tuple[float, tuple]:
    """Return the gain, and a few levels to keep or to drop."""
    offers = []
    for is_kept, base, changes in (True, 0, totals[:-1]), (False, totals.sum(), -totals[:-1]):
        order = np.argsort(-changes, kind="stable")[:_MOST_LEVELS]
        # On a tie, "is" beats "is not".
        costs = price * (np.arange(len(order)) + (0 if is_kept else 0.5))
        for count, gain in enumerate(base + np.cumsum(changes[order]) - costs, start=1):
            offers.append((gain, (is_kept, np.sort(order[:count]))))
    return max(offers, key=lambda offer: offer[0], default=(-np.inf, ()))


def _level_test(column: Coded, is_kept: bool, codes: Floats) -> _Test:
    levels = tuple(column.levels[code] for code in codes)
    condition = Condition(column.name, "in" if is_kept else "not in", levels)
    return _Test(column, condition, np.isin(column.codes, codes, invert=not is_kept))


def _best_range(totals: Floats, price: float) -> tuple[float, tuple]:
    """Return the gain, and the start and stop of the best stretch of levels."""
    running = np.append(0, np.cumsum(totals[:-1]))
    stop = int((running - np.minimum.accumulate(running)).argmax())
    offers = [
        (running.max(), (0, int(running.argmax()))),
        (running[-1] - running.min(), (int(running.argmin()), len(running) - 1)),
        (
            running[stop] - running[: stop + 1].min() - price,
            (int(running[: stop + 1].argmin()), stop),
        ),
    ]
    return max(offers, key=lambda offer: offer[0])


def _range_test(
    column: Coded, totals: Floats, occupied: Floats, stretch: tuple, tolerance: float
) -> list[_Test]:
    running = np.append(0, np.cumsum(totals[:-1]))

    def bound(cut: int) -> float | None:
        """Return a round value near the middle of the empty space before level `cut`."""
        at = np.searchsorted(occupied, cut)
        if at in (0, len(occupied)):
            return None
        below, above = column.levels[occupied[at - 1 : at + 1]]
        middle = below / 2 + above / 2
        for step in column.steps(max(np.ptp(column.levels) / 4, column.is_whole)):
            # The second choice suits whole numbers: "> 1" for a cut between 1 and 2.
            for value in column.rounded(middle, step), column.rounded(middle - step / 2, step):
                moved = int(np.searchsorted(column.levels, value, side="right"))
                if (
                    np.abs(np.diff(running[min(cut, moved) : max(cut, moved) + 1])).sum()
                    <= tolerance
                ):
                    return value
        return float(below)

    low, high = map(bound, stretch)
    if stretch[0] >= stretch[1] or (low is None and high is None):
        return []
    operator: Any = "<=" if low is None else ">" if high is None else "between"
    values = tuple(column.shown(value) for value in (low, high) if value is not None)
    within = (column.levels > (-np.inf if low is None else low)) & (
        column.levels <= (np.inf if high is None else high)
    )
    if column.is_whole and len(within) <= _MOST_CODES and within.sum() == 1:
        operator, values = "=", (column.shown(column.levels[within][0]),)
    condition = Condition(column.name, operator, values)
    return [_Test(column, condition, np.append(within, False)[column.codes])]
