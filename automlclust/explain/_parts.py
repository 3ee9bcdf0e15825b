"""What is said about one cluster. All text is plain, and none of it is escaped."""

from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from automlclust.explain._words import column_title, exact, percent


@dataclass(frozen=True)
class Feature:
    """A column in which a cluster differs from the other rows.

    Attributes
    ----------
    column
        The user's name for it, or its position in an array.
    kind
        For "number" and "date", `inside` and `outside` are medians. For the others they are the
        shares of rows that have the category `level`, a gap, or a nonzero value.
    strength
        From 0 to 1: the share of the cluster's rows less the share of the other rows, in the
        range or category where that is largest.
    inside, outside
        The figure for the cluster, and for all other rows.
    summary
        The difference in words, without the column's name.
    """

    column: Any
    kind: Literal["number", "date", "category", "gap", "nonzero"]
    strength: float
    inside: Any
    outside: Any
    summary: str
    level: str | None = None

    def __str__(self) -> str:
        return f"{column_title(self.column)}: {self.summary}"


@dataclass(frozen=True)
class Condition:
    """A test on one column. A gap passes only "missing" and "not in".

    Attributes
    ----------
    operator, values
        "=", ">" and "<=" have one value, and "between" has two: ``low < x <= high``. "in" and
        "not in" have categories. "missing" and "nonzero" have none. Dates are in their column's
        local time.
    """

    column: Any
    operator: Literal["=", ">", "<=", "between", "in", "not in", "missing", "nonzero"]
    values: tuple[Any, ...] = ()

    def __str__(self) -> str:
        name, operator = column_title(self.column), self.operator
        if operator in ("missing", "nonzero"):
            return f"{name} is {'missing' if operator == 'missing' else 'present'}"
        if operator in ("in", "not in"):
            levels = ", ".join(f'"{level}"' for level in self.values)
            if len(self.values) == 1:
                return f"{name} {'is' if operator == 'in' else 'is not'} {levels}"
            return f"{name} is {'one' if operator == 'in' else 'none'} of {levels}"
        if operator == "between":
            return f"{exact(self.values[0])} < {name} <= {exact(self.values[1])}"
        return f"{name} {operator} {exact(self.values[0])}"


@dataclass(frozen=True)
class Rule:
    """One to three conditions that pick out a cluster.

    Attributes
    ----------
    precision
        The share of the rows that pass which are in the cluster.
    recall
        The share of the cluster's rows that pass.
    joiner
        Whether a row must meet all conditions or, for sparse data, any of its "nonzero" ones.
    """

    conditions: tuple[Condition, ...]
    precision: float
    recall: float
    joiner: Literal["and", "or"] = "and"

    def __str__(self) -> str:
        if self.joiner == "and":
            return " and ".join(map(str, self.conditions))
        *others, last = self.conditions
        return " or ".join([*(column_title(other.column) for other in others), str(last)])

    @property
    def quality(self) -> str:
        return f"precision {percent(self.precision)}, recall {percent(self.recall)}"


@dataclass(frozen=True, eq=False)
class Cluster:
    """One cluster, or with label -1 the outliers.

    Attributes
    ----------
    size, share
        Counted on all rows.
    features
        Strongest first. Differences that chance could explain are left out.
    rule
        None if there are no columns, or if no short rule does much better than guessing.
    typical
        Up to three central rows, indexed by their position in the input. It has no columns for
        sparse data and distances, and no rows for the outliers.
    """

    label: int
    size: int
    share: float
    features: tuple[Feature, ...]
    rule: Rule | None
    typical: pd.DataFrame

    @property
    def name(self) -> str:
        return "Outliers" if self.label < 0 else f"Cluster {self.label}"
