"""Families of graphs with known communities. Each draws its own size and difficulty."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.random import Generator
from scipy import sparse

from automlclust._typing import Floats, Ints

_MAX_EDGES = 14_000


@dataclass(frozen=True, eq=False)
class Draft:
    """Edges may repeat. `subgroups` is structure within the communities, which is not the truth."""

    edges: Ints
    y: Ints
    subgroups: Ints | None = None
    weights: Floats | None = None


def between(rng: Generator, low: float, high: float) -> float:
    """Draw evenly on the log scale."""
    return float(np.exp(rng.uniform(np.log(low), np.log(high))))


def _communities(rng: Generator, n: int, most: int, spread: float, typical: int = 9) -> Ints:
    k = int(between(rng, 2, max(min(most, n // typical), 2) + 1))
    shares = rng.lognormal(0, spread, k)
    return np.repeat(np.arange(k), 4 + rng.multinomial(n - 4 * k, shares / shares.sum()))


def _subgroups(rng: Generator, y: Ints, size: float) -> Ints:
    subgroups = np.zeros_like(y)
    for community in range(y.max() + 1):
        members = y == community
        shares = rng.lognormal(0, 0.8, int(members.sum() / size) + 1)
        drawn = rng.choice(len(shares), members.sum(), p=shares / shares.sum())
        subgroups[members] = subgroups.max() + 1 + drawn
    return subgroups


def _supergroups(rng: Generator, y: Ints) -> Ints:
    return y // int(rng.integers(2, max(3, (y.max() + 1) // 2)))


def wire(
    rng: Generator, activity: Floats, degree: float, levels: Sequence[tuple[Ints, Floats | float]]
) -> Ints:
    """Draw edges whose ends are picked in proportion to `activity`.

    `levels` lists groupings, each with the chance (one, or one per node) that an edge not yet
    placed stays within its group. The rest go anywhere.
    """
    n = len(activity)
    tails = np.repeat(np.arange(n), rng.poisson(activity / activity.mean() * degree / 2))
    tails = rng.permutation(tails)[:_MAX_EDGES]
    heads = np.full(len(tails), -1)
    for groups, chance in (*levels, (np.zeros(n, dtype=int), 1.0)):
        placed = (heads < 0) & (rng.random(len(tails)) < np.broadcast_to(chance, n)[tails])
        order, masses = np.argsort(groups, kind="stable"), np.bincount(groups, activity)
        own = groups[tails[placed]]
        spots = np.cumsum(masses)[own] - rng.random(len(own)) * masses[own]
        heads[placed] = order[np.searchsorted(np.cumsum(activity[order]), spots).clip(max=n - 1)]
    return np.c_[tails, heads]


def _with_triangles(rng: Generator, edges: Ints, n: int, share: float) -> Ints:
    """Link friends of friends."""
    both = np.r_[edges, edges[:, ::-1]]
    graph = sparse.csr_array((np.ones(len(both)), tuple(both.T)), shape=(n, n))
    tails, middles = both[rng.integers(len(both), size=int(share * len(edges)))].T
    heads = graph.indices[rng.integers(graph.indptr[middles], graph.indptr[middles + 1])]
    return np.r_[edges, np.c_[tails, heads]]


def _cohesion(rng: Generator, y: Ints, degree: float, unevenness: float) -> Floats:
    """Each node's chance to link within its community: above where detection becomes possible."""
    mean = rng.uniform(min(1.15 / np.sqrt(degree), 0.75), 0.95)
    offsets = rng.normal(0, unevenness, y.max() + 1)[y] + rng.normal(0, unevenness, len(y))
    return np.clip(mean + offsets, 0.05, 1)


def _power_law(rng: Generator, n: int) -> Floats:
    return np.minimum(1 + rng.pareto(rng.uniform(1.2, 2.5), n), np.sqrt(n))


def block_model(rng: Generator) -> Draft:
    n, degree = int(between(rng, 30, 1200)), between(rng, 5, 25)
    y = _communities(rng, n, 40, rng.choice([0, 0.2, 0.6]))
    return Draft(wire(rng, np.ones(n), degree, [(y, _cohesion(rng, y, degree, 0))]), y)


