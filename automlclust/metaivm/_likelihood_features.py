"""How well a partition explains the data as a mixture of Gaussians."""

import numpy as np

from automlclust._typing import Floats
from automlclust.geometry import (
    Expansion,
    Points,
    log_density,
    one_hot,
    posterior,
    principal_coordinates,
)
from automlclust.metaivm._partitions import Partitions

_PROBE_ROWS = 1000
_FULL_DIMENSIONS = 6
_TIED_DIMENSIONS = 24
_DIAGONAL_DIMENSIONS = 100


def likelihood_features(points: Points, parts: Partitions) -> dict[str, Floats]:
    entropy = parts.weighted(-np.log(parts.shares))
    features = _mixture_features(points, parts)
    for name, (gain, per_cluster) in {
        "tied": _tied_gain(points, parts),
        "diagonal": _diagonal_gain(points, parts),
    }.items():
        # The gain in likelihood per row, less what the labels and the parameters cost.
        net = gain - entropy - (parts.counts - 1) * per_cluster / parts.n_rows
        features |= {f"{name}_net_gain": net, f"{name}_gain_ratio": gain / entropy}
    return features


def _mixture_terms(points: Points) -> tuple[Expansion, Floats, Floats]:
    expansion = Expansion.of(points, "full", _FULL_DIMENSIONS)
    terms = expansion.terms(points.X)
    return expansion, terms, expansion.fit(terms, np.ones((1, len(points)))) @ terms


def _mixture_features(points: Points, parts: Partitions) -> dict[str, Floats]:
    expansion, terms, single = points.shared(_mixture_terms)
    n_probes = min(len(points), _PROBE_ROWS)
    probes, probe_terms = np.arange(n_probes), terms[:, :n_probes].copy()
    likelihoods, own = np.empty((2, len(parts), n_probes), dtype=np.float32)
    for index, labels in enumerate(parts.labels):
        log_joint = expansion.fit(terms, one_hot(labels)) @ probe_terms
        memberships, likelihoods[index] = posterior(log_joint)
        own[index] = memberships[labels[:n_probes], probes]
    ids = parts.ids[:, :n_probes].ravel()
    sureness = 1 - np.bincount(ids, 1 - own.ravel(), len(parts.sizes)) / (parts.shares * n_probes)
    gain = likelihoods.mean(axis=1) - single[0, :n_probes].mean()
    penalty = (parts.counts - 1) * len(terms) / parts.n_rows
    # Where the clusters really are Gaussian, the mixture matches the measured density.
    misfit = likelihoods - points.shared(log_density, 1)[:n_probes]
    return {
        "mixture_gain": gain,
        "mixture_aic": gain - penalty,
        "mixture_bic": gain - penalty * np.log(parts.n_rows) / 2,
        "mixture_sureness": own.mean(axis=1),
        "mixture_sureness_min": parts.lowest(sureness),
        "mixture_strays": np.mean(own < 0.5, axis=1),
        "mixture_misfit": misfit.mean(axis=1),
        "mixture_misfit_spread": misfit.std(axis=1),
    }


def _tied_gain(points: Points, parts: Partitions) -> tuple[Floats, int]:
    Z = points.shared(principal_coordinates)[0][:, : min(_TIED_DIMENSIONS, len(points) // 4 + 1)]
    centres = parts.means((Z - Z.mean(axis=0)) / (Z.std(axis=0) + 1e-12))
    centres *= np.sqrt(parts.shares)[:, None]
    between = np.array([block.T @ block for block in np.split(centres, parts.starts[1:])])
    return -0.5 * np.linalg.slogdet(1.001 * np.eye(Z.shape[1]) - between)[1], Z.shape[1]


def _diagonal_gain(points: Points, parts: Partitions) -> tuple[Floats, int]:
    Z = points.X[:, :_DIAGONAL_DIMENSIONS]
    Z = ((Z - Z.mean(axis=0)) / (Z.std(axis=0) + 1e-12)).astype(np.float32)
    variances = np.maximum(parts.means(Z * Z) - parts.means(Z) ** 2, 0)
    # One row's worth of the overall variance keeps tiny and constant clusters from winning.
    variances += (1 - variances) / (parts.sizes[:, None] + 1)
    return -0.5 * parts.weighted(np.log(variances).sum(axis=1)), 2 * Z.shape[1]
