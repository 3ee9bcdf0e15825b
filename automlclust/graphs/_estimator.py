"""GraphClusterer."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, ClusterMixin
from sklearn.utils import Tags

from automlclust._parameters import as_list, check_choice, effort_of, optimizer_of
from automlclust._threads import quiet_single_thread
from automlclust._typing import Ints
from automlclust.graphs._adjacency import as_adjacency
from automlclust.graphs._attributes import attribute_coordinates, in_node_order
from automlclust.graphs._auto import GraphAuto
from automlclust.graphs._features import Describer
from automlclust.graphs._judge import GraphJudge
from automlclust.graphs._network import Network
from automlclust.graphs._problem import graph_search
from automlclust.metaivm import shipped_model
from automlclust.result import alternatives, leaderboard_table, readable_config, trials_table
from automlclust.search import Demands, IndexJudge, Judge, Search


class GraphClusterer(ClusterMixin, BaseEstimator):
    """Find the algorithm, the resolution and the number of communities that suit a graph.

    Parameters
    ----------
    budget : int, default=60
        The most trials to run. Above 60, the default optimizer adds random configurations.
    n_clusters : int, (int, int) or None, default=None
        Exactly this many communities, or a number in this inclusive range. None finds the
        number, which is 1 for a graph without communities.
    cvi : "metaivm", "modularity" or callable, default="metaivm"
        What makes a partition good. A function ``(adjacency, labels)`` is higher for better
        partitions; it gets a symmetric sparse matrix whose weights have a mean of 1.
    optimizer : str or object, default="auto"
        As for `AutoClusterer`, but every trial runs on the whole graph.
    algorithms : str, list of str or None, default=None
        Any of "leiden", "cpm", "louvain", "infomap", "label_propagation", "walktrap",
        "fast_greedy" and "spectral". None searches all that are quick enough for the graph, and
        also refines their results.
    weight : str or None, default="weight"
        The edge attribute that holds the weights of a networkx or igraph graph; an edge without
        it weighs 1. None ignores all weights, a matrix's too. Heavier means closer.
    min_cluster_size : int or None, default=None
        The fewest nodes that a community may have.
    time_limit : float or None, default=None
        Seconds for the whole fit. At least one trial runs, and a running trial is not stopped.
    n_jobs : int or None, default=None
        How many trials run at once. It never changes the result.
    random_state : int, RandomState, Generator or None, default=0
        The same integer gives the same labels.
    verbose : bool or "auto", default="auto"
        Whether to show a progress bar. "auto" shows one in a terminal or a notebook after 2 s.

    Attributes
    ----------
    labels_ : ndarray of shape (n_nodes,)
        Each node's community, in the graph's node order. They are numbered by falling size.
    n_clusters_ : int
    best_config_ : dict
        The winner's view, algorithm and hyperparameters, and any refinements made after it.
    best_score_ : float
        Its score; higher is better. MetaIVM's is the expected agreement with the true communities.
    leaderboard_ : DataFrame
        The winner and its distinct runners-up.
    trials_ : DataFrame
        Every trial, with its status, reason, seed and time.

    Examples
    --------
    >>> import networkx as nx
    >>> GraphClusterer().fit(nx.ring_of_cliques(30, 5)).n_clusters_
    30
    """

    def __init__(
        self,
        budget: int = 60,
        *,
        n_clusters: int | tuple[int, int] | None = None,
        cvi: str | Callable[[sparse.csr_array, Ints], float] = "metaivm",
        optimizer: Any = "auto",
        algorithms: str | list[str] | None = None,
        weight: str | None = "weight",
        min_cluster_size: int | None = None,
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
        self.weight = weight
        self.min_cluster_size = min_cluster_size
        self.time_limit = time_limit
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.verbose = verbose

    def fit(self, X: Any, y: Any = None, *, attributes: Any = None) -> Self:
        """Search for the best communities. After Ctrl-C the estimator holds the best so far.

        Parameters
        ----------
        X : sparse or dense adjacency matrix, networkx graph or igraph graph
            Directions and self-loops are ignored, and parallel edges add up.
        y : ignored
        attributes : array, sparse matrix or DataFrame, optional
            One row per node, in the graph's node order or indexed by the nodes' names.
        """
        if np.ndim(y) > 1:
            raise ValueError("y is ignored. Pass node attributes as fit(graph, attributes=table).")
        effort, optimizer = effort_of(self), optimizer_of(self.optimizer)
        demands = Demands.parse(self.n_clusters, self.min_cluster_size)
        if not callable(self.cvi):
            check_choice("cvi", self.cvi, ("metaivm", "modularity"), ", or a function")
        if not isinstance(self.weight, str | None):
            raise ValueError(f"weight must be None or an attribute's name, not {self.weight!r}.")
        names = None if self.algorithms is None else as_list("algorithms", self.algorithms)
        with quiet_single_thread():
            adjacency = as_adjacency(X, self.weight)
            if attributes is not None:
                attributes = attribute_coordinates(in_node_order(attributes, X), adjacency.shape[0])
            network = Network(adjacency, attributes)
            search = graph_search(network, demands, self._judge(network), effort, names)
            try:
                search.run(optimizer or GraphAuto(search.pool, may_refine=names is None))
                self._set_fitted(search, demands, network.n_nodes)
            except KeyboardInterrupt:
                if search.pool.candidates:
                    self._set_fitted(search, demands, network.n_nodes)
                raise
        return self

    def _judge(self, network: Network) -> Judge:
        if callable(cvi := self.cvi):
            return IndexJudge([lambda labels: cvi(network.given.adjacency.copy(), labels)])
        if cvi == "modularity":
            return IndexJudge([network.given.modularity])
        return GraphJudge(shipped_model("graphs"), Describer(network))

    def _set_fitted(self, search: Search, demands: Demands, n_nodes: int) -> None:
        answers = alternatives(search, demands, n_nodes, "graph")
        winner = answers[0]
        by_size = np.argsort(-np.bincount(winner.labels), kind="stable")
        self.labels_ = np.argsort(by_size)[winner.labels]
        self.n_clusters_ = winner.n_clusters
        self.best_config_ = readable_config(winner.config)
        self.best_score_ = winner.score
        self.leaderboard_ = leaderboard_table(answers, np.ones(n_nodes))
        self.trials_ = trials_table(search.trials)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = tags.input_tags.sparse = tags.input_tags.positive_only = True
        return tags
