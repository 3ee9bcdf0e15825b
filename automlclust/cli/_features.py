"""Make the estimator's input from a file's table."""

from argparse import Namespace
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import polars as pl

from automlclust.cli._columns import ColumnReader, Reading, category_reading
from automlclust.cli._table import Table
from automlclust.inputs import as_rows

LABEL_COLUMN = "cluster"
_LISTED_NAMES = 12
# These metrics take all columns as they are, so an ignored one is dropped, not given weight 0.
_UNWEIGHTED_METRICS = ("levenshtein", "precomputed")


@dataclass(frozen=True, eq=False)
class Features:
    X: pd.DataFrame
    readings: dict[str, Reading]
    notes: list[str]


def features_to_fit(table: Table, options: Namespace) -> tuple[Features, dict[str, float] | None]:
    """Return the typed table and the column weights."""
    names, metric = table.cells.columns, getattr(options, "metric", "auto")
    weights = dict(_weight(text, names) for text in options.weight)
    weights |= dict.fromkeys(_listed(options.ignore, names, "--ignore"), 0.0)
    if earlier := [name for name in names if name == LABEL_COLUMN and name not in weights]:
        weights[LABEL_COLUMN] = 0.0
    ignored = {name for name, weight in weights.items() if weight == 0}
    if len(ignored) == len(names):
        raise ValueError("Every column is ignored.")
    categories = {*table.categories, *_listed(options.categories, names, "--categories")}
    cells = table.cells[table.data]
    if metric in _UNWEIGHTED_METRICS:
        cells = cells.drop(ignored)
        weights = {name: weight for name, weight in weights.items() if weight}
    known = dict.fromkeys(categories, category_reading(keeps_na=False))
    features = _typed(cells, table, options, metric, known, ignored)
    if earlier:
        features.notes.append(
            f"The column {LABEL_COLUMN!r} takes no part, as it looks like an earlier result. "
            f"--weight {LABEL_COLUMN}=1 uses it."
        )
    return features, weights or None


def features_to_predict(
    table: Table, options: Namespace, model: Any, readings: Mapping[str, Reading]
) -> Features:
    """Return the model's columns, found by name where both sides have names."""
    cells = table.cells[table.data]
    wanted = list(getattr(model, "feature_names_in_", []))
    has_names = bool(wanted)
    if has_names and table.header:
        ignored = set(model.left_out_)
        cells = _by_name(cells, wanted, ignored)
    else:
        count = getattr(model, "n_features_in_", 1)
        if cells.width != count:
            raise ValueError(
                f"The model needs {count} columns, and {options.file} has {cells.width}. "
                "Without names on both sides, they are matched by position."
            )
        ignored = (
            set(model.left_out_)
            if has_names
            else {cells.columns[at] for at in range(count) if at in model.left_out_}
        )
        cells = cells.rename(dict(zip(cells.columns, wanted, strict=False)))
    features = _typed(cells, table, options, model.metric, readings, ignored)
    if not has_names:
        features.X.columns = range(cells.width)
    return features


def _typed(
    cells: pl.DataFrame,
    table: Table,
    options: Namespace,
    metric: str,
    known: Mapping[str, Reading],
    ignored: Collection[str],
) -> Features:
    if metric == "levenshtein":
        if cells.width != 1:
            raise ValueError("--metric levenshtein needs one column. --ignore the others.")
        strings = cells.to_series().cast(pl.String).fill_null("")
        return Features(pd.DataFrame({strings.name: strings.to_list()}), {}, [])
    as_text = [c.name for c in cells if c.name in known and known[c.name]["kind"] == "category"]
    cells = cells.with_columns(
        *(cells[name].cast(pl.String) for name in as_text if name not in ignored),
        *(pl.Series(c.name, np.full(len(c), np.nan)) for c in cells if c.name in ignored),
    )
    reader = ColumnReader(
        table.row_numbers[table.data],
        {"number": options.decimal, "date": options.dates},
        table.dialect.separator if table.dialect else None,
    )
    typed = reader.read(cells, known).with_columns(pl.col(pl.Decimal).cast(pl.Float64))
    return Features(as_rows(typed), reader.readings, reader.notes)


def _by_name(cells: pl.DataFrame, wanted: list[str], optional: Collection[str]) -> pl.DataFrame:
    found = {name: _find(name, cells.columns) for name in wanted}
    if missing := [name for name in wanted if found[name] is None and name not in optional]:
        raise ValueError(
            f"The model needs the columns {_some(missing)}. The file has {_some(cells.columns)}."
        )
    absent = pl.Series(dtype=pl.Float64).extend_constant(None, len(cells))
    return pl.DataFrame({name: cells[own] if own else absent for name, own in found.items()})


def _find(name: str, names: list[str]) -> str | None:
    """Return the column of this name, in another letter case if there is just one such."""
    if name in names:
        return name
    alike = [other for other in names if other.casefold() == name.strip().casefold()]
    return alike[0] if len(alike) == 1 else None


def _column(name: str, names: list[str], option: str) -> str:
    if found := _find(name, names):
        return found
    raise ValueError(f"{option} names {name!r}, but the columns are {_some(names)}.")


def _listed(values: Iterable[str], names: list[str], option: str) -> list[str]:
    """Split at commas, except in a value that is a column's whole name."""
    parts = [part for text in values for part in ([text] if text in names else text.split(","))]
    return [_column(part, names, option) for part in parts]


def _weight(text: str, names: list[str]) -> tuple[str, float]:
    name, _, number = text.rpartition("=")
    try:
        weight = float(number)
    except ValueError:
        raise ValueError(
            f"--weight takes a column and a number, as in age=2, not {text!r}."
        ) from None
    return _column(name, names, "--weight"), weight


def _some(names: list[str]) -> str:
    more = f" and {len(names) - _LISTED_NAMES:,} more" if len(names) > _LISTED_NAMES else ""
    return ", ".join(map(repr, names[:_LISTED_NAMES])) + more
