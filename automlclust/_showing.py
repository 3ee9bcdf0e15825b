"""The methods that draw a fitted clustering."""

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any

from automlclust._fitted import FittedBase

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from automlclust.explain import Description


class ShowingMixin(FittedBase):
    """None of these needs the training data, so they work on a loaded model too."""

    describe: Callable[..., "Description"]

    def plot_map(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the rows on a plane, with each cluster's number on it.

        One or two numeric columns are drawn as they are. Other data is projected, and the title
        says how. Draws on `ax`, or on a new figure, and returns the axes.
        """
        from automlclust.report import cluster_map, draw_map

        return draw_map(cluster_map(self._fitted()), ax)

    def plot_profiles(
        self, ax: "Axes | None" = None, feature_names: Sequence[Any] | None = None
    ) -> "Axes":
        """Draw a shaded table of the clusters, by the columns that set them apart.

        `feature_names` is as in `describe`. Draws on `ax`, or on a new figure, and returns the
        axes.
        """
        from automlclust.report import cluster_profiles, draw_profiles

        description = self.describe(feature_names)
        return draw_profiles(cluster_profiles(self._fitted(), description, feature_names), ax)

    def plot_scores(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the best score at each number of clusters, and mark the chosen one.

        Draws on `ax`, or on a new figure, and returns the axes.
        """
        from automlclust.report import draw_scores

        return draw_scores(self._fitted(), ax)

    def plot_search(self, ax: "Axes | None" = None) -> "Axes":
        """Draw the score of each trial in `trials_`, and the best so far.

        Draws on `ax`, or on a new figure, and returns the axes.
        """
        from automlclust.report import draw_search

        return draw_search(self._fitted(), ax)

    def plot_dendrogram(self, ax: "Axes | None" = None) -> "Axes":
        """Draw a tree whose leaves are the clusters.

        An agglomerative winner's own linkage merges them. For any other winner the tree is worked
        out afterwards, and the title says so. Draws on `ax`, or on a new figure, and returns the
        axes.
        """
        from automlclust.report import cluster_tree, draw_tree

        return draw_tree(cluster_tree(self._fitted()), ax)

    def report(
        self, path: str | os.PathLike[str], feature_names: Sequence[Any] | None = None
    ) -> None:
        """Write one self-contained HTML page that a non-specialist can read.

        It shows values from the data, typical rows among them.

        Parameters
        ----------
        path : str or path
            An existing file is replaced only once the new one is complete.
        feature_names : sequence, default=None
            As in `describe`.
        """
        from automlclust.report import write_report

        write_report(path, self._fitted(), self.describe(feature_names), feature_names)
