"""What the plots have in common."""

from typing import Any

from matplotlib.axes import Axes

from automlclust.explain import printable

# From the palettes of Okabe and Ito and of Paul Tol, both made for colour-blind readers.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", "#332288", "#999933")
MARKERS = ("o", "s", "^", "D", "v", "p", "<", ">")
BLUE, ACCENT, GREY = COLOURS[0], COLOURS[5], "#8a8a8a"
# For any text that may hold the user's own: a dollar sign must not start a formula.
LITERAL: dict[str, Any] = {"parse_math": False, "usetex": False}
# Profiles and trees show this many of the largest clusters, and the map names as many.
MOST_CLUSTERS = 100


def axes_or_new(ax: Axes | None, width: float = 6.4, height: float = 4.2) -> Axes:
    if ax is not None:
        return ax
    import matplotlib.pyplot as plt

    return plt.subplots(figsize=(width, height), layout="constrained")[1]


def finish(ax: Axes, title: str, x: str = "", y: str = "") -> Axes:
    ax.set_title(title, loc="left", fontsize="medium", **LITERAL)
    ax.set_xlabel(x, **LITERAL)
    ax.set_ylabel(y, **LITERAL)
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def say_why_empty(ax: Axes | None, reason: str) -> Axes:
    """Fill the place of a plot that has nothing to show, so that a grid of plots still draws."""
    ax = axes_or_new(ax, height=1.2)
    ax.text(0.5, 0.5, reason, ha="center", va="center", wrap=True, transform=ax.transAxes)
    ax.set_axis_off()
    return ax


def size_in_points(ax: Axes) -> tuple[float, float]:
    return ax.bbox.width * 72 / ax.figure.dpi, ax.bbox.height * 72 / ax.figure.dpi


def shortened(text: str, most: int) -> str:
    """Cut the middle, since long names often differ only at their ends."""
    text = printable(text)
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-((most - 1) // 2) :]}"
