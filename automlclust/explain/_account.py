"""Say in plain words what was found, and what was done to the data."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import pandas as pd

from automlclust.explain._parts import Cluster
from automlclust.explain._preprocessing import column_encoder
from automlclust.explain._words import column_title, counted, listed, percent
from automlclust.inputs import TableEncoder
from automlclust.result import ONE_CLUSTER, Clustering

_METRICS = {
    "cosine": "Rows were compared by their direction (cosine distance), whatever their size.",
    "manhattan": "Rows were compared by the sum of their differences (Manhattan distance).",
    "levenshtein": "Texts were compared by the number of edits that turn one into the other.",
    "precomputed": "Rows were compared by the given distances.",
}
_VIEWS = {
    "none": "The values were not rescaled.",
    "original": "The columns kept their own units, so those that vary more count more.",
    "standard": "The columns were brought to the same spread, so their units do not matter.",
    "range": "The columns were brought to the same range, so their units do not matter.",
    "log": "Skewed columns were put on a logarithmic scale, then all brought to the same spread.",
    "focused": "The columns were brought to the same spread, then those that show groups were "
    "given more weight.",
    "unit": "Each row was scaled to the same length, so only its proportions count.",
    "reduced": "The columns were condensed to their main directions of variation.",
    "continuous": "The columns were brought to the same spread, and flags, codes and categories "
    "were turned down.",
    "whitened": "The columns were turned into directions of variation, which were evened out.",
    "angular": "The columns were condensed to their main directions of variation, and rows were "
    "compared by their direction from the centre.",
}
_BY_CENTRES = "gathers rows around centres"
_BY_DENSITY = "looks for crowded regions with sparse ones between them"
_BY_MERGING = "joins the closest rows step by step"
_BY_NEIGHBOURS = "links each row to its nearest neighbours and looks for well-linked groups"
_ALGORITHMS = {
    "affinity_propagation": ("affinity propagation", _BY_CENTRES),
    "agglomerative": ("agglomerative clustering", _BY_MERGING),
    "birch": ("BIRCH", _BY_MERGING),
    "dbscan": ("DBSCAN", _BY_DENSITY),
    "density_peaks": ("density peaks", _BY_DENSITY),
    "diffusion": ("diffusion clustering", _BY_NEIGHBOURS),
    "genie": ("Genie", _BY_MERGING),
    "gmm": ("a Gaussian mixture", "fits a bell-shaped cloud to each cluster"),
    "graph_linkage": ("graph linkage", _BY_NEIGHBOURS),
    "hdbscan": ("HDBSCAN", _BY_DENSITY),
    "kmeans": ("k-means", _BY_CENTRES),
    "kmedoids": ("k-medoids", _BY_CENTRES),
    "leiden": ("Leiden", _BY_NEIGHBOURS),
    "mean_shift": ("mean shift", _BY_DENSITY),
    "minibatch_kmeans": ("mini-batch k-means", _BY_CENTRES),
    "optics": ("OPTICS", _BY_DENSITY),
    "spectral": ("spectral clustering", _BY_NEIGHBOURS),
}


def finding(clusters: Sequence[Cluster], was_searched: bool) -> str:
    sizes = [cluster.size for cluster in clusters if cluster.label >= 0]
    rows, last = counted(sum(cluster.size for cluster in clusters), "row"), clusters[-1]
    if len(sizes) == 1:
        text = (
            f"No separate clusters were found in {rows}."
            if was_searched
            else f"One cluster of {rows}."
        )
    else:
        each = f"{sizes[0]:,}" if sizes[0] == sizes[-1] else f"{sizes[-1]:,} to {sizes[0]:,}"
        text = f"{len(sizes):,} clusters in {rows}, with {each} each."
    if last.label < 0:
        text += f" {counted(last.size, 'outlier')} ({percent(last.share)}) got no cluster."
    return text


def steps(
    clustering: Clustering, table: pd.DataFrame | None, left_out: Mapping[Any, str], metric: str
) -> Iterator[str]:
    findings, config = clustering.findings, clustering.answer.config
    if left_out:
        reasons = [f"{column_title(name)} ({why})" for name, why in left_out.items()]
        yield f"Left out: {listed(reasons, 10)}."
    if table is not None:
        yield from _column_steps(table)
    columns = column_encoder(findings.encoder)
    if isinstance(columns, TableEncoder) and (faint := columns.faint_columns):
        yield f"Given little weight: {listed([*map(column_title, faint)])}."
    if metric in _METRICS:
        yield _METRICS[metric]
    if findings.excerpt.nonzeros is not None and metric != "manhattan":
        yield "The sparse columns were condensed to their main patterns, and rows to one length."
    if (n_searched := len(findings.sample.X)) < len(clustering.labels):
        yield f"The search used {counted(n_searched, 'row')}; the others were assigned after it."
    if findings.trials:
        judge = (
            "MetaIVM, a learned score" if findings.cvi == "metaivm" else f"the score {findings.cvi}"
        )
        yield f"The results of {counted(len(findings.trials), 'trial')} were ranked by {judge}."
    if clustering.chosen:
        yield f"The runner-up of rank {clustering.chosen} was selected."
    if config["algorithm"] != ONE_CLUSTER:
        if config["view"] in _VIEWS and not (
            config["view"] in ("none", "original") and findings.encoder.layout.kind == "embedded"
        ):
            yield _VIEWS[config["view"]]
        name, how = _ALGORITHMS.get(config["algorithm"], (config["algorithm"], ""))
        refined = " They were then refined." if config.get("refinements") else ""
        yield f"The clusters came from {name}{how and f', which {how}'}.{refined}"
    if findings.drops_noise:
        yield "Rows that lie far from any cluster were marked as outliers."


def _column_steps(table: pd.DataFrame) -> Iterator[str]:
    is_category = [isinstance(dtype, pd.CategoricalDtype) for dtype in table.dtypes]
    is_ranked = pd.Series(
        [getattr(dtype, "ordered", False) for dtype in table.dtypes], dtype=bool
    ).to_numpy()
    is_nominal = ~is_ranked & pd.Series(is_category, dtype=bool).to_numpy()
    has_gaps = table.isna().to_numpy().any(axis=0)
    sentences = {
        "Categories counted as the same or different": is_nominal,
        "Ordered categories counted by their rank": is_ranked,
        "Dates counted as points in time": [dtype.kind == "M" for dtype in table.dtypes],
        "Gaps were filled from similar rows": has_gaps,
    }
    for sentence, applies in sentences.items():
        if names := [column_title(name) for name in table.columns[applies]]:
            yield f"{sentence}: {listed(names)}."
