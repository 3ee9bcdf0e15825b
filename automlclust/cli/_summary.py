"""Print what a command found, for a person or as JSON."""

import json
import math
import sys
from argparse import Namespace
from typing import Any

import numpy as np
import pandas as pd

from automlclust._typing import Ints
from automlclust.cli._features import Features
from automlclust.explain import counted

_LISTED = 12


def print_fit(model: Any, features: Features, notes: list[str], options: Namespace) -> None:
    left_out = {name: why.replace("weight 0", "ignored") for name, why in model.left_out_.items()}
    # As the model read them, if it keeps cells: a postcode's numbers are categories.
    kept = model.clustering_.findings.excerpt.table
    dtypes = features.X.dtypes.to_dict() | ({} if kept is None else kept.dtypes.to_dict())
    used = {name: _kind(dtypes[name]) for name in features.X if name not in left_out}
    facts = _counts(model, model.labels_) | {
        "confidence": model.confidence_,
        "cvi": model.cvi_,
        "score": model.best_score_ if math.isfinite(model.best_score_) else None,
        "config": model.best_config_,
        "columns": used,
        "left_out": left_out,
    }
    count = model.n_clusters_
    found = f"{count} clusters" if count > 1 else "no separate clusters"
    sure = "" if model.confidence_ is None else f" (confidence {model.confidence_:.2f})"
    lines = [f"Found {found} in {facts['n_rows']:,} rows{sure}.", *_size_lines(facts)]
    if 1 < count <= _LISTED and not options.json:
        for at, cluster in enumerate(model.describe().clusters[:count], start=1):
            lines[at] += f"  typically {cluster.rule}" if cluster.rule else ""
    if count > 1:
        config = model.best_config_
        lines.append(f"Algorithm: {config['algorithm']}; preprocessing: {config['view']}")
    elif model.n_clusters is None:
        lines.append("To divide the rows all the same, pass a range such as -k 2-8.")
    for kind, title in [("number", "Numbers"), ("date", "Dates"), ("category", "Categories")]:
        lines += _listing(title, [name for name in used if used[name] == kind])
    lines += _listing("Left out", [f"{name} ({why})" for name, why in left_out.items()])
    _print(facts, lines, notes, options)


def print_prediction(model: Any, labels: Ints, notes: list[str], options: Namespace) -> None:
    facts = _counts(model, labels)
    rows = counted(len(labels), "row")
    _print(facts, [f"Labelled {rows}.", *_size_lines(facts)], notes, options)


def _kind(dtype: Any) -> str:
    if dtype.kind == "M":
        return "date"
    is_number = pd.api.types.is_any_real_numeric_dtype(dtype) or dtype.kind == "m"
    return "number" if is_number else "category"


def _counts(model: Any, labels: Ints) -> dict[str, Any]:
    noise, *sizes = np.bincount(labels + 1, minlength=model.n_clusters_ + 1).tolist()
    return {"n_rows": len(labels), "n_clusters": len(sizes), "sizes": sizes, "n_noise": noise}


def _size_lines(facts: dict[str, Any]) -> list[str]:
    sizes, total = facts["sizes"], facts["n_rows"]
    groups = [(f"cluster {label}", size) for label, size in enumerate(sizes[:_LISTED])]
    if rest := sizes[_LISTED:]:
        groups.append((f"{len(rest)} more", sum(rest)))
    if facts["n_noise"]:
        groups.append(("noise (-1)", facts["n_noise"]))
    return [f"  {name:<10} {size:>11,} {size / total:>7.1%}" for name, size in groups]


def _listing(title: str, items: list[str]) -> list[str]:
    more = f" and {len(items) - _LISTED:,} more" if len(items) > _LISTED else ""
    return [f"{title}: {', '.join(items[:_LISTED])}{more}"] if items else []


def _print(facts: dict[str, Any], lines: list[str], notes: list[str], options: Namespace) -> None:
    for note in notes:
        print(f"automlclust: note: {note}", file=sys.stderr)
    if options.json:
        print(json.dumps(facts | {"notes": notes}, indent=2, default=lambda value: value.tolist()))
        return
    written = [str(path) for path in (options.output, options.save, options.report) if path]
    for line in lines + _listing("Wrote", written):
        # Column names come from the file, and must not steer the terminal.
        print("".join(letter if letter.isprintable() else " " for letter in line))
