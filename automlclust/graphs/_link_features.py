"""How a partition cuts the edges, and how well it explains them."""

import numpy as np
from scipy import sparse
from scipy.special import xlogy

from automlclust._typing import Floats
from automlclust.graphs._network import View
from automlclust.metaivm import Partitions


def link_features(view: View, parts: Partitions) -> dict[str, Floats]:
    # Row (p, i) holds node i's edge weight into each cluster of partition p.
    reach = sparse.coo_array(parts.members @ view.adjacency)
    clusters, nodes, weights = reach.row, reach.col, reach.data.astype(float)
    homes = parts.ids[parts.owners[clusters], nodes]
    links = sparse.csr_array((weights, (homes, clusters)), shape=(len(parts.sizes),) * 2).tocoo()
    volumes = parts.members @ view.degrees + 1e-9

    cells, is_home = parts.owners[clusters] * parts.n_rows + nodes, homes == clusters
    own, rival = np.zeros((2, parts.labels.size))
    own[cells[is_home]] = weights[is_home]
    np.maximum.at(rival, cells[~is_home], weights[~is_home])
    own, rival = (a.reshape(len(parts), -1)[:, ~view.loose] for a in (own, rival))
    degrees = view.degrees[~view.loose]
    return {
        **_cut_features(view, parts, links, volumes),
        **_evidence_features(view, parts, links, volumes),
        "node_inside": np.mean(own / degrees, axis=1),
        "node_inside_spread": np.std(own / degrees, axis=1),
        "node_margin": np.mean((own - rival) / np.sqrt(own + rival), axis=1),
        "node_torn": np.mean(rival > 0.6 * own, axis=1),
        "node_misplaced": np.mean(rival > own, axis=1),
        "node_interior": np.mean(rival == 0, axis=1),
    }


def _cut_features(
    view: View, parts: Partitions, links: sparse.coo_array, volumes: Floats
) -> dict[str, Floats]:
    inside, shares = links.diagonal(), volumes / view.volume
    kept, chance = parts.total(inside) / view.volume, parts.total(shares**2)
    conductance = (1 - inside / volumes) / np.maximum(1 - shares, 1e-3) * (volumes > 1e-6)

    between = links.row != links.col
    first, second, weights = links.row[between], links.col[between], links.data[between]
    expected = volumes[first] * volumes[second] / view.volume
    cohesion = (inside + 0.5) / (volumes * shares + 0.5)
    # What two clusters would share if all cut edges fell at random.
    background = expected * ((1 - kept) / (1 - chance))[parts.owners[first]]

    def strongest(values: Floats) -> Floats:
        highest = np.zeros(len(volumes))
        np.maximum.at(highest, first, values)
        return highest

    features = {
        "modularity": kept - chance,
        "cut": 1 - kept,
        "cut_against_chance": (1 - kept) / (1 - chance),
        "cut_unevenness": np.bincount(
            parts.owners[first], xlogy(weights, weights / background), len(parts)
        )
        / ((1 - kept) * view.volume + 1),
        "degree_contrast": parts.spread(np.log((volumes + 1) / parts.sizes)),
        "inner_degree": parts.weighted(np.log1p(inside / parts.sizes)),
        "inner_density": parts.weighted(inside / parts.sizes**2),
    }
    for name, values in {
        "conductance": conductance,
        "link": strongest(weights / volumes[first]),
        "link_against_chance": strongest(weights / (expected + 1)),
        "link_against_cohesion": strongest(
            weights / (expected + 0.5) / np.sqrt(cohesion[first] * cohesion[second])
        ),
        "link_surprise": strongest((weights - background) / np.sqrt(background + 1)),
        # Chance alone lets a sparse cluster be split with few edges cut.
        "split_significance": strongest(
            weights
            / np.maximum(np.minimum(inside[first], inside[second]), 1)
            * (1 + inside / parts.sizes)[first] ** 0.5
        ),
    }.items():
        features |= {
            f"{name}_weighted": parts.weighted(values),
            f"{name}_max": parts.highest(values),
            f"{name}_spread": parts.spread(values),
        }
    return features


def _evidence_features(
    view: View, parts: Partitions, links: sparse.coo_array, volumes: Floats
) -> dict[str, Floats]:
    """Nats per node that block models and the map equation save, net of naming the clusters."""
    n, k, total = parts.n_rows, parts.counts, view.volume
    inside, shares = links.diagonal(), volumes / total
    entropy = parts.weighted(-np.log(parts.shares))

    def gain(kept: Floats, chance: Floats) -> Floats:
        cut = np.maximum(1 - kept, 0)
        divergence = xlogy(kept, kept / chance) + xlogy(cut, cut / np.maximum(1 - chance, 1e-9))
        return np.sign(kept - chance) * divergence * total / (2 * n)

    kept = parts.total(inside) / total
    planted, uniform = gain(kept, parts.total(shares**2)), gain(kept, parts.weighted(parts.shares))
    terms = xlogy(links.data, links.data * total / (volumes[links.row] * volumes[links.col]))
    blocks = np.bincount(parts.owners[links.row], terms, len(parts)) / (2 * n)
    n_pairs = k * (k + 1) / 2
    table_cost = n_pairs * np.log1p(total / 2 / n_pairs) + total / 2 * np.log1p(2 * n_pairs / total)

    exits = np.maximum(shares - inside / total, 0)
    leaving = parts.total(exits)
    code = parts.total(xlogy(exits + shares, exits + shares) - 2 * xlogy(exits, exits))
    return {
        "planted_evidence": planted - entropy - k * np.log(n) / n,
        "planted_lenient": planted - entropy / 2,
        "planted_strict": planted - 2 * entropy,
        "planted_ratio": planted / entropy,
        "uniform_evidence": uniform - entropy,
        "block_evidence": blocks - entropy - table_cost / n,
        "block_ratio": blocks / entropy,
        "block_beyond_planted": (blocks - planted) / (blocks + 1e-3),
        "map_saving": -code - xlogy(leaving, leaving),
    }
