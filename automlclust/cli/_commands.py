"""The two commands: fit and predict."""

import os
from argparse import Namespace
from itertools import combinations
from pathlib import Path

import polars as pl

import automlclust
from automlclust._loading import load_model
from automlclust._saving import save_model
from automlclust._typing import Ints
from automlclust.cli._features import LABEL_COLUMN, features_to_fit, features_to_predict
from automlclust.cli._readers import read_table
from automlclust.cli._summary import print_fit, print_prediction
from automlclust.cli._table import Table, unused_name
from automlclust.cli._writers import check_writable, write_table


def fit(options: Namespace) -> None:
    table = _read(options)
    features, weights = features_to_fit(table, options)
    model = automlclust.AutoClusterer(column_weights=weights)
    model.set_params(**{k: v for k, v in vars(options).items() if k in model.get_params()})
    model.fit(features.X)
    _write(table, model.labels_, options.output)
    if options.save:
        encoding = table.dialect.encoding if table.dialect else "utf-8"
        save_model(model, options.save, {"columns": features.readings, "encoding": encoding})
    if options.report:
        model.report(options.report)
    print_fit(model, features, table.notes + features.notes, options)


def predict(options: Namespace) -> None:
    model, readings = load_model(options.model)
    if not readings.get("encoding", "utf").startswith("utf"):
        # Another code page would turn the same bytes into other categories.
        options.code_pages = [readings["encoding"]]
    table = _read(options)
    features = features_to_predict(table, options, model, readings.get("columns", {}))
    labels = model.predict(features.X)
    _write(table, labels, options.output)
    print_prediction(model, labels, table.notes + features.notes, options)


def _read(options: Namespace) -> Table:
    """Read the input, having made sure that the results will have somewhere to go."""
    inputs = {"the input": options.file, "the model": options.model}
    outputs = {"--output": options.output, "--save": options.save, "--report": options.report}
    paths = {role: path.expanduser() for role, path in (inputs | outputs).items() if path}
    for (first, path), (second, other) in combinations(paths.items(), 2):
        if second in outputs and _is_same_file(path, other):
            raise ValueError(f"{second} would overwrite {first}, {path}. Choose another name.")
    for path in (paths[role] for role in outputs if role in paths):
        if path.is_dir() or not path.parent.is_dir():
            fault = "it is a folder" if path.is_dir() else f"there is no folder {path.parent}"
            raise ValueError(f"Cannot write {path}: {fault}.")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise ValueError(f"Cannot write {path}: it is read-only, or its folder is.")
    table = read_table(paths["the input"], options)
    if options.output:
        check_writable(table, options.output)
    return table


def _is_same_file(path: Path, other: Path) -> bool:
    if path.exists() and other.exists():
        return path.samefile(other)
    return path.resolve() == other.resolve()


def _write(table: Table, labels: Ints, path: Path | None) -> None:
    if path is None:
        return
    name = unused_name(LABEL_COLUMN, {name.lower() for name in table.cells.columns})
    if name != LABEL_COLUMN:
        table.notes.append(f"The file has a column {LABEL_COLUMN!r}, so the new one is {name!r}.")
    write_table(table, pl.Series(name, labels), path)
