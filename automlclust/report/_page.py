"""The report: one HTML file that needs no network and runs no script."""

import base64
import io
import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd
from jinja2 import Environment, PackageLoader, StrictUndefined
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.colors import to_hex
from matplotlib.figure import Figure

from automlclust._files import atomic_write
from automlclust.explain import (
    Cluster,
    Description,
    column_title,
    counted,
    exact,
    percent,
    printable,
)
from automlclust.report._draw_map import draw_rows
from automlclust.report._draw_profiles import SHADES
from automlclust.report._draw_search import draw_scores
from automlclust.report._map import cluster_map
from automlclust.report._profiles import cluster_profiles
from automlclust.report._style import COLOURS, GREY, shortened
from automlclust.result import ONE_CLUSTER, Clustering, leaderboard_table

# Small, so that the lettering can still be read when a phone shrinks the picture.
_INCHES = 5.4
_DPI = 200
_EXAMPLE_COLUMNS = 8


def write_report(
    path: str | os.PathLike[str],
    clustering: Clustering,
    description: Description,
    names: Sequence[Any] | None = None,
) -> None:
    with atomic_write(path) as temporary:
        temporary.write_text(_render(clustering, description, names), encoding="utf-8")


def _render(clustering: Clustering, description: Description, names: Sequence[Any] | None) -> str:
    findings, layout = clustering.findings, cluster_map(clustering, names)
    answers = leaderboard_table(findings.alternatives, findings.sample.weights)
    n_scored = sum(np.isfinite(score) for _, score in findings.score_by_count)
    has_curve = n_scored > 1 and clustering.answer.n_clusters > 1
    template = _environment().get_template("report.html")
    return template.render(
        description=description,
        n_clusters=clustering.answer.n_clusters,
        layout=layout,
        # The page writes the user's names itself: a browser has fonts for every script.
        map_picture=_picture(partial(draw_rows, layout), 0.8),
        colours=[*(COLOURS[style] for style in layout.styles), GREY],
        profiles=cluster_profiles(clustering, description, names),
        answers=list(answers.itertuples()),
        chosen=clustering.chosen,
        one_cluster=ONE_CLUSTER,
        scores_picture=_picture(partial(draw_scores, clustering), 0.5) if has_curve else None,
    )


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("automlclust.report"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(
        counted=counted,
        examples=_examples,
        percent=percent,
        plain=lambda value: printable(str(value)),
        shade=lambda contrast: to_hex(SHADES((contrast + 1) / 2)),
        shortened=shortened,
    )
    return environment


def _picture(draw: Callable[[Axes], Axes], height_ratio: float) -> str:
    """Draw without pyplot, and return a PNG in base64."""
    figure = Figure((_INCHES, _INCHES * height_ratio), _DPI, layout="constrained")
    canvas, file = FigureCanvasAgg(figure), io.BytesIO()
    draw(figure.subplots())
    canvas.print_png(file, metadata={"Software": None})
    return base64.b64encode(file.getvalue()).decode()


def _examples(cluster: Cluster) -> list[list[str]]:
    """Return the typical rows, one to a column, with the cluster's own features on top."""
    leading, rows = [feature.column for feature in cluster.features], cluster.typical
    order = np.argsort([name not in leading for name in rows.columns], kind="stable")
    shown = rows.iloc[:, order[:_EXAMPLE_COLUMNS]]
    return [[column_title(name), *map(_cell, cells)] for name, cells in shown.items()]


def _cell(value: Any) -> str:
    if pd.isna(value):
        return "missing"
    if isinstance(value, float):
        return exact(float(f"{value:.4g}") if abs(value) < 100 else round(value, 2))
    return exact(value) if isinstance(value, pd.Timestamp) else str(value)
