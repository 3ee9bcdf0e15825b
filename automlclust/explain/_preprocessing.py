"""A fitted encoder and view as unfitted scikit-learn transformers."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, TypeAlias

import numpy as np
from sklearn.compose import ColumnTransformer
from sklearn.decomposition import PCA, TruncatedSVD
from sklearn.impute import SimpleImputer
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import (
    FunctionTransformer,
    Normalizer,
    OneHotEncoder,
    OrdinalEncoder,
    PowerTransformer,
    StandardScaler,
)

from automlclust._typing import Floats
from automlclust.inputs import Column
from automlclust.result import Clustering

Steps: TypeAlias = list[tuple[str, Any]]

# Weights closer together than this ratio are not worth the clutter.
_EQUAL_WEIGHTS = 1.2


@dataclass(frozen=True)
class Treatment:
    """What happens to a column: `kind` is "raw", "scaled", "unskewed", "ranked" or "categories"."""

    kind: str
    weight: float
    levels: tuple[str, ...] = ()

    def transformer(self) -> Any:
        impute = SimpleImputer(strategy="median")
        # As text, categories of mixed types and their gaps can be sorted.
        as_text = FunctionTransformer(np.asarray, kw_args={"dtype": str})
        if self.kind == "categories":
            most = len(self.levels) + 1
            encode = OneHotEncoder(
                handle_unknown="ignore", max_categories=most, sparse_output=False
            )
            return make_pipeline(as_text, encode)
        if self.kind == "ranked":
            rank = OrdinalEncoder(
                categories=[list(self.levels)],
                handle_unknown="use_encoded_value",
                unknown_value=np.nan,
            )
            as_objects = FunctionTransformer(np.asarray, kw_args={"dtype": object})
            return make_pipeline(as_text, as_objects, rank, impute, StandardScaler())
        if self.kind == "unskewed":
            return make_pipeline(impute, StandardScaler(), PowerTransformer())
        return make_pipeline(impute, StandardScaler()) if self.kind == "scaled" else impute


def column_encoder(encoder: Any) -> Any:
    """Return the encoder that reads the columns, which a named metric wraps."""
    return encoder.space.base if hasattr(encoder, "space") else encoder


def input_columns(encoder: Any) -> Sequence[Column]:
    """Return the kept columns of a table or an array, or say why they cannot be exported."""
    base = column_encoder(encoder)
    if not hasattr(base, "columns"):
        return [Column(at, at, "number") for at in base.kept.tolist()]
    for column in base.columns:
        if column.reading not in ("number", "ordered", "nominal") or not column.strict:
            what = "numbers mixed with text" if column.reading == "number" else "dates or durations"
            raise ValueError(
                f"scikit-learn has no transformer for {what}, as in column {column.name!r}. "
                "Convert it to numbers, or give it weight 0 in column_weights, and fit again."
            )
    return base.columns


def treatments(clustering: Clustering, columns: Sequence[Column]) -> list[Treatment]:
    """Give each column the spread that it has in the winning view."""
    encoder: Any = clustering.findings.encoder
    X, projection = clustering.findings.sample.X, clustering.assigner.projection
    is_nominal = np.array([column.reading == "nominal" for column in columns])
    is_bent = (
        np.zeros(X.shape[1], dtype=bool) if projection.bend is None else projection.bend[1] > 0
    )
    if hasattr(encoder, "space"):  # a named metric, which has scaled the columns by itself
        gains, weights = encoder.space.scales, encoder.space.base.layout.weights
        spreads, is_bent = weights, np.zeros(len(weights), dtype=bool)
        is_raw = not encoder.space.centres.any()
    else:
        gains = projection.scale * projection.weights
        bare = replace(projection, axes=None, unit_output=False)
        spreads = np.where(is_bent, bare(X).std(axis=0), gains * X.std(axis=0))
        is_raw = projection.unit_input or np.allclose(gains, gains[0], rtol=1e-6, atol=0)
        is_raw = is_raw and not is_bent.any()

    # The encoded matrix has the measured columns first, then each nominal one's indicators.
    order = np.argsort(is_nominal, kind="stable")
    widths = np.where(is_nominal, [len(column.levels) or 1 for column in columns], 1)[order]
    starts = (np.cumsum(widths) - widths)[np.argsort(order)]
    kinds = [
        {"nominal": "categories", "ordered": "ranked"}.get(column.reading)
        or ("unskewed" if is_bent[at] else "raw" if is_raw else "scaled")
        for column, at in zip(columns, starts, strict=True)
    ]
    sizes = np.where(np.isin(kinds, ["raw", "categories"]), gains[starts], spreads[starts])
    return [
        Treatment(kind, weight, column.levels)
        for kind, weight, column in zip(kinds, _round_weights(sizes), columns, strict=True)
    ]


def _round_weights(sizes: Floats) -> list[float]:
    if sizes.max() <= _EQUAL_WEIGHTS * sizes.min():
        return [1.0] * len(sizes)
    return [float(f"{size:.2g}") for size in sizes / sizes.max()]


def column_step(treated: Sequence[Treatment], selectors: Sequence[Any]) -> Steps:
    """Treat the selected columns, those with equal treatment together, and drop the others."""
    groups = defaultdict(list)
    for at, (treatment, selector) in enumerate(zip(treated, selectors, strict=True)):
        groups[treatment, at if treatment.kind == "ranked" else None].append(selector)
    parts, weights = [], {}
    for number, ((treatment, _), selected) in enumerate(groups.items()):
        name = f"{treatment.kind}_{number}"
        parts.append((name, treatment.transformer(), selected))
        if treatment.weight != 1:
            weights[name] = treatment.weight
    return [("columns", ColumnTransformer(parts, transformer_weights=weights or None))]


def row_steps(clustering: Clustering, metric: str) -> list[Steps]:
    """Return the steps that may follow `column_step`, the closest first."""
    projection = clustering.assigner.projection
    if metric == "manhattan":
        return [[]]
    first: Steps = [("unit", Normalizer())] if metric == "cosine" or projection.unit_input else []
    if projection.axes is None:
        return [first]
    last: Steps = [("direction", Normalizer())] if projection.unit_output else []
    # The view evens the axes out only in part, which PCA cannot do.
    whitens = (True, False) if clustering.answer.config["view"] == "whitened" else (False,)
    return [
        [*first, ("axes", PCA(projection.axes.shape[1], whiten=whiten, random_state=0)), *last]
        for whiten in whitens
    ]


def sparse_steps(clustering: Clustering) -> Steps:
    """Return latent semantic analysis, with as many components as carry weight in the view."""
    variances = clustering.assigner.projection(clustering.findings.sample.X).var(axis=0)
    rank = round(variances.sum() ** 2 / (variances @ variances or 1)) + 1
    svd = TruncatedSVD(rank, random_state=0)
    return [("unit", Normalizer()), ("axes", svd), ("direction", Normalizer())]
