"""Unit vectors like those that text and image encoders give."""

import numpy as np
from scipy.sparse import csr_array

from automlclust._typing import Floats, Ints
from automlclust.training.generator._parts import (
    NOISE,
    Rng,
    Sample,
    apportion,
    batches,
    chance,
    cloud,
    labels_of,
    log_int,
    log_uniform,
    pick,
    principal_scores,
    unit_rows,
)

_RANK = 128


def _topic_labels(rng: Rng, n: int, k: int) -> Ints:
    power = pick(rng, [0, rng.uniform(0.2, 1.1)])
    return labels_of(apportion(n, rng.permutation(np.arange(1.0, k + 1) ** -power), 8))


def _meanings(rng: Rng, count: int, decay: float) -> Floats:
    """Draw unit vectors with a decaying spectrum."""
    return unit_rows(rng.normal(size=(count, _RANK)) * np.arange(3, _RANK + 3) ** -decay)


def _encoded(rng: Rng, content: Floats, y: Ints, decay: float, blur: float) -> Sample:
    """Blend in other topics, style and a common direction, then scale rows to unit length."""
    n = len(y)
    content = unit_rows(content)
    borrowed = rng.beta(0.5, rng.uniform(1.8, 5), (n, 1))
    Z = (1 - borrowed) * content + borrowed * content[rng.permutation(n)]
    Z *= rng.gamma(6, 1 / 6, (n, 1))
    if chance(rng, 0.4):
        off_topic = rng.random(n) < rng.uniform(0.02, 0.2)
        Z[off_topic] = 0.7 * _meanings(rng, off_topic.sum(), decay)
        y = np.where(off_topic, NOISE, y)
    styles = _meanings(rng, log_int(rng, 4, 30), decay)
    Z += rng.uniform(0, 0.35) * styles[rng.integers(len(styles), size=n)]
    Z = unit_rows(Z + blur * _meanings(rng, n, decay))
    Z += log_uniform(rng, 0.2, 2) * _meanings(rng, 1, 0)
    d = pick(rng, [64, 96, 128, 128, 256, 256, 384, 384, 512, 768])
    return unit_rows(Z @ rng.normal(size=(_RANK, d))), y


def _variations(rng: Rng, groups: Ints, rank: int, decay: float) -> Floats:
    """Let each group's rows vary along a few directions of the group's own."""
    axes = _meanings(rng, (groups.max() + 1) * rank, decay).reshape(-1, rank, _RANK)
    amounts = unit_rows(cloud(rng, len(groups), rank, pick(rng, ["gaussian", "skewed"])))
    return np.einsum("ij,ijk->ik", amounts, axes[groups])


def _of_batches(rng: Rng, groups: Ints, decay: float) -> Floats:
    return _meanings(rng, groups.max() + 1, decay)[groups]


def broad_topics(rng: Rng, n: int) -> Sample:
    """A few topics, each a loose family of sub-topics, with several texts on each story."""
    k, decay = log_int(rng, 3, 24), rng.uniform(0.3, 0.6)
    y = _topic_labels(rng, n, k)
    fields = _meanings(rng, k, decay)[rng.integers(max(2, k // 2), size=k)]
    topics = unit_rows(_meanings(rng, k, decay) + rng.uniform(0, 0.9) * fields)
    subtopics = batches(rng, y, n / k / log_uniform(rng, 2.5, 30))
    content = topics[y] + rng.uniform(0.5, 1.3) * _of_batches(rng, subtopics, decay)
    content += rng.uniform(0.2, 0.9) * _variations(rng, y, log_int(rng, 4, 20), decay)
    stories = batches(rng, subtopics, log_uniform(rng, 1, 8))
    content += rng.uniform(0.2, 1.2) * _of_batches(rng, stories, decay)
    # Some stories belong to two topics, and some are filed under the wrong one.
    content += 0.7 * topics[rng.integers(k, size=n)[stories % n]] * (rng.random(n) < 0.25)[:, None]
    return _encoded(rng, content, y, decay, blur=log_uniform(rng, 0.15, 0.8))


def intents(rng: Rng, n: int) -> Sample:
    """Many tight topics, grouped in domains, each with a few ways to phrase it."""
    k, decay = int(rng.integers(18, min(160, n // 20) + 1)), rng.uniform(0.3, 0.6)
    y = _topic_labels(rng, n, k)
    domains = _meanings(rng, k, decay)[rng.integers(log_int(rng, 3, k // 3), size=k)]
    topics = unit_rows(rng.uniform(0.5, 1.3, (k, 1)) * _meanings(rng, k, decay) + domains)
    phrasings = batches(rng, y, log_uniform(rng, 3, 15))
    content = topics[y] + rng.uniform(0.2, 0.7) * _of_batches(rng, phrasings, decay)
    content += rng.uniform(0.2, 0.7) * _variations(rng, y, log_int(rng, 2, 8), decay)
    return _encoded(rng, content, y, decay, blur=log_uniform(rng, 0.15, 0.8))


def short_texts(rng: Rng, n: int) -> Sample:
    """Latent semantic analysis of short texts from a topic model."""
    k, vocabulary, words = log_int(rng, 3, 40), 1500, log_int(rng, 8, 50)
    y = _topic_labels(rng, n, k)
    own_words = rng.integers(30, vocabulary, (k, log_int(rng, 40, 300)))

    def zipf(count: int, power: float) -> Ints:
        weights = np.arange(2.0, count + 2) ** -power
        return rng.choice(count, (n, words), p=weights / weights.sum())

    topic = np.where(rng.random((n, words)) < 0.8, y[:, None], rng.permutation(y)[:, None])
    on_topic = rng.random((n, words)) < rng.uniform(1.7, 2.6) * rng.beta(4, 4, (n, 1)) / words**0.3
    topical = own_words[topic, zipf(own_words.shape[1], rng.uniform(0.7, 1.1))]
    tokens = np.where(on_topic, topical, zipf(vocabulary, 1))
    places = (np.repeat(np.arange(n), words), tokens.ravel())
    table = csr_array((np.ones(n * words), places), shape=(n, vocabulary))
    rarity = 1 + np.log(n / np.bincount(table.indices)[table.indices])
    table.data = (1 + np.log(table.data)) * rarity
    table = table.multiply(1 / np.sqrt(table.power(2).sum(axis=1))[:, None]).tocsr()
    return unit_rows(principal_scores(rng, table, pick(rng, [50, 64, 100]))), y