def planted(rng: Generator) -> Draft:
    """One chance of a link within communities and one between: larger ones have higher degrees."""
    y = _communities(rng, int(between(rng, 40, 700)), 15, rng.uniform(0.2, 0.9), typical=20)
    n, mates = len(y), np.bincount(y)[y].mean()
    inside = min(between(rng, 5, 35) / mates, 0.9)
    outside = inside * min(between(rng, 0.05, 0.7) * mates / (n - mates), 0.25)
    chances = np.where(y == y[:, None], inside, outside)
    return Draft(np.argwhere(np.triu(rng.random((n, n)) < chances, 1)), y)


def degree_corrected(rng: Generator) -> Draft:
    n, degree = int(between(rng, 50, 1500)), between(rng, 4, 35)
    y = _communities(rng, n, 45, rng.uniform(0.1, 1.1))
    activity = rng.lognormal(0, rng.uniform(0.4, 1.5), n) * rng.lognormal(0, 0.3, n)[y]
    edges = wire(rng, activity, degree, [(y, _cohesion(rng, y, degree, 0.1))])
    return Draft(_with_triangles(rng, edges, n, rng.uniform(0, 0.3)), y)


def lfr(rng: Generator) -> Draft:
    """Power laws of degrees and sizes, after Lancichinetti, Fortunato and Radicchi (2008)."""
    smallest, degree = between(rng, 8, 30), between(rng, 6, 22)
    sizes = smallest * (1 + rng.pareto(rng.uniform(0.8, 2), int(between(rng, 5, 61)))).clip(max=6)
    y = np.repeat(np.arange(len(sizes)), sizes.astype(int))[:1800]
    return Draft(wire(rng, _power_law(rng, len(y)), degree, [(y, rng.uniform(0.35, 0.92))]), y)


def nested(rng: Generator) -> Draft:
    """The communities have weaker groups within them, or around them, or both."""
    n, degree = int(between(rng, 80, 1200)), between(rng, 6, 28)
    y = _communities(rng, n, 30, rng.uniform(0, 0.8), typical=15)
    subgroups = _subgroups(rng, y, n / (y.max() + 1) / rng.uniform(1.5, 5))
    within, around = rng.permutation([rng.random(), rng.random() * (rng.random() < 0.5)])
    levels: list[tuple[Ints, Floats | float]] = [
        (subgroups, 0.4 * within),
        (y, _cohesion(rng, y, degree, 0.05)),
        (_supergroups(rng, y), 0.7 * around),
    ]
    edges = wire(rng, rng.lognormal(0, rng.uniform(0, 1), n), degree, levels)
    return Draft(edges, y, subgroups)


def citation(rng: Generator) -> Draft:
    """Sparse, with leaves and crumbs. Fields hold many tight topics, not all of them pure."""
    n = int(between(rng, 200, 3500))
    fields = _communities(rng, n, 12, rng.uniform(0.1, 0.7), typical=50)
    topics = _subgroups(rng, fields, between(rng, 10, 120))
    levels = [(topics, rng.uniform(0.4, 0.9)), (fields, rng.uniform(0.45, 0.9))]
    edges = wire(rng, _power_law(rng, n), between(rng, 1.8, 6), levels)
    lonely = np.setdiff1d(np.arange(n), edges)
    if rng.random() < 0.7:
        order = np.argsort(topics, kind="stable")
        next_in_topic = np.roll(order, 1)[np.argsort(order)]
        edges = np.r_[edges, np.c_[lonely, next_in_topic[lonely]]]
    y = np.where(rng.random(n) < rng.uniform(0, 0.2), rng.permutation(fields), fields)
    return Draft(_with_triangles(rng, edges, n, rng.uniform(0, 0.4)), y, topics)


def social(rng: Generator) -> Draft:
    """Small, with hubs, circles of friends and many triangles."""
    n, degree = int(between(rng, 30, 300)), between(rng, 3.5, 10)
    y = _communities(rng, n, 8, rng.uniform(0, 0.6), typical=14)
    circles = _subgroups(rng, y, between(rng, 6, 25))
    levels: list[tuple[Ints, Floats | float]]
    levels = [(circles, rng.uniform(0, 0.55)), (y, _cohesion(rng, y, degree, 0.08))]
    edges = wire(rng, rng.lognormal(0, rng.uniform(0.2, 0.9), n), degree, levels)
    return Draft(_with_triangles(rng, edges, n, rng.uniform(0.1, 0.7)), y, circles)


