"""AutoClusterer."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Self

import numpy as np
import pandas as pd
from ConfigSpace import ConfigurationSpace
from scipy import sparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from automlclust._dask import apply_lazily, draw, header, is_dask
from automlclust._explaining import ExplainingMixin
from automlclust._parameters import as_list, check_choice, effort_of, optimizer_of
from automlclust._saving import SavingMixin
from automlclust._showing import ShowingMixin
from automlclust._threads import quiet_single_thread
from automlclust._typing import Floats, Ints
from automlclust.assign import Assigner
from automlclust.inputs import Encoder, as_rows, fit_encoder, take
from automlclust.metaivm import MetaIVM
from automlclust.result import (
    Population,
    adopt,
    conclude,
    leaderboard_table,
    trials_table,
)
from automlclust.search import CVI_NAMES, Demands, Effort, Problem, make_judge
from automlclust.views import VIEW_NAMES, draw_sample

# scikit-learn's estimator checks call predict_proba on three sparse columns. Unless it refuses,
# they read a classifier's tags and crash. Sparse storage saves next to nothing at that width.
_FEWEST_SPARSE_COLUMNS = 4


class AutoClusterer(ClusterMixin, ExplainingMixin, ShowingMixin, SavingMixin):
    """Find the scaling, the algorithm and the number of clusters that suit the data.

    Parameters
    ----------
    budget : int, default=60
        The most trials to run. The default optimizer stops sooner when the answer is settled.
    n_clusters : int, (int, int) or None, default=None
        Exactly this many clusters, or a number in this inclusive range. None finds the number,
        which is 1 for data without clusters.
    cvi : str, MetaIVM or callable, default="metaivm"
        What makes a partition good: "metaivm", "predicted", "vote", the name of a classical
        index, or a function ``(X, labels)`` that is higher for better partitions. It gets the
        sampled rows after preprocessing. Only MetaIVM can prefer one cluster.
    optimizer : str or object, default="auto"
        "auto", "random", "grid", "bayes", "hyperband", "bohb", "evolution",
        "hpbandster-hyperband", "hpbandster-bohb", or an object with `start`, `ask` and `tell`.
    algorithms : list or None, default=None
        Names, scikit-learn clusterers, or results of `automlclust.algorithm`. None searches the
        default algorithms and also refines their results.
    preprocess : str or list of str, default="auto"
        The views to search, such as "none" or "standard". "auto" picks up to three.
    metric : str, default="auto"
        "auto", "euclidean", "manhattan", "cosine", "levenshtein" or "precomputed".
    noise : bool, default=False
        Whether outliers get the label -1 in place of their nearest cluster.
    min_cluster_size : int or None, default=None
        The fewest rows that a cluster may have.
    column_weights : dict or None, default=None
        Multipliers by column name, or by position for an array. 0 leaves a column out; any other
        weight keeps one that would have been left out.
    time_limit : float or None, default=None
        Seconds for the whole fit. At least one trial runs, and a running trial is not stopped.
        Under about 2 s the sample is smaller too. The result then depends on the machine's speed.
    n_jobs : int or None, default=None
        How many trials run at once, through joblib. It never changes the result.
    random_state : int, RandomState, Generator or None, default=0
        The same integer gives the same labels.
    verbose : bool or "auto", default="auto"
        Whether to show a progress bar. "auto" shows one in a terminal or a notebook after 2 s.

    Attributes
    ----------
    labels_ : ndarray of shape (n_samples,)
        Each row's cluster. Clusters are numbered by falling size. For Dask input it is lazy,
        like the results of `predict`, `predict_proba` and `outlier_scores`.
    n_clusters_ : int
    best_config_ : dict
        The winner's view, algorithm and hyperparameters, and any refinements made after it.
    best_score_ : float
        Its score; higher is better. MetaIVM's is the expected agreement with the true clusters.
    cvi_ : str
        The name of the score, which tells what "predicted" chose.
    leaderboard_ : DataFrame
        The winner and its distinct runners-up. See `select`.
    trials_ : DataFrame
        Every trial, with its status, reason, seed, sample size and time.
    left_out_ : dict
        The reason for each column that took no part.
    n_features_in_ : int
    feature_names_in_ : ndarray of str

    Examples
    --------
    >>> from sklearn.datasets import make_moons
    >>> X, _ = make_moons(400, noise=0.05, random_state=0)
    >>> AutoClusterer().fit(X).n_clusters_
    2
    """

    def __init__(
        self,
        budget: int = 60,
        *,
        n_clusters: int | tuple[int, int] | None = None,
        cvi: str | MetaIVM | Callable[[Floats, Ints], float] = "metaivm",
        optimizer: Any = "auto",
        algorithms: Any = None,
        preprocess: str | list[str] = "auto",
        metric: str = "auto",
        noise: bool = False,
        min_cluster_size: int | None = None,
        column_weights: Mapping[Any, float] | None = None,
        time_limit: float | None = None,
        n_jobs: int | None = None,
        random_state: Any = 0,
        verbose: bool | str = "auto",
    ) -> None:
        self.budget = budget
        self.n_clusters = n_clusters
        self.cvi = cvi
        self.optimizer = optimizer
        self.algorithms = algorithms
        self.preprocess = preprocess
        self.metric = metric
        self.noise = noise
        self.min_cluster_size = min_cluster_size
        self.column_weights = column_weights
        self.time_limit = time_limit
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any = None) -> Self:
        """Search for the best clustering of `X`. `y` is ignored.

        After Ctrl-C the estimator holds the best result so far, if any trial had finished.
        """
        effort, optimizer = effort_of(self), optimizer_of(self.optimizer)
        check_choice("noise", self.noise, (True, False))
        rows, population = self._fetch(X, effort.seed)
        columns = header(X) if population else X
        # On a stand-in, so that a failed fit leaves an earlier one whole.
        validate_data(BaseEstimator(), columns, skip_check_array=True)
        with quiet_single_thread():
            encoder, problem = self._pose(rows, population, effort)
            judge, cvi = make_judge(self.cvi, self._metaivm(), problem.views)
            search = problem.search(judge, effort)

        def finish() -> None:
            clustering = conclude(rows, encoder, problem, search, cvi, bool(self.noise), population)
            validate_data(self, columns, skip_check_array=True)
            self._set_fitted(clustering, X)

        try:
            if problem.limits.max_clusters > 1:
                search.run(optimizer or problem.auto(search.pool, self._metaivm()))
            finish()
        except KeyboardInterrupt:
            if search.pool.candidates:
                finish()
            raise
        return self

    def predict(self, X: Any) -> Ints:
        """Label rows with the fitted clusters. On the training rows this gives `labels_`."""
        return self._apply(Assigner.labels, X)

    def predict_proba(self, X: Any) -> Floats:
        """Return how strongly each row belongs to each cluster; the largest is its label.

        These are soft memberships, not calibrated chances. A row that `noise=True` labels -1
        still gets memberships of the clusters near it.
        """
        if sparse.issparse(X) and X.shape[-1] < _FEWEST_SPARSE_COLUMNS:
            raise ValueError(
                f"predict_proba takes a sparse matrix of {_FEWEST_SPARSE_COLUMNS} or more columns. "
                "Pass X.toarray(), which the model treats the same."
            )
        return self._apply(Assigner.probabilities, X)

    def outlier_scores(self, X: Any) -> Floats:
        """Return how many times farther each row is from its neighbours than is usual in its
        cluster: about 1 for an ordinary row.
        """
        return self._apply(Assigner.outlier_scores, X)

    def select(self, rank: int, X: Any) -> Self:
        """Switch to the row of `leaderboard_` with this rank, without a new search.

        `X` is the training data, which the estimator does not keep.
        """
        findings = self._fitted().findings
        ranks = range(len(findings.alternatives))
        if not isinstance(rank, int | np.integer) or rank not in ranks:
            raise ValueError(f"rank must be a whole number from 0 to {ranks[-1]}, not {rank!r}.")
        positions = findings.sample.positions
        rows, population = self._fetch(X, 0, including=findings.excerpt.positions)
        validate_data(self, header(X) if population else X, skip_check_array=True, reset=False)
        n_rows = rows.shape[0]
        if population:
            n_rows, positions = population.n_rows, np.searchsorted(population.positions, positions)
        if n_rows != len(self.clustering_.labels) or not np.allclose(
            findings.encoder.encode(take(rows, positions)),
            findings.sample.X,
            atol=1e-7 * np.ptp(findings.sample.X, axis=0),
        ):
            raise ValueError("X must be the training data, in the same order.")
        reserve = draw_sample(rows, findings.encoder, 0, len(findings.sample.X)).reserve
        clustering = adopt(findings, rank, rows, reserve, population=population)
        if clustering is None:
            raise ValueError(f"On all rows, rank {rank} breaks n_clusters or min_cluster_size.")
        self._set_fitted(clustering, X)
        return self

    def search_space(self, X: Any) -> ConfigurationSpace:
        """Return the space that `fit` would search for `X`."""
        effort = effort_of(self)
        rows, population = self._fetch(X, effort.seed)
        with quiet_single_thread():
            return self._pose(rows, population, effort)[1].space()

    @property
    def leaderboard_(self) -> pd.DataFrame:
        findings = self._fitted().findings
        return leaderboard_table(findings.alternatives, findings.sample.weights)

    @property
    def trials_(self) -> pd.DataFrame:
        return trials_table(self._fitted().findings.trials)

    def _fetch(
        self, X: Any, seed: int, including: Ints | None = None
    ) -> tuple[Any, Population | None]:
        """Return the rows to work on: all of them, or a sample of a Dask collection."""
        if is_dask(X):
            return draw(X, self.metric, seed, including)
        return as_rows(X, self.metric), None

    def _pose(
        self, rows: Any, population: Population | None, effort: Effort
    ) -> tuple[Encoder, Problem]:
        demands = Demands.parse(self.n_clusters, self.min_cluster_size)
        if not (callable(self.cvi) or isinstance(self.cvi, MetaIVM)):
            check_choice("cvi", self.cvi, CVI_NAMES, ", a MetaIVM or a function")
        views = (
            None
            if np.array_equal(self.preprocess, "auto")
            else as_list("preprocess", self.preprocess)
        )
        for name in views or ():
            check_choice("preprocess", name, VIEW_NAMES, ", a list of them, or 'auto'")
        algorithms = None if self.algorithms is None else as_list("algorithms", self.algorithms)
        seed, limit = effort.seed, effort.time_limit
        fit = partial(
            fit_encoder, metric=self.metric, column_weights=self.column_weights, seed=seed
        )
        encoder = population.fit_encoder(fit, rows) if population else fit(rows)
        posed = replace(demands, min_size=1) if population else demands
        problem = Problem.pose(
            rows, encoder, posed, self._metaivm(), seed, views, algorithms, time_limit=limit
        )
        return encoder, population.scale_up(problem, demands) if population else problem

    def _metaivm(self) -> MetaIVM:
        return self.cvi if isinstance(self.cvi, MetaIVM) else MetaIVM()

    def _apply(self, method: Callable[[Assigner, Floats], Any], X: Any) -> Any:
        clustering = self._fitted()
        if is_dask(X):
            validate_data(self, header(X), skip_check_array=True, reset=False)
            return apply_lazily(clustering, method, X, self.metric)
        rows = as_rows(X, self.metric)
        validate_data(self, X, skip_check_array=True, reset=False)
        return clustering.applier(method)(rows)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = tags.input_tags.sparse = True
        tags.input_tags.pairwise = self.metric == "precomputed"
        return tags
