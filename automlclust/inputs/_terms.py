"""Learn a vector for each term from a sample of documents, with no list of stop words."""

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from automlclust._typing import Floats
from automlclust.inputs._cosine import unit_rows
from automlclust.inputs._rows import blocks

RANK = 100
_POWER_ITERATIONS = 6
_SHARPNESS = 1.5
# In documents' worth of evidence. It shortens the vectors of terms that were seldom seen.
_PRIOR_MASS = 3

_UNCOMMON_SHARE = 0.015
_MAX_TERM_PAIRS = 10**8
_MAX_LIFT = 3
_PRIOR_MATCHES = 1
_NEGLIGIBLE_LIFT = 0.01


def term_vectors(documents: sparse.csr_array, seed: int) -> Floats:
    """Return a row per term. A document's coordinates are the weighted sum of its terms' rows."""
    weights = topicality(documents)
    weighted = normalize(documents @ sparse.diags_array(weights)).astype(np.float32)
    _, singular_values, components = randomized_svd(
        weighted, RANK + 1, n_iter=_POWER_ITERATIONS, random_state=seed
    )
    scales = _component_scales(singular_values.astype(np.float64))
    places = unit_rows(weighted @ (components[: len(scales)].T * scales))
    # The SVD all but ignores rare terms. At the mean of its documents, each has its say.
    gains = weights / (abs(weighted).sum(axis=0) + _PRIOR_MASS)
    return np.ascontiguousarray(gains[:, None] * (weighted.T @ places), dtype=np.float32)


def topicality(documents: sparse.csr_array) -> Floats:
    """Weigh each term, up to 1, by how often its documents share uncommon terms besides.

    Function words go with each other, in phrases, but say nothing about the uncommon words.
    """
    n_pairs = np.square(np.diff(documents.indptr), dtype=float).sum()
    holds = (documents[:: 1 + int(n_pairs // _MAX_TERM_PAIRS)] != 0).astype(np.float64)
    counts = holds.sum(axis=0)
    matches, by_chance = _uncommon_matches(holds, counts)
    if not by_chance.any():
        return np.ones(len(counts))
    lifts = np.minimum((matches - by_chance) / (by_chance + _PRIOR_MATCHES), _MAX_LIFT)
    # Where no term says anything about the uncommon ones, this is 0 and all keep their weight.
    usual = max(0.0, np.average(lifts, weights=counts * by_chance / (by_chance + _PRIOR_MATCHES)))
    full = 2 * usual
    shrunk = lifts.clip(min=0) + full * _PRIOR_MATCHES / (by_chance + _PRIOR_MATCHES)
    return np.sqrt(np.minimum((shrunk + _NEGLIGIBLE_LIFT) / (full + _NEGLIGIBLE_LIFT), 1))


def _uncommon_matches(holds: sparse.csr_array, counts: Floats) -> tuple[Floats, Floats]:
    """Count, over pairs of each term's documents, the other uncommon terms that both hold."""
    is_uncommon = (counts > 1) & (counts <= _UNCOMMON_SHARE * holds.shape[0])
    context, by_term = holds[:, is_uncommon], holds.T.tocsr()
    worth = 1 / (counts[is_uncommon] - 1)  # The rarer the term, the more a match means.
    itself = is_uncommon * counts
    matches = -itself
    for block in blocks(len(counts), len(worth), cells=2**24):
        together = by_term[block] @ context
        together.data *= together.data - 1
        matches[block] += together @ worth
    # Long documents match more often, so chance goes by the pairs of their other uncommon terms.
    lengths = context.sum(axis=1)
    total = by_term @ lengths
    squares = by_term @ lengths**2 - 2 * is_uncommon * total + itself
    return matches, ((total - itself) ** 2 - squares) / max(1, lengths.sum())


def _component_scales(singular_values: Floats) -> Floats:
    """Weigh each component by its variance above the noise, so that the rank matters little."""
    singular_values = singular_values[singular_values > 1e-4 * singular_values[0]]
    variances = singular_values**2
    # Just under the first dropped variance, so that a flat spectrum keeps its components.
    noise = 0.99 * variances[RANK] if len(variances) > RANK else 0
    strengths = variances[:RANK] - noise
    # The first component is mostly what all rows share.
    strengths[0] = strengths[:2].min()
    return (strengths / singular_values[:RANK]) ** _SHARPNESS
