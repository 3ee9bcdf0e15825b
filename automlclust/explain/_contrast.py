"""Contrast each cluster with the other rows, in a table or in a sparse matrix."""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any, TypeAlias

import numpy as np
import pandas as pd
from scipy import sparse

from automlclust._typing import Floats, Ints
from automlclust.explain._columns import Coded
from automlclust.explain._features import (
    MOST_FEATURES,
    feature,
    how_often,
    least_strength,
    strengths,
)
from automlclust.explain._parts import Condition, Feature, Rule
from automlclust.explain._rules import LEAST_GAIN, MOST_CONDITIONS, Target, find_rule

Contrast: TypeAlias = tuple[tuple[Feature, ...], Rule | None]

_RULE_COLUMNS = 12
_TERMS = 8
_LEAST_TERM_ROWS = 3


def table_contrasts(
    table: pd.DataFrame, groups: Ints, weights: Floats, n_groups: int
) -> Iterator[Contrast]:
    """Yield the features and the rule of each group."""
    names = table.columns.tolist()

    def coded(at: int) -> Coded:
        return Coded.of(names[at], table.iloc[:, at])

    by_column = [strengths(coded(at), groups, weights, n_groups) for at in range(len(names))]
    kept = cache(coded)  # only the leading columns, since a table may be very wide
    for group, strength in enumerate(np.transpose(by_column)):
        members = groups == group
        if members.all() or not members.any():
            yield (), None
            continue
        leading = np.argsort(-strength.round(9), kind="stable")[:_RULE_COLUMNS].tolist()
        least = least_strength(members, len(names))
        features = tuple(
            feature(kept(at), members, weights, float(strength[at]))
            for at in leading[:MOST_FEATURES]
            if strength[at] >= least
        )
        yield features, find_rule([kept(at) for at in leading], Target(members, weights))


def sparse_contrasts(
    nonzeros: tuple[Ints, Ints],
    name_of: Callable[[int], Any],
    groups: Ints,
    weights: Floats,
    n_groups: int,
) -> Iterator[Contrast]:
    """Yield the columns that are nonzero most of all in each group, and a rule of them."""
    used, slots = np.unique(nonzeros[0], return_inverse=True)
    shape = len(groups), len(used)
    marks = sparse.csr_array((np.ones(len(slots)), slots, nonzeros[1]), shape=shape).tocsc()
    for group in range(n_groups):
        members = groups == group
        if members.all() or not members.any():
            yield (), None
            continue
        here, elsewhere = ((weights * m) @ marks / (weights @ m) for m in (members, ~members))
        # The ratio keeps words that are common everywhere from leading.
        merit = (here - elsewhere) * np.log((here + 0.01) / (elsewhere + 0.01))
        is_marked = (here > elsewhere) & (members @ marks >= min(_LEAST_TERM_ROWS, members.sum()))
        leading = [
            at for at in np.argsort(-merit * is_marked, kind="stable")[:_TERMS] if is_marked[at]
        ]
        leading.sort(key=lambda at: elsewhere[at] - here[at])
        shares = [(float(here[at]), float(elsewhere[at])) for at in leading]
        names = [name_of(int(used[at])) for at in leading]
        features = tuple(
            Feature(name, "nonzero", a - b, a, b, how_often("present", a, b))
            for name, (a, b) in zip(names, shares, strict=True)
        )
        yield features, _any_of(names, marks[:, leading].toarray().T > 0, Target(members, weights))


def _any_of(names: list[Any], present: Floats, target: Target) -> Rule | None:
    conditions, passed = [], np.zeros_like(target.members)
    for _ in range(min(MOST_CONDITIONS, len(names))):
        scores = [target.f1(passed | rows) for rows in present]
        best = int(np.argmax(scores))
        if scores[best] < target.f1(passed) + LEAST_GAIN:
            break
        conditions.append(Condition(names[best], "nonzero"))
        passed = passed | present[best]
    return target.rule(conditions, passed, "or")
