"""Test MetaIVM on generator families that it was not trained on, beside the paper's model."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from automlclust.metaivm import LearnedJudge, Model
from automlclust.training._metrics import selection_metrics
from automlclust.training._pools import PoolRecord
from automlclust.training._stages import fit_stages
from automlclust.training.paper import fit_paper_model
from automlclust.training.paper._models import Regressor

# Only families that share no core with one that stays in training.
HELD_OUT_FAMILIES = (
    *("round_blobs", "territories", "spirals", "moons", "tangles", "crossings"),
    *("image_manifolds", "cytometry", "continuum", "categories", "short_texts"),
)
_PAPER_ROWS_PER_POOL = 25


def validation_report(model: Model, pools: Sequence[PoolRecord]) -> str:
    """Retrain both stages without some families, and report how they choose on those."""
    training = [pool for pool in pools if pool.family not in HELD_OUT_FAMILIES]
    held_out = [pool for pool in pools if pool.family in HELD_OUT_FAMILIES and pool.has_clusters]
    retrained, baseline = Model(fit_stages(training), model.portfolios), fit_baseline(training)
    metrics, winners = [], []
    for pool in held_out:
        judge = LearnedJudge(retrained, lambda labelings: NotImplemented)
        first_stage = judge.add_described(list(pool.labelings), pool.table)
        verdict, ami = judge.verdict(), pool.agreement[:, 1]
        for name, scores in {
            "MetaIVM": verdict.scores,
            "its first stage": first_stage,
            "paper, 28 features, XGBoost": baseline.predict(pool.paper_features),
            "Calinski-Harabasz": _calinski_harabasz(pool),
        }.items():
            metrics.append({"scorer": name, **selection_metrics(scores, ami)})
        winners.append((verdict.confidence, pool.quality[verdict.scores.argmax()]))
    chosen = pd.DataFrame(winners, columns=["confidence", "agreement"])
    bands = pd.cut(chosen.confidence, [-1, 0.4, 0.6, 0.8, 0.9, 1])
    tables = (
        pd.DataFrame(metrics).groupby("scorer", sort=False).mean(),
        chosen.groupby(bands, observed=True).agreement.describe(percentiles=[0.1, 0.9]),
    )
    title = f"{len(held_out)} data sets from {', '.join(HELD_OUT_FAMILIES)}"
    return "\n\n".join([title, *(table.round(3).to_string() for table in tables)])


def fit_baseline(pools: Sequence[PoolRecord]) -> Regressor:
    """Train the paper's default model on the same pools."""
    rng = np.random.default_rng(0)
    pools = [pool for pool in pools if pool.has_clusters]
    kept = [rng.permutation(len(pool.quality))[:_PAPER_ROWS_PER_POOL] for pool in pools]
    features = [pool.paper_features[rows] for pool, rows in zip(pools, kept, strict=True)]
    ami = [pool.agreement[rows, 1] for pool, rows in zip(pools, kept, strict=True)]
    return fit_paper_model("xgboost", features, ami)


def _calinski_harabasz(pool: PoolRecord) -> np.ndarray:
    rows = np.exp(pool.table["n_rows"]) - pool.table["n_clusters"]
    return np.exp(pool.table["view0_variance_ratio"]) * rows
