"""What the model advises before any clustering: which views, which trials, which index."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from automlclust._typing import Floats
from automlclust.geometry import Points
from automlclust.indices import INDICES
from automlclust.metaivm._features import SCORED_VIEWS, Table
from automlclust.metaivm._model import Model
from automlclust.metaivm._view_features import neighbour_overlap, view_features
from automlclust.views import View

# A view that shares this many neighbours with a better one would only repeat it.
_SAME_OVERLAP = 0.85
# On a near tie the plainer view wins: it is easier to explain, and bends no cluster apart.
_HEAD_START = {"original": 0.01, "standard": 0.005, "log": -0.01, "unit": -0.015}


def best_views(model: Model, views: Sequence[View]) -> list[View]:
    """Return the few most promising views that differ from each other, best first."""
    if len(views) == 1:
        return list(views)
    promise = model.trees["view"](view_features(views))
    promise += [_HEAD_START.get(view.name, 0) for view in views]
    return [views[index] for index in distinct_best(promise, neighbour_overlap(views))]


def distinct_best(promise: Floats, overlap: Floats) -> list[int]:
    chosen: list[int] = []
    for _ in range(SCORED_VIEWS):
        likeness = overlap[chosen].max(axis=0, initial=0)
        # A later view is insurance, and worth more the less it resembles the earlier ones.
        worth = np.where(likeness < _SAME_OVERLAP, promise - 0.05 * likeness, -np.inf)
        if np.isfinite(worth.max()):
            chosen.append(int(worth.argmax()))
    return chosen


def data_kind(points: Points) -> str:
    """Name the portfolio for data whose best view is `points`."""
    n_columns = points.X.shape[1]
    return "low" if n_columns <= 3 else "middle" if n_columns <= 30 else "high"


def portfolio(model: Model, views: Sequence[View]) -> list[Mapping[str, Any]]:
    """Return the configurations to try first, most useful first."""
    configs = model.portfolios[data_kind(views[0].points)]
    # Where there are fewer views, the best one stands in for the missing.
    names = [view.name for view in views] + [views[0].name] * SCORED_VIEWS
    return [{**config, "view": names[config["view"]]} for config in configs]


def index_features(view: View) -> Table:
    """Describe the view once for each classical index."""
    table = view_features([view])
    columns: dict[str, Floats | float] = {name: table[name] for name in table.names}
    marks = dict(zip((f"is_{name}" for name in INDICES), np.eye(len(INDICES)), strict=True))
    return Table.of({**columns, **marks})


def predicted_index(model: Model, view: View) -> str:
    """Name the classical index that is expected to choose best in this view."""
    if len(view.points) == 1:
        return next(iter(INDICES))  # One row has no features, and no partition to choose.
    return list(INDICES)[model.trees["index"](index_features(view)).argmax()]
