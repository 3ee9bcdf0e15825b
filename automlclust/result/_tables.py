"""The leaderboard and the trials as DataFrames."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from automlclust._typing import Floats
from automlclust.result._alternatives import Alternative
from automlclust.search import Trial, own_parameters


def readable_config(config: Mapping[str, Any]) -> dict[str, Any]:
    """Return the view, the algorithm, its hyperparameters without prefix, and any refinements."""
    roots = {name: value for name, value in config.items() if ":" not in name}
    return {
        "view": config["view"],
        "algorithm": config["algorithm"],
        **own_parameters(config),
        **roots,
    }


def _config_columns(config: Mapping[str, Any]) -> dict[str, Any]:
    return {
        "view": config["view"],
        "algorithm": config["algorithm"],
        "parameters": own_parameters(config),
        "refinements": ", ".join(config.get("refinements", ())),
    }


def leaderboard_table(answers: Sequence[Alternative], weights: Floats) -> pd.DataFrame:
    rows = []
    for answer in answers:
        shares = np.bincount(answer.labels, weights) / weights.sum()
        rows.append(
            {
                "score": answer.score,
                "n_clusters": answer.n_clusters,
                "largest_share": shares.max(),
                "smallest_share": shares.min(),
                "ari_with_first": adjusted_rand_score(answers[0].labels, answer.labels),
                **_config_columns(answer.config),
            }
        )
    return pd.DataFrame(rows).rename_axis("rank")


def trials_table(trials: Sequence[Trial]) -> pd.DataFrame:
    names = [field.name for field in fields(Trial) if field.name != "config"]
    rows = [_config_columns(t.config) | {name: getattr(t, name) for name in names} for t in trials]
    columns = ["view", "algorithm", "parameters", "refinements", *names]
    return pd.DataFrame(rows, columns=columns).rename_axis("trial")
