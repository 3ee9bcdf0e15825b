"""Draw a labelled graph from a seed: a family's edges, then weights and attributes."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from numpy.random import Generator
from scipy import sparse

from automlclust._typing import Floats, Ints
from automlclust.training.graphs._families import FAMILIES, Draft, between, wire

_WEIGHTED_SHARE = 0.15
_ATTRIBUTED_SHARE = 0.25
_ATTRIBUTED_CITATION_SHARE = 0.55
# Of the attributed graphs: those whose edges say little, and those whose attributes say nothing.
_REWIRED_SHARE = 0.33
_IRRELEVANT_SHARE = 0.2
# Of the rewired graphs.
_EDGELESS_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class LabelledGraph:
    family: str
    adjacency: sparse.csr_array
    attributes: Any
    y: Ints


def generate(seed: int) -> LabelledGraph:
    """Return the graph of this seed, with its nodes in random order."""
    rng = np.random.default_rng([seed, 68])
    family = list(FAMILIES)[rng.choice(len(FAMILIES), p=list(FAMILIES.values()))]
    draft, name, attributes = family(rng), family.__name__, None
    n = len(draft.y)
    order = rng.permutation(n)
    if rng.random() < (_ATTRIBUTED_CITATION_SHARE if name == "citation" else _ATTRIBUTED_SHARE):
        role = rng.random()
        groups = rng.integers(rng.integers(1, 4), size=n) if role < _IRRELEVANT_SHARE else draft.y
        is_rewired = role > 1 - _REWIRED_SHARE and draft.y.any()
        if is_rewired:
            degree = between(rng, 2.5, 8) * (rng.random() > _EDGELESS_SHARE)
            activity = rng.lognormal(0, max(rng.uniform(-0.5, 1.3), 0), n)
            edges = wire(rng, activity, degree, [(draft.y, rng.uniform(0, 0.15))])
            draft, name = Draft(edges, draft.y), "rewired"
        if draft.y.any() or not groups.any():
            subgroups = groups if draft.subgroups is None else draft.subgroups
            kind = (_words, _measurements, _categories)[rng.choice(3, p=[0.5, 0.35, 0.15])]
            strength = rng.uniform(0.5 * is_rewired, 1)
            attributes = kind(rng, groups[order], subgroups[order], strength)
    return LabelledGraph(name, _adjacency(rng, draft)[order][:, order], attributes, draft.y[order])


def _adjacency(rng: Generator, draft: Draft) -> sparse.csr_array:
    edges, weights, n = np.sort(draft.edges, axis=1), draft.weights, len(draft.y)
    if weights is None:
        edges = np.unique(edges, axis=0)
        weights = np.ones(len(edges))
        if rng.random() < _WEIGHTED_SHARE:
            is_inside = np.equal(*draft.y[edges].T)
            weights = rng.lognormal(
                is_inside * max(rng.uniform(-0.4, 1.5), 0), rng.uniform(0.2, 1.3)
            )
    return sparse.csr_array((weights, tuple(edges.T)), shape=(n, n))


def _words(rng: Generator, groups: Ints, subgroups: Ints, strength: float) -> sparse.csr_array:
    """Which words each node uses: common ones, its group's and its subgroup's."""
    n, size, length = len(groups), int(between(rng, 310, 700)), int(between(rng, 12, 70))
    nodes = np.arange(n).repeat(rng.poisson(length * rng.lognormal(0, 0.4, n)) + 1)
    words = (size ** rng.random(len(nodes))).astype(int)
    for owners, share in (subgroups, rng.uniform(0, 0.15)), (groups, 0.04 + 0.22 * strength):
        own = rng.integers(size, size=(owners.max() + 1, 40))
        chosen = rng.random(len(nodes)) < share * rng.uniform(0.2, 1.8, n)[nodes]
        words[chosen] = own[owners[nodes[chosen]], (40 ** rng.random(chosen.sum())).astype(int)]
    counts = sparse.csr_array((np.ones(len(nodes)), (nodes, words)), shape=(n, size))
    return counts.sign()


def _measurements(rng: Generator, groups: Ints, subgroups: Ints, strength: float) -> Floats:
    d = int(between(rng, 2, 50))
    X = rng.standard_normal((len(groups), d))
    for owners, distance in (groups, 0.8 + 3 * strength), (subgroups, rng.uniform(0, 1.2)):
        X += distance / np.sqrt(d) * rng.standard_normal((owners.max() + 1, d))[owners]
    return X


def _categories(rng: Generator, groups: Ints, subgroups: Ints, strength: float) -> pd.DataFrame:
    columns = {}
    for column in range(int(rng.integers(2, 9))):
        size = int(rng.integers(2, 8))
        usual = rng.integers(size, size=groups.max() + 1)[groups]
        follows = rng.random(len(groups)) < rng.uniform(0.4, 1) * (0.3 + 0.7 * strength)
        values = np.where(follows, usual, rng.integers(size, size=len(groups)))
        columns[f"trait_{column}"] = pd.Categorical(values)
    return pd.DataFrame(columns)
