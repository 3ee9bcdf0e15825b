"""Decide which columns take part, and with what weight."""

import re
from collections.abc import Mapping, Sequence
from numbers import Integral, Real
from typing import Any

import numpy as np

from automlclust._typing import Floats, Ints, Mask

EMPTY = "empty"
NEARLY_EMPTY = "nearly empty"
CONSTANT = "constant"
IDENTIFIER = "identifier"
ZERO_WEIGHT = "weight 0"

HEAD_ROWS = 128
# With fewer rows, measurements are too often distinct and close together by chance.
_ROWS_TO_BE_SURE = 20
# A counter may skip some numbers, as when rows were filtered out.
NUMBERING_SPREAD = 1.25
_MIN_FILLED_SHARE = 0.05
_ROWS_PER_CODE = 4
_WORDS = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+")
# Matched against a name's words in lower case, joined by spaces.
_ENTITY_NAME = re.compile(
    r"(.* )?(id|uid|uuid|guid)|id .*"
    r"|(account|case|client|customer|employee|invoice|item|member|order|patient|phone|product"
    r"|record|row|sample|serial|student|subject|ticket|user) ?(id|no|num|number)"
)
# These may also name a measurement, such as "lines of code", so they count only without repeats.
_KEY_NAME = re.compile(r"(.* )?(key|code|nr)|index|idx|row ?(names?)?|serial|unnamed 0")
_POSTCODE_NAME = re.compile(r"(.* )?(zip|(zip|post|postal) ?code)")
_TIME_NAME = re.compile(r"(.* )?(time|timestamp|ts|epoch)( .*)?")
_REGULAR_SHARE = 0.75
_STEP_TOLERANCE = 0.15


def weights_by_position(
    names: Sequence[Any], column_weights: Mapping[Any, float] | None
) -> dict[int, float]:
    """Check the user's weights and key them by column position."""
    if column_weights is None:
        return {}
    if not isinstance(column_weights, Mapping):
        raise ValueError(f"column_weights must map columns to weights, got {column_weights!r}.")
    # A range finds positions by itself, and may be far too long to list.
    positions: Any = names if isinstance(names, range) else {n: at for at, n in enumerate(names)}
    for name, weight in column_weights.items():
        if not _is_among(name, positions):
            raise ValueError(f"column_weights names the column {name!r}, which is not in the data.")
        if not isinstance(weight, Real) or not 0 <= float(weight) < np.inf:
            raise ValueError(
                f"The weight of column {name!r} must be a finite number >= 0, got {weight!r}."
            )
    weights = {positions[name]: float(weight) for name, weight in column_weights.items()}
    if len(weights) == len(names) and not any(weights.values()):
        raise ValueError("column_weights leaves out every column.")
    return weights


def _is_among(name: Any, positions: Any) -> bool:
    if isinstance(positions, range):
        return isinstance(name, Integral) and int(name) in positions
    return name in positions


def settle_left_out(
    reasons: Mapping[int, str], weights: Mapping[int, float], n_columns: int
) -> dict[int, str]:
    """Let the user's weights overrule `reasons`, and keep identifiers if nothing else varies."""
    left_out = {position: why for position, why in reasons.items() if position not in weights}
    left_out |= {position: ZERO_WEIGHT for position, weight in weights.items() if weight == 0}
    thin = [position for position, why in left_out.items() if why == NEARLY_EMPTY]
    if len(thin) > n_columns - len(left_out):  # Gaps are the rule here, as in a table of ratings.
        left_out = {position: why for position, why in left_out.items() if why != NEARLY_EMPTY}
    if len(left_out) == n_columns:
        left_out = {position: why for position, why in left_out.items() if why != IDENTIFIER}
    return dict(sorted(left_out.items()))


def names_an_entity(name: Any) -> bool:
    return bool(_ENTITY_NAME.fullmatch(_words(name)))


def names_a_postcode(name: Any) -> bool:
    return bool(_POSTCODE_NAME.fullmatch(_words(name)))


def names_a_time(name: Any) -> bool:
    return bool(_TIME_NAME.fullmatch(_words(name)))


def has_telling_name(name: Any) -> bool:
    """Tell whether a column's name says that its numbers may be no measurements."""
    words = _words(name)
    return any(kind.fullmatch(words) for kind in (_ENTITY_NAME, _POSTCODE_NAME, _TIME_NAME))


def _words(name: Any) -> str:
    return " ".join(_WORDS.findall(str(name))).lower()


def is_nearly_empty(n_filled: Any, n_rows: int) -> Any:
    return n_filled < _MIN_FILLED_SHARE * n_rows


def is_nearly_unique(counts: Ints) -> bool:
    """Tell from the rows per value whether values are many, and none of them is common."""
    few_each = counts.mean() < _ROWS_PER_CODE and counts.max() <= 0.1 * counts.sum()
    return bool(len(counts) >= _ROWS_TO_BE_SURE and few_each)


def is_clock(times: Floats) -> bool:
    """Tell whether times only number the rows, as a log's do: distinct, and mostly one step apart.

    Kept, such a column would cut each state of what was logged into its separate spells.
    """
    steps = np.diff(np.sort(times[np.isfinite(times)]))
    if len(steps) + 1 < _ROWS_TO_BE_SURE or not steps.all():
        return False
    return bool(np.mean(np.abs(steps / np.median(steps) - 1) < _STEP_TOLERANCE) > _REGULAR_SHARE)


def may_be_identifiers(head: Floats) -> Mask:
    """Tell from the first rows which columns could consist of distinct integers."""
    ordered = np.sort(head, axis=0)
    repeats = (ordered[1:] == ordered[:-1]).any(axis=0)
    return ~(repeats | (ordered > np.floor(ordered)).any(axis=0))


def may_be_left_out(head: Floats) -> Mask:
    """Tell from the first rows which columns need a full look. Most are cleared here."""
    varies = np.fmin.reduce(head) < np.fmax.reduce(head)
    return ~varies | may_be_identifiers(head)


def number_reason(values: Floats, name: Any) -> str | None:
    """Return why a column of numbers, with NaN for gaps, says nothing about groups, if so."""
    low, high = float(np.fmin.reduce(values)), float(np.fmax.reduce(values))
    if np.isnan(low):
        return EMPTY
    if np.isinf(low) or np.isinf(high):
        return None  # Kept, so that encoding reports it.
    if low == high:
        return CONSTANT
    present = values[~np.isnan(values)]
    if is_nearly_empty(len(present), len(values)):
        return NEARLY_EMPTY
    numbering = len(values) >= _ROWS_TO_BE_SURE and high - low < NUMBERING_SPREAD * len(values)
    is_entity = names_an_entity(name)
    suspect = numbering or is_entity or _KEY_NAME.fullmatch(_words(name))
    if not suspect or (present != np.floor(present)).any():
        return None
    counts = np.unique(present, return_counts=True)[1]
    one_per_row = counts.max() == 1 and len(present) * NUMBERING_SPREAD > len(values)
    return IDENTIFIER if one_per_row or (is_entity and is_nearly_unique(counts)) else None
