"""The frameworks' offline phase: search generated data sets whose clusters are known."""

import json
from dataclasses import asdict
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import adjusted_rand_score

from automlclust._files import atomic_write
from automlclust.benchmark.frameworks._algorithms import ALGORITHMS
from automlclust.benchmark.frameworks._knowledge import Experience
from automlclust.benchmark.frameworks._meta_features import meta_features
from automlclust.indices import INDICES
from automlclust.inputs import as_rows, fit_encoder
from automlclust.metaivm import MetaIVM
from automlclust.optimizers import Bayes
from automlclust.search import Demands, Effort, IndexJudge, Problem
from automlclust.training import collect
from automlclust.training.generator import generate

_SEEDS = range(200)
_MOST_ROWS = 800
_MOST_COLUMNS = 100
_BUDGET = 60
_KEPT_CONFIGS = 10
# The one index of ours that none of the frameworks has.
_INDICES = [name for name in INDICES if name != "adjusted_calinski_harabasz"]


def build_knowledge(folder: Path, seeds: range = _SEEDS, n_jobs: int = -1) -> Path:
    """Write knowledge.jsonl into `folder`, resuming from the records there."""
    lines = [json.dumps(asdict(e)) + "\n" for e in collect(folder, _learn, seeds, n_jobs)]
    with atomic_write(path := folder / "knowledge.jsonl") as temporary:
        temporary.write_text("".join(lines))
    return path


def _learn(seed: int) -> Experience | None:
    data = generate(seed)
    X, y = data.X[:_MOST_ROWS], data.y[:_MOST_ROWS]
    if y.max() < 1 or X.shape[1] > _MOST_COLUMNS:
        return None
    rows, specs = as_rows(X, "auto"), list(ALGORITHMS.values())
    encoder = fit_encoder(rows, metric="auto", column_weights=None, seed=seed)
    problem = Problem.pose(rows, encoder, Demands(2), MetaIVM(), seed, ["standard"], specs)
    truth = y[problem.sample.positions]
    judge = IndexJudge([lambda labels: adjusted_rand_score(truth[truth >= 0], labels[truth >= 0])])
    search = problem.search(judge, Effort(_BUDGET, seed))
    search.run(Bayes())
    ranked, points = search.pool.ranked(), problem.views[0].points
    scores = pd.DataFrame(
        {name: [INDICES[name].score(points, c.labels) for c, _ in ranked] for name in _INDICES}
    ).apply(np.arcsinh)
    correlations = scores.corrwith(pd.Series([ari for _, ari in ranked]), method="spearman")
    if len(ranked) < _KEPT_CONFIGS or correlations.isna().any():
        return None
    best = [_rounded(dict(candidate.config)) for candidate, _ in ranked]
    return Experience(
        features=meta_features(X).round(3).tolist(),
        configs=best[:_KEPT_CONFIGS],
        algorithms=list(dict.fromkeys(config["algorithm"] for config in best))[:3],
        indices=_rounded(scores.std()[correlations.sort_values(ascending=False).index].to_dict()),
    )


def _rounded(values: dict[str, object]) -> dict:
    return {name: float(f"{v:.3g}") if isinstance(v, float) else v for name, v in values.items()}
