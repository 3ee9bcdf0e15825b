"""The benchmark's figures. They use no pyplot, so they open no window and keep no state."""

from collections.abc import Mapping
from itertools import cycle, product

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import LogLocator, NullFormatter

from automlclust.benchmark._statistics import critical_difference, mean_ranks, nemenyi_p
from automlclust.report import COLOURS, MARKERS


def box_plot(scores: pd.DataFrame, label: str, higher_is_better: bool = True) -> Figure:
    """Draw one box per column, the best median at the top, with a diamond at the mean."""
    order = pd.DataFrame({"median": scores.median(), "mean": scores.mean()})
    order = order.sort_values(["median", "mean"], ascending=higher_is_better).index
    figure, ax = _canvas(7, 1 + 0.32 * len(order))
    ax.boxplot(
        [scores[method].dropna() for method in order],
        tick_labels=[_literal(method) for method in order],
        orientation="horizontal",
        widths=0.6,
        showmeans=True,
        medianprops={"color": COLOURS[0], "linewidth": 2},
        meanprops={"marker": "D", "markersize": 4, "mfc": COLOURS[5], "mec": "none"},
        flierprops={"markersize": 3, "markeredgecolor": "grey"},
    )
    better = "higher" if higher_is_better else "lower"
    ax.set_xlabel(f"{label} ({better} is better); bar: median, diamond: mean")
    return figure


def rank_diagram(scores: pd.DataFrame, label: str, higher_is_better: bool = True) -> Figure:
    """Draw mean ranks. A bar joins methods that Nemenyi's test cannot tell apart."""
    from scikit_posthocs import critical_difference_diagram

    scores = scores.rename(columns=_literal)
    figure, ax = _canvas(9, 1.6 + 0.2 * scores.shape[1])
    critical_difference_diagram(
        mean_ranks(scores, higher_is_better),
        nemenyi_p(scores),
        ax=ax,
        label_fmt_left="{label} ({rank:.2f}) ",
        label_fmt_right=" ({rank:.2f}) {label}",
        color_palette=dict.fromkeys(scores.columns, "#444444"),
        crossbar_props={"color": COLOURS[0], "linewidth": 3},
    )
    difference = critical_difference(scores)
    ax.set_title(f"Mean rank by {label}; critical difference {difference:.2f}", pad=28)
    return figure


def time_plot(seconds: pd.DataFrame, sizes: pd.DataFrame) -> Figure:
    """Draw each method's median time against each column of `sizes`, in up to six bins."""
    figure = Figure((10, 4), layout="constrained")
    axes = figure.subplots(1, sizes.shape[1], sharey=True)
    for ax, (name, size) in zip(axes, sizes.items(), strict=True):
        bins = np.ceil(6 * size.rank(method="max", pct=True))
        _lines(ax, seconds.groupby(bins).median().set_axis(size.groupby(bins).median()))
        ax.set(xlabel=str(name).capitalize(), xscale="log", yscale="log")
        for axis in ax.xaxis, ax.yaxis:
            axis.set_major_locator(LogLocator(subs=(1, 3)))
            axis.set_major_formatter("{x:,.10g}")
            axis.set_minor_formatter(NullFormatter())
    axes[0].set_ylabel("CPU seconds, median")
    _legend(figure, axes[0], seconds.columns)
    return figure


def curve_plot(panels: Mapping[str, pd.DataFrame], x_label: str, y_label: str) -> Figure:
    """Draw each table's columns against its index, in a panel of its own."""
    figure = Figure((10, 3.4), layout="constrained")
    axes = figure.subplots(1, len(panels), sharey=True, squeeze=False)[0]
    for ax, (title, curves) in zip(axes, panels.items(), strict=True):
        _lines(ax, curves)
        ax.set(title=title, xlabel=x_label)
    axes[0].set_ylabel(y_label)
    _legend(figure, axes[-1], curves.columns)
    return figure


def _lines(ax: Axes, curves: pd.DataFrame) -> None:
    styles = cycle(product(("-", "--", ":"), zip(COLOURS, MARKERS, strict=True)))
    for name, (dashes, (colour, marker)) in zip(curves, styles, strict=False):
        every = 1 + len(curves) // 10
        ax.plot(curves[name], dashes, color=colour, marker=marker, markersize=4, markevery=every)
    ax.spines[["top", "right"]].set_visible(False)


def _legend(figure: Figure, ax: Axes, names: pd.Index) -> None:
    figure.legend(ax.lines, map(_literal, names), loc="outside right center", frameon=False)


def _canvas(width: float, height: float) -> tuple[Figure, Axes]:
    figure = Figure((width, height), layout="constrained")
    ax = figure.subplots()
    ax.spines[["top", "right"]].set_visible(False)
    return figure, ax


def _literal(name: object) -> str:
    """Keep a dollar sign in a method's name from starting a formula."""
    return str(name).replace("$", r"\$")
