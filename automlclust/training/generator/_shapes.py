"""Single figures in the plane, about one unit across."""

import numpy as np
from scipy.spatial import KDTree

from automlclust._typing import Floats
from automlclust.training.generator._parts import (
    Rng,
    chance,
    cloud,
    log_uniform,
    neighbour_distances,
    pick,
    unit_rows,
    wave,
)

STEPS = np.linspace(0, 1, 200)
STEPS.flags.writeable = False

# The corners of one-stroke letters on a 3 by 3 grid, as pairs of digits.
_LETTERS = (
    "02 00 20",
    "02 00 20 22",
    "02 10 22",
    "02 22 00 20",
    "00 02 11 22 20",
    "22 02 01 21 20 00",
    "02 22 12 10",
    "22 02 01 21 01 00 20",
    "02 00 01 21 22 20",
    "01 21 11 12 10",
    "00 02 22 20 00",
    "00 02 22 21 01",
    "00 12 20 00",
)


def polar(radius: Floats | float, angle: Floats) -> Floats:
    return np.c_[radius * np.cos(angle), radius * np.sin(angle)]


def length(path: Floats) -> float:
    return float(np.linalg.norm(np.diff(path, axis=0), axis=1).sum())


def along(path: Floats, fractions: Floats) -> Floats:
    """Find the points at these fractions of a polyline's length."""
    walked = np.r_[0, np.cumsum(np.linalg.norm(np.diff(path, axis=0), axis=1))]
    return np.column_stack([np.interp(fractions * walked[-1], walked, axis) for axis in path.T])


def wandering_path(rng: Rng, turning: float) -> Floats:
    """Draw a smooth path of length 2 whose heading varies by about `turning` radians."""
    heading = turning * wave(rng, STEPS[:, None], 1, rng.uniform(2, 6))[:, 0]
    return np.cumsum(polar(2 / len(STEPS), heading), axis=0)


def any_path(rng: Rng) -> Floats:
    match pick(rng, ["line", "arc", "arc", "ring", "wave", "zigzag", "letter", "free", "free"]):
        case "line":
            return np.c_[STEPS * rng.uniform(1, 2.5), 0 * STEPS]
        case "arc":
            return polar(0.6, STEPS * rng.uniform(1.8, 5.3))
        case "ring":
            return polar(0.5, STEPS * 2 * np.pi) * [1, rng.uniform(0.6, 1)]
        case "wave":
            return np.c_[2 * STEPS, rng.uniform(0.1, 0.35) * np.sin(STEPS * rng.uniform(5, 16))]
        case "zigzag":
            corners = np.arange(rng.integers(3, 7))
            return np.c_[0.4 * corners, rng.uniform(0.3, 0.7) * (corners % 2)]
        case "letter":
            return np.array([list(pair) for pair in pick(rng, _LETTERS).split()], float) / 2
    return wandering_path(rng, rng.uniform(0.5, 1.6))


def stroke(rng: Rng, path: Floats, n: int, width: float, soft: bool, taper: float = 1) -> Floats:
    """Scatter n points along a path, `taper` times as densely at its start as at its end.

    A hard stroke fills the width; a soft one has Gaussian edges and 95% of its points in it.
    """
    # Purely random positions would tear holes into a thin stroke and make it look like several.
    shuffle = np.clip(width * n / length(path), 0.3, 4)
    fractions = np.abs((np.arange(n) + 0.5 + rng.normal(0, shuffle, n)) / n)
    fractions = 1 - np.abs(1 - fractions)
    if taper != 1:
        fractions = np.log1p(fractions * (1 / taper - 1)) / -np.log(taper)
    blur = cloud(rng, n, path.shape[1], "gaussian" if soft else "ball")
    return along(path, fractions) + blur * width / 4


def curve(rng: Rng, n: int) -> Floats:
    path = any_path(rng)
    return stroke(rng, path, n, log_uniform(rng, 0.02, 0.3), soft=chance(rng, 0.4))


def region(rng: Rng, n: int) -> Floats:
    """Fill a rectangle, an ellipse, a polygon, a star or an irregular patch evenly."""
    outline = pick(rng, ["box", "ball", "polygon", "patch", "patch"])
    stretch = np.array([1, pick(rng, [1, rng.uniform(0.3, 1)])])
    if outline in ("box", "ball"):
        return 0.28 * cloud(rng, n, 2, outline) * stretch
    angles = STEPS * 2 * np.pi
    if outline == "polygon":
        half_side = np.pi / pick(rng, [3, 3, 4, 5, 6])
        radii = 0.4 / np.cos(angles % (2 * half_side) - half_side)
    else:
        radii = 0.5 * np.exp(0.3 * wave(rng, polar(1, angles), 1, 1.5)[:, 0])
    angle = np.interp(rng.random(n), np.cumsum(radii**2) / np.sum(radii**2), angles)
    return polar(np.interp(angle, angles, radii) * np.sqrt(rng.random(n)), angle) * stretch


def blob(rng: Rng, n: int) -> Floats:
    return 0.2 * cloud(rng, n, 2) * [1, pick(rng, [1, log_uniform(rng, 0.2, 1)])]


def worm(rng: Rng, n: int) -> Floats:
    """Draw a blob that drifts, and swells or shrinks on its way."""
    fractions = rng.beta(1.3, 1.3, n)
    widths = log_uniform(rng, 0.04, 0.12) * rng.uniform(1, 3) ** (fractions - 0.5)
    return along(wandering_path(rng, 1), fractions) + widths[:, None] * cloud(rng, n, 2)


def evened(X: Floats) -> Floats:
    """Let close points repel each other, which looks as if each had been placed by hand."""
    room = 0.7 * neighbour_distances(X, rank=6)
    room = np.median(room[KDTree(X).query(X, min(12, len(X)))[1]], axis=1)
    for _ in range(6):
        distances, neighbours = KDTree(X).query(X, [2, 3, 4])
        crowding = np.maximum(room[:, None] - distances, 0)
        X = X + 0.4 * np.sum(unit_rows(X[:, None] - X[neighbours]) * crowding[..., None], axis=1)
    return X
