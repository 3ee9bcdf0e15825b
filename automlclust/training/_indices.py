"""Learn which classical index suits a data set, for `cvi="predicted"`."""

from dataclasses import dataclass

import numpy as np

from automlclust._typing import Floats
from automlclust.indices import INDICES
from automlclust.metaivm import Model, Table, Trees, index_features
from automlclust.training._boosting import fit_trees
from automlclust.training._pools import pool_record, searched
from automlclust.training.generator import generate

_MAX_ROWS = 500
_MAX_CANDIDATES = 50


@dataclass(frozen=True, eq=False)
class IndexRecord:
    """For each index, how far its choice falls short of the best candidate."""

    table: Table
    shortfall: Floats


def index_record(model: Model, seed: int) -> IndexRecord | None:
    X, y, family = generate(seed)
    problem, judge = searched(model, X[:_MAX_ROWS], None, seed, budget=8)
    record = pool_record(problem, judge, y[:_MAX_ROWS], family)
    if record is None or not record.has_clusters:
        return None
    kept = np.random.default_rng(seed).permutation(len(record.quality))[:_MAX_CANDIDATES]
    view, labelings = problem.views[0], record.labelings[kept].astype(np.intp)
    scores = np.array([[i.score(view.points, row) for row in labelings] for i in INDICES.values()])
    reached = record.quality[kept][np.nan_to_num(scores, nan=-np.inf).argmax(axis=1)]
    return IndexRecord(index_features(view), reached - record.quality[kept].max())


def fit_index_trees(records: list[IndexRecord]) -> Trees:
    # Only the differences between indices matter, not how hard the data set is.
    targets = [record.shortfall - record.shortfall.mean() for record in records]
    tables = [record.table for record in records]
    return fit_trees(tables, targets, rounds=150, max_depth=4, colsample_bynode=0.8)
