"""Label rows by the simplest rule that reproduces a partition of the sample."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from automlclust._typing import Floats, Ints, Mask
from automlclust.assign._gaussian_fit import fit_gaussian_rule
from automlclust.assign._outliers import Outliers
from automlclust.assign._rules import GaussianRule, NeighbourRule
from automlclust.geometry import Points
from automlclust.views import Projection


@dataclass(frozen=True, eq=False)
class Assigner:
    """Labels encoded rows.

    Attributes
    ----------
    sampled
        The sample in the winning view, with its clusters.
    gaussian
        Used in place of `sampled` where it draws the same borders.
    ids
        The public label of each of the rules' clusters.
    drops_noise
        Whether outliers get -1.
    marks
        The sampled rows that the winning algorithm called noise, if they are to be trusted.
        A row is then noise if its nearest sampled row is marked.
    encoded
        The sample before the projection, if outliers are to be sought there too.
    """

    projection: Projection
    sampled: NeighbourRule
    gaussian: GaussianRule | None
    ids: Ints
    drops_noise: bool
    marks: Mask | None
    encoded: Floats | None = None

    @cached_property
    def _outliers(self) -> Outliers:
        return Outliers.fit(self.sampled, self.encoded, self.projection.scale)

    @property
    def rule(self) -> GaussianRule | NeighbourRule:
        return self.gaussian or self.sampled

    def labels(self, X: Floats) -> Ints:
        Z = self.projection(X)
        clusters = self.rule.support(Z).argmax(axis=1)
        if not self.drops_noise:
            return self.ids[clusters]
        if self.marks is None:
            is_noise = self._outliers.is_noise(X, Z, clusters)
        else:
            is_noise = self.marks[self.sampled.neighbours(Z)[0][:, 0]]
        return np.where(is_noise, -1, self.ids[clusters])

    def probabilities(self, X: Floats) -> Floats:
        support = self.rule.support(self.projection(X))
        probabilities = self.rule.probabilities(support)
        # On a tie, the label's column must still be the largest after the columns are reordered.
        best = np.arange(len(X)), support.argmax(axis=1)
        probabilities[best] = np.nextafter(probabilities.max(axis=1), 1)
        return probabilities[:, np.argsort(self.ids)]

    def outlier_scores(self, X: Floats) -> Floats:
        Z = self.projection(X)
        return self._outliers.scores(X, Z, self.rule.support(Z).argmax(axis=1))


def fit_assigner(
    projection: Projection,
    points: Points,
    labels: Ints,
    reserve: Floats | None,
    *,
    is_exact: bool,
    drops_noise: bool,
    marks: Mask | None,
    encoded: Floats | None,
    deadline: float,
) -> Assigner:
    """Fit an assigner to the sample's `labels`. `reserve` holds further encoded rows."""
    labels = labels.astype(np.intp)
    k = int(labels.max()) + 1
    reserve = None if reserve is None or k == 1 else projection(reserve)
    gaussian = fit_gaussian_rule(points, labels, reserve, is_exact and reserve is None, deadline)
    sampled = NeighbourRule(points.X, labels)
    return Assigner(projection, sampled, gaussian, np.arange(k), drops_noise, marks, encoded)
