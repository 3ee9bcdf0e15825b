"""How a partition lies on the neighbour graph and in the density landscape."""

import numpy as np

from automlclust._typing import Floats, Ints
from automlclust.geometry import (
    Points,
    density_modes,
    intrinsic_dimension,
    log_density,
    neighbour_graph,
)
from automlclust.metaivm._partitions import Partitions

# The value of a density drop between clusters that do not touch at all.
_NO_CONTACT = 6.0
_PROBES = 12


def graph_features(points: Points, parts: Partitions) -> dict[str, Floats]:
    edges, pair_ids = _cut_edges(points, parts)
    return {
        **_link_features(points, parts, edges, pair_ids),
        **_border_features(points, parts, edges, pair_ids),
        **_interior_features(points, parts),
    }


def _cut_edges(points: Points, parts: Partitions) -> tuple[Ints, Ints]:
    """List every edge that a partition cuts, with the pair of clusters that it joins."""
    graph = points.shared(neighbour_graph)
    edges, pair_ids = [], []
    for labels, k, start in zip(parts.labels, parts.counts, parts.pairs.table_starts, strict=True):
        tails, heads = labels.take(graph.tails), labels.take(graph.heads)
        cut = (tails != heads).nonzero()[0]
        edges.append(cut)
        pair_ids.append(tails[cut] * k + heads[cut] + start)
    return np.concatenate(edges), np.concatenate(pair_ids)


def _per_pair(parts: Partitions, pair_ids: Ints, values: Floats | None) -> Floats:
    sums = np.bincount(pair_ids, values, len(parts.pairs))
    return sums + sums[parts.pairs.mirror]


def _link_features(
    points: Points, parts: Partitions, edges: Ints, pair_ids: Ints
) -> dict[str, Floats]:
    graph, pairs = points.shared(neighbour_graph), parts.pairs
    links = _per_pair(parts, pair_ids, graph.weights[edges])
    volumes = parts.members @ graph.degrees
    leaving = pairs.total(links)
    conductance = leaving / volumes
    cut = parts.total(leaving) / graph.degrees.sum()
    chance_kept = parts.total((volumes / graph.degrees.sum()) ** 2)
    smaller = np.minimum(volumes[pairs.first], volumes[pairs.second])
    strongest = pairs.highest(links / smaller)
    # A cut through featureless data grows like a surface, not like a volume.
    surface = smaller ** (1 - 1 / max(points.shared(intrinsic_dimension), 1.2))
    necks = pairs.highest(links / surface)
    above_chance = pairs.highest(
        links * graph.degrees.sum() / (volumes[pairs.first] * volumes[pairs.second])
    )
    return {
        "cut": cut,
        "cut_against_chance": cut / (1 - chance_kept),
        "modularity": 1 - cut - chance_kept,
        "conductance_mean": parts.average(conductance),
        "conductance_max": parts.highest(conductance),
        "conductance_min": parts.lowest(conductance),
        "link_weighted": parts.weighted(strongest),
        "link_max": parts.highest(strongest),
        "neck_weighted": parts.weighted(necks),
        "neck_max": parts.highest(necks),
        "neck_min": parts.lowest(necks),
        "link_against_chance_max": parts.highest(above_chance),
        "link_against_chance_weighted": parts.weighted(above_chance),
    }


def _border_features(
    points: Points, parts: Partitions, edges: Ints, pair_ids: Ints
) -> dict[str, Floats]:
    graph, pairs = points.shared(neighbour_graph), parts.pairs
    density = points.shared(log_density, 1).astype(float)
    on_edges = np.minimum(density[graph.tails], density[graph.heads])
    on_cut = on_edges[edges]
    contacts = _per_pair(parts, pair_ids, None)
    border = _per_pair(parts, pair_ids, on_cut) / np.maximum(contacts, 1)
    passes = np.full(len(pairs), -np.inf)
    np.maximum.at(passes, pair_ids, on_cut)
    passes = np.maximum(passes, passes[pairs.mirror])

    means = parts.members @ density / parts.sizes
    peaks = np.maximum.reduceat(density[parts.order.ravel()], parts.bounds[:-1])
    valleys = np.minimum(peaks[pairs.first], peaks[pairs.second]) - passes
    valleys = pairs.lowest(np.minimum(valleys, _NO_CONTACT))

    def least_drop(inside: Floats) -> Floats:
        return pairs.lowest(np.where(contacts > 0, inside - border, _NO_CONTACT))

    drops = least_drop(np.minimum(means[pairs.first], means[pairs.second]))
    # A dense cluster beside a sparse one has no valley, but a step.
    steps = least_drop(np.maximum(means[pairs.first], means[pairs.second]))
    # Background noise links everything, so count the cut among the denser edges apart.
    is_dense = on_edges > np.median(on_edges)
    dense_links = _per_pair(parts, pair_ids[is_dense[edges]], None)
    return {
        "valley_min": parts.lowest(valleys),
        "valley_weighted": parts.weighted(valleys),
        "valley_mean": parts.average(valleys),
        "valley_shallow_share": parts.weighted(valleys < 0.4),
        "drop_min": parts.lowest(drops),
        "drop_weighted": parts.weighted(drops),
        "step_min": parts.lowest(steps),
        "step_weighted": parts.weighted(steps),
        "dense_cut": parts.total(pairs.total(dense_links)) / len(on_edges),
        "density_explained": parts.weighted((means - density.mean()) ** 2) / (density.var() + 1e-9),
        "peak_min": parts.lowest(peaks) - np.median(density),
    }


def _slow_probes(points: Points) -> Floats:
    """Diffuse random values, so that only differences across bottlenecks remain."""
    graph = points.shared(neighbour_graph)
    noise = np.random.default_rng(0).standard_normal((len(points), _PROBES))
    early = graph.diffuse(noise, 6)
    probes = np.c_[early, graph.diffuse(early, 34)]
    return probes - probes.mean(axis=0)


def _interior_features(points: Points, parts: Partitions) -> dict[str, Floats]:
    """Look for structure that is left inside the clusters."""
    probes = points.shared(_slow_probes)
    explained = parts.means(probes) ** 2 / (
        probes.var(axis=0).reshape(2, -1).sum(axis=1) + 1e-20
    ).repeat(_PROBES)
    early, late = explained.reshape(-1, 2, _PROBES).sum(axis=2).T
    features = {"diffusion_early": parts.weighted(early), "diffusion_late": parts.weighted(late)}
    for name, smoothing in ("hidden", 1), ("broad_hidden", 6):
        modes = points.shared(density_modes, smoothing)
        hidden = parts.labels[:, modes.peaks[:, 0]] == parts.labels[:, modes.peaks[:, 1]]
        ranked = np.sort(np.c_[np.zeros((len(parts), 2)), hidden * modes.significance], axis=1)
        bulk = modes.depths * modes.masses / len(points)
        features |= {
            f"{name}_mode": ranked[:, -1],
            f"{name}_second_mode": ranked[:, -2],
            f"{name}_bulk": hidden @ bulk,
            f"{name}_depth": np.max(hidden * modes.depths * (modes.masses >= 5), axis=1, initial=0),
        }
    return features
