"""Draw the map."""

from itertools import islice

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patheffects import withStroke
from scipy.spatial.distance import cdist

from automlclust.report._map import ClusterMap
from automlclust.report._style import (
    COLOURS,
    GREY,
    MARKERS,
    MOST_CLUSTERS,
    axes_or_new,
    finish,
    shortened,
    size_in_points,
)

_INK = "#1a1a1a"
# Where a number may go, in its own heights from its cluster: on it, or on widening circles.
_ANGLES = np.radians([90, 45, 135, 0, 180, 315, 225, 270])
_OFFSETS = np.concatenate(
    [[[0, 0]], *(r * np.c_[np.cos(_ANGLES), np.sin(_ANGLES)] for r in (1.1, 2.2, 3.3, 4.4))]
)


def draw_map(layout: ClusterMap, ax: Axes | None = None) -> Axes:
    ax = axes_or_new(ax, height=5.2)
    title = "\n".join(filter(None, [layout.method, layout.coverage]))
    finish(ax, title, *(shortened(name, 50) for name in layout.columns))
    return draw_rows(layout, ax)


def draw_rows(layout: ClusterMap, ax: Axes) -> Axes:
    """Draw the part of the map that has none of the user's text in it."""
    size = float(np.clip(0.15 * np.prod(size_in_points(ax)) / len(layout.xy), 5, 36))
    if len(outliers := layout.xy[layout.labels < 0]):
        x, y = outliers.T
        ax.scatter(x, y, max(size, 12), GREY, marker="x", lw=0.7, label="Outliers")
        ax.legend(handles=ax.collections[-1:], loc="best", fontsize="small", handletextpad=0.1)
    for cluster in layout.anchors:
        style, (x, y) = layout.styles[cluster], layout.xy[layout.labels == cluster].T
        # A colour that comes again gets another marker.
        marker = MARKERS[(style + np.sum(layout.styles[:cluster] == style)) % len(MARKERS)]
        # The few rows of a small cluster must not get lost.
        area, name = max(size, 14) if len(x) < 20 else size, f"Cluster {cluster}"
        ax.scatter(x, y, area, COLOURS[style], marker=marker, lw=0, alpha=0.8, label=name)
    ax.set_xscale("log" if layout.is_log[0] else "linear")
    ax.set_yscale("log" if layout.is_log[1] else "linear")
    for axis in (ax.xaxis, ax.yaxis)[len(layout.columns) :]:
        axis.set_ticks([])
    ax.spines[["top", "right"]].set_visible(not layout.columns)
    ax.spines[:].set_color(GREY)
    ax.margins(0.06)
    _number_clusters(layout, ax)
    return ax


def _number_clusters(layout: ClusterMap, ax: Axes) -> None:
    """Write each number on its cluster, or beside it if it would hide the rows or a number."""
    side = min(size_in_points(ax)) / np.sqrt(max(len(layout.anchors), 1))
    height = float(np.clip(side / 5, 8, 13))
    room = height * (1.1 if len(layout.anchors) <= 10 else 1.5)
    ax.autoscale_view()
    per_pixel = 72 / ax.figure.dpi
    rows, frame = ax.transData.transform(layout.xy) * per_pixel, ax.bbox.get_points() * per_pixel
    taken = np.full((1, 2), -np.inf)
    for cluster, anchor in islice(layout.anchors.items(), MOST_CLUSTERS):
        spots = ax.transData.transform(anchor) * per_pixel + height * _OFFSETS
        members = layout.labels == cluster
        is_near = cdist(spots, rows) < 0.7 * height
        costs = (
            np.hypot(*_OFFSETS.T)
            + 3 * (is_near[:, members].mean(axis=1) > 0.7)
            + 3 * is_near[:, ~members].sum(axis=1) / (is_near.sum(axis=1) + 1)
            + 20 * (cdist(spots, taken).min(axis=1) < room)
            + 20 * np.any((spots < frame[0] + height / 2) | (spots > frame[1] - height / 2), axis=1)
        )
        best = int(costs.argmin())
        taken = np.r_[taken, spots[[best]]]
        line = {"arrowstyle": "-", "color": GREY, "lw": 0.7, "shrinkA": 0, "shrinkB": 0}
        ax.annotate(
            str(cluster),
            tuple(anchor),
            tuple(height * _OFFSETS[best]),
            textcoords="offset points",
            ha="center",
            va="center_baseline",
            color=_INK,
            size=height,
            weight="bold",
            path_effects=[withStroke(linewidth=height / 3.5, foreground="white")],
            arrowprops=line if best > len(_ANGLES) else None,
        ).set_in_layout(False)
