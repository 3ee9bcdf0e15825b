"""The kept rows under the names that the reader knows."""

from collections.abc import Sequence
from typing import Any

import pandas as pd

from automlclust.explain._describe import excerpt_table
from automlclust.result import Clustering


def named_table(clustering: Clustering, names: Sequence[Any] | None) -> pd.DataFrame | None:
    """Return the excerpt's cells. `names` replace the column positions of an array."""
    table = excerpt_table(clustering)
    return table if table is None or names is None else table.rename(columns=dict(enumerate(names)))
