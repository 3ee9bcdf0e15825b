"""The features of single partitions of a graph. Training and fitting both use this code."""

from collections.abc import Sequence
from functools import cached_property, reduce

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from automlclust._typing import Floats, Ints
from automlclust.graphs._link_features import link_features
from automlclust.graphs._network import Network, View
from automlclust.metaivm import Partitions, Table

# Bounds the memory of one pass: partitions times nodes and edges.
_BATCH_CELLS = 2_000_000
_PROBED_EDGES = 3000
_PROBED_CELLS = 3_000_000


class Describer:
    """Describes partitions, of two or more clusters, of one network."""

    def __init__(self, network: Network) -> None:
        self._network = network

    def __call__(self, labelings: Sequence[Ints]) -> Table:
        network = self._network
        size = network.n_nodes + max(len(view.weights) for view in network.views.values())
        step = max(_BATCH_CELLS // size, 1)
        batches = (labelings[start : start + step] for start in range(0, len(labelings), step))
        with np.errstate(all="ignore"):
            return reduce(Table.stacked, (self._describe(Partitions(b)) for b in batches))

    def _describe(self, parts: Partitions) -> Table:
        network = self._network
        columns = {
            **self._graph_features,
            **_size_features(parts),
            **link_features(network.damped, parts),
            **_spectral_features(network.damped, parts),
            **self._triangle_features(parts),
            **_attribute_features(network, parts),
        }
        views = {**network.views, "graph": network.given}
        for name in "graph", "combined", "smoothed", "attributes":
            view = views.get(name)
            values = [view.modularity(labels) if view else 0 for labels in parts.labels]
            columns[f"modularity_in_{name}"] = np.array(values)
        columns["evidence"] = columns["planted_evidence"] + columns["attribute_evidence"]
        return Table.of(columns)

    @cached_property
    def _triangles(self) -> tuple[Ints, Ints, Floats]:
        """A sample of the edges, and the share of neighbours that their ends have in common."""
        view = self._network.given
        linked, counts = view.adjacency.astype(bool), np.diff(view.adjacency.indptr)
        edges = np.random.default_rng(0).permutation(len(view.weights))[:_PROBED_EDGES]
        tails, heads = view.tails[edges], view.heads[edges]
        affordable = max(np.sum(np.cumsum(counts[tails] + counts[heads]) < _PROBED_CELLS), 1)
        tails, heads = tails[:affordable], heads[:affordable]
        common = sparse.csr_array(linked[tails] * linked[heads]).sum(axis=1)
        return tails, heads, common / np.minimum(counts[tails], counts[heads])

    def _triangle_features(self, parts: Partitions) -> dict[str, Floats | float]:
        tails, heads, overlap = self._triangles
        is_cut = parts.labels[:, tails] != parts.labels[:, heads]
        on_cut = is_cut @ overlap / (is_cut.sum(axis=1) + 1)
        inside = ~is_cut @ overlap / (np.sum(~is_cut, axis=1) + 1)
        return {
            "overlap_on_cut": on_cut,
            "overlap_inside": inside,
            "overlap_ratio": (on_cut + 0.003) / (inside + 0.003),
        }

    @cached_property
    def _graph_features(self) -> dict[str, Floats | float]:
        network, view = self._network, self._network.given
        counts = np.diff(view.adjacency.indptr)[~view.loose]
        X = network.attributes
        alike = 0.0
        if X is not None:
            tails, heads, _ = self._triangles
            alike = np.mean(X[tails] * X[heads]) / np.mean(X * X)
        return {
            "n_nodes": np.log(len(counts)),
            "n_components": len(np.unique(view.components[~view.loose])),
            "has_edges": "graph" in network.views,
            "mean_degree": np.log(counts.mean()),
            "density": np.log(counts.mean() / len(counts)),
            "degree_spread": np.log(counts).std(),
            "leaves": np.mean(counts == 1),
            "weight_spread": np.log(view.weights).std(),
            "overlap": self._triangles[2].mean(),
            "n_attributes": 0 if X is None else X.shape[1],
            "neighbours_alike": alike,
        }


def _size_features(parts: Partitions) -> dict[str, Floats | float]:
    entropy = -parts.total(xlogy(parts.shares, parts.shares))
    return {
        "n_clusters": parts.counts,
        "entropy": entropy,
        "evenness": np.exp(entropy) / parts.counts,
        "typical_size": parts.weighted(np.log(parts.sizes)),
        "largest_share": parts.highest(parts.shares),
        "in_tiny_clusters": parts.weighted(parts.sizes < 8),
    }


def _spectral_features(view: View, parts: Partitions) -> dict[str, Floats | float]:
    """Set the partition against the eigenvalues that stand out of the random bulk."""
    values, vectors = view.spectrum
    shrunk = view.degrees + view.degrees.mean() / 2
    variances = 2 * view.weights**2 / (shrunk[view.tails] * shrunk[view.heads])
    bulk_edge = 2 * np.sqrt(variances.sum() / np.sum(~view.loose))
    # The leading vector only repeats the degrees, so count it out after projecting.
    root = np.sqrt(view.degrees)[:, None]
    volumes = parts.members @ view.degrees + 1e-9
    captured = parts.total((parts.members @ (vectors * root)) ** 2 / volumes[:, None])
    count = np.exp(parts.weighted(-np.log(parts.shares))).round().astype(int)
    last, after = (np.clip(index, 0, len(values) - 1) for index in (count - 1, count))
    excess = np.maximum(values / bulk_edge - 1, 0)
    excess[0] = 0
    return {
        "second_value": values[1] / bulk_edge,
        "n_outstanding": np.sum(excess > 0),
        "count_against_outstanding": np.log(count / (1 + np.sum(excess > 0.02))),
        "last_value": values[last] / bulk_edge,
        "next_value": values[after] / bulk_edge,
        "gap": (values[last] - values[after]) / bulk_edge,
        "wide_gap": values[np.maximum(last - 1, 1)] - values[(after + 2).clip(0, len(values) - 1)],
        "second_captured": captured[:, 1],
        "leading_captured": np.cumsum(captured, axis=1)[np.arange(len(parts)), last] / count,
        "excess_captured": captured @ excess / (excess.sum() + 1e-9),
        "excess_missed": np.max((1 - captured) * excess, axis=1),
    }


def _attribute_features(network: Network, parts: Partitions) -> dict[str, Floats | float]:
    n, k = parts.n_rows, parts.counts
    X = np.zeros((n, 1)) if network.attributes is None else network.attributes
    variances = np.mean(X * X, axis=0) + 1e-12
    squares = parts.means(X) ** 2
    by_axis = parts.total(squares * parts.shares[:, None]) / variances
    explained = by_axis @ variances / variances.sum()
    gain = -np.log(np.maximum(1 - by_axis, 0.02)).sum(axis=1) / 2
    n_free = (k - 1) * X.shape[1] * (network.attributes is not None)
    distinctness = np.log1p(parts.sizes * squares.sum(axis=1) / variances.sum())
    return {
        "attribute_explained": explained,
        "attribute_ratio": np.log1p(explained / (k - 1) * (n - k) / (1.001 - explained)),
        "attribute_evidence": gain - n_free * np.log(n / k + 1) / (2 * n),
        "attribute_gain_ratio": (gain - n_free / (2 * n)) / parts.weighted(-np.log(parts.shares)),
        "attribute_first_axis": by_axis[:, 0],
        "attribute_missed": np.max((1 - by_axis) * variances, axis=1) / variances.mean(),
        "attribute_distinctness": parts.weighted(distinctness),
        "attribute_distinctness_min": parts.lowest(distinctness),
    }