def contact(rng: Generator) -> Draft:
    """Dense: nearly everyone in a group has met, and neighbouring groups mix."""
    n = int(between(rng, 50, 400))
    y = _communities(rng, n, 20, rng.uniform(0, 0.5), typical=12)
    levels = [(y, rng.uniform(0.3, 0.8)), (_supergroups(rng, y), rng.uniform(0, 0.7))]
    degree = n / (y.max() + 1) * between(rng, 1, 6)
    edges = wire(rng, rng.lognormal(0, rng.uniform(0.1, 0.5), n), degree, levels)
    return Draft(edges, y, weights=np.ones(len(edges)) if rng.random() < 0.5 else None)


def similarity(rng: Generator) -> Draft:
    """Points in blobs, linked to their nearest neighbours or, with weights, to all others."""
    is_complete = rng.random() < 0.4
    n, d = int(between(rng, 30, 130 if is_complete else 600)), int(between(rng, 2, 12))
    y = _communities(rng, n, 15, rng.uniform(0, 0.6), typical=12)
    spread = rng.uniform(3, 7) * (y.max() + 1) ** (1 / d) / np.sqrt(2 * d)
    X = spread * rng.standard_normal((y.max() + 1, d))[y] + rng.standard_normal((n, d))
    squared = np.sum((X[:, None] - X) ** 2, axis=2)
    count = n - 1 if is_complete else int(rng.integers(4, 13))
    edges = np.c_[np.arange(n).repeat(count), np.argsort(squared)[:, 1 : count + 1].ravel()]
    weights = np.exp(-squared[tuple(edges.T)] / np.median(squared) * between(rng, 1, 5))
    return Draft(edges, y, weights=weights if is_complete else None)


def cliques(rng: Generator) -> Draft:
    """Complete groups that barely touch, if at all: where modularity's resolution limit bites."""
    k, size = int(between(rng, 2, 61)), between(rng, 2, 14)
    sizes = (size * rng.lognormal(0, rng.choice([0, 0.3]), k)).astype(int).clip(2)
    y = np.repeat(np.arange(k), sizes)
    bridges = rng.integers(len(y), size=(int(k * (size - 2) * rng.choice([0, 0.15, 0.4])), 2))
    return Draft(np.r_[np.argwhere(y == y[:, None]), bridges], y)


def structureless(rng: Generator) -> Draft:
    """Random edges: with equal degrees, by preferential attachment, or by each node's activity."""
    n, kind = int(between(rng, 10, 3500)), rng.random()
    degree = between(rng, 2, 25) if n > 80 or rng.random() < 0.7 else n * between(rng, 1, 10)
    few = int(np.clip(degree, 3, min(n // 2, 2 * _MAX_EDGES // n)))
    if kind < 0.15:
        edges = rng.permutation(np.arange(n).repeat(few))[: n * few // 2 * 2].reshape(-1, 2)
    elif kind < 0.3:
        edges = _attached(rng, n, (few + 1) // 2)
    elif kind < 0.4:
        edges = wire(rng, _power_law(rng, n), degree, [])
    else:
        edges = wire(rng, rng.lognormal(0, rng.choice([0, 0, 0.5, 1.2]), n), degree, [])
    return Draft(edges, np.zeros(n, dtype=int))


def _attached(rng: Generator, n: int, links: int) -> Ints:
    """Each new node links to older ones in proportion to their degrees (Barabási and Albert)."""
    edges = np.c_[np.arange(1, n).repeat(links), np.zeros((n - 1) * links, dtype=int)]
    for start in range(links, len(edges), links):
        edges[start : start + links, 1] = rng.choice(edges[:start].ravel(), links)
    return edges


# Each family, and how often it is drawn.
FAMILIES: dict[Callable[[Generator], Draft], float] = {
    block_model: 0.08,
    planted: 0.07,
    degree_corrected: 0.11,
    lfr: 0.08,
    nested: 0.09,
    citation: 0.12,
    social: 0.11,
    contact: 0.06,
    similarity: 0.04,
    cliques: 0.03,
    structureless: 0.21,
}
