"""Draw the profiles as a shaded table."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap

from automlclust.report._profiles import Profiles
from automlclust.report._style import (
    LITERAL,
    axes_or_new,
    finish,
    say_why_empty,
    shortened,
    size_in_points,
)

# Blue against orange survives colour blindness, and both ends are light enough for black text.
SHADES = LinearSegmentedColormap.from_list("contrast", ["#5b9fd4", "#f7f7f7", "#f0993a"], N=255)
_SMALLEST_FONT = 5
_IN_CELL: dict[str, Any] = LITERAL | {"ha": "center", "va": "center_baseline", "in_layout": False}


def draw_profiles(profiles: Profiles | None, ax: Axes | None = None) -> Axes:
    if profiles is None:
        return say_why_empty(ax, "There are no columns that tell the clusters apart.")
    k, d = profiles.contrasts.shape
    lengths = np.strings.str_len(profiles.texts).max(axis=0)
    row_height = float(np.clip(8 / k, 0.18, 0.4))
    ax = axes_or_new(ax, max(6.0, 2.8 + d * max(0.6, 0.085 * lengths.max())), 1.9 + k * row_height)
    mesh = ax.pcolormesh(profiles.contrasts, cmap=SHADES, vmin=-1, vmax=1, ec="white", lw=0.5)
    key = ax.figure.colorbar(mesh, ax=ax, shrink=min(1, 12 / k), aspect=15, anchor=(0, 1))
    key.set_ticks([-1, 0, 1], labels=["lower", "like the\nother rows", "higher"], size="small")

    width, height = size_in_points(ax)
    font = min(10, 0.85 * height / k)
    names = [cluster.name for cluster in profiles.clusters]
    step = int(np.ceil(_SMALLEST_FONT / font))
    ax.set_yticks(np.arange(k)[::step] + 0.5, names[::step], size=max(font, _SMALLEST_FONT))
    titles = [shortened(title, 28) for title in profiles.columns]
    slant: dict[str, Any] = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
    fits_level = 6.5 * max(map(len, titles)) < width / d
    ax.set_xticks(np.arange(d) + 0.5, titles, **LITERAL, **({} if fits_level else slant))
    # Column by column, so that long dates do not cost the other columns their figures.
    sizes = np.minimum(min(font, 9), 1.4 * width / d / lengths)
    for row, column in np.ndindex(k, d):
        if sizes[column] >= _SMALLEST_FONT:
            text = profiles.texts[row][column]
            ax.text(column + 0.5, row + 0.5, text, size=sizes[column], color="black", **_IN_CELL)
    ax.set_ylim(k, 0)
    ax.tick_params(length=0)
    ax.spines[:].set_visible(False)
    return finish(ax, "\n".join(filter(None, ["Medians, or shares of rows", profiles.coverage])))
