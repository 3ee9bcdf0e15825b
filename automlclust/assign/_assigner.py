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
    """

    projection: Projection
    sampled: NeighbourRule
    gaussian: GaussianRule | None
    ids: Ints
    drops_noise: bool
    marks: Mask | None

    @cached_property
    def _outliers(self) -> Outliers:
        return Outliers.fit(self.sampled, self.marks)

    def labels(self, X: Floats) -> Ints:
        Z = self.projection(X)
        clusters = (self.gaussian or self.sampled).support(Z).argmax(axis=1)
        if self.drops_noise:
            return np.where(
                self._outliers.is_noise(self.sampled, Z, clusters), -1, self.ids[clusters]
            )
        return self.ids[clusters]

    def probabilities(self, X: Floats) -> Floats:
        rule = self.gaussian or self.sampled
        support = rule.support(self.projection(X))
        probabilities = rule.probabilities(support)
        # On a tie, the label's column must still be the largest after the columns are reordered.
        best = np.arange(len(X)), support.argmax(axis=1)
        probabilities[best] = np.nextafter(probabilities.max(axis=1), 1)
        return probabilities[:, np.argsort(self.ids)]

    def outlier_scores(self, X: Floats) -> Floats:
        Z = self.projection(X)
        clusters = (self.gaussian or self.sampled).support(Z).argmax(axis=1)
        return self._outliers.scores(self.sampled, Z, clusters)


def fit_assigner(
    projection: Projection,
    points: Points,
    labels: Ints,
    reserve: Floats | None,
    *,
    is_exact: bool,
    drops_noise: bool,
    marks: Mask | None,
) -> Assigner:
    """Fit an assigner to the sample's `labels`. `reserve` holds further encoded rows."""
    labels = labels.astype(np.intp)
    k = int(labels.max()) + 1
    reserve = None if reserve is None or k == 1 else projection(reserve)
    gaussian = fit_gaussian_rule(points, labels, reserve, is_exact and reserve is None)
    return Assigner(
        projection, NeighbourRule(points.X, labels), gaussian, np.arange(k), drops_noise, marks
    )
