"""The graph MetaIVM at work on one graph."""

from collections.abc import Sequence

import numpy as np

from automlclust._typing import Floats, Ints
from automlclust.metaivm import LearnedJudge, Model, Table, Verdict, agreements

COMPARED_NODES = 400
# Each of these would choose a partition by itself: its champion.
_CRITERIA = ("evidence", "block_evidence", "planted_strict", "map_saving", "modularity")
_RELATIVE = (
    *_CRITERIA,
    "planted_evidence",
    "planted_lenient",
    "planted_ratio",
    "uniform_evidence",
    "block_ratio",
    "node_margin",
    "gap",
    "leading_captured",
    "attribute_evidence",
    "attribute_ratio",
    "attribute_gain_ratio",
    "modularity_in_graph",
    "modularity_in_combined",
    "modularity_in_smoothed",
    "modularity_in_attributes",
)


class GraphJudge(LearnedJudge):
    """The first stage only steers optimizers. The second sees every partition beside the rest."""

    def verdict(self) -> Verdict:
        assert self.table is not None
        return pool_verdict(self.model, self.table, compared_nodes(self.labelings))


def pool_verdict(model: Model, table: Table, labelings: Sequence[Ints]) -> Verdict:
    table = pool_table(table, labelings)
    scores = model.trees["pool"](table)
    winner = table.take([int(scores.argmax())])
    confidence = float(np.clip(model.trees["confidence"](winner)[0], 0, 1))
    # Sizeable parts with no edge between them are never one community. Nor are groups whose
    # attributes tell more about a node than it takes to name its group.
    is_split = winner["n_components"] > 1 or winner["attribute_evidence"] > winner["entropy"]
    no_clusters = 0.0 if is_split else float(model.trees["no_clusters"](winner)[0])
    return Verdict(scores - scores.max() + confidence, confidence, no_clusters)


def compared_nodes(labelings: Sequence[Ints]) -> list[Ints]:
    nodes = np.random.default_rng(0).permutation(len(labelings[0]))[:COMPARED_NODES]
    return [labels[nodes] for labels in labelings]


def pool_table(table: Table, labelings: Sequence[Ints]) -> Table:
    """Extend the features by comparisons with the rest of the pool."""
    ari, nmi, nested = agreements(labelings)
    entropy = table["entropy"]
    columns: dict[str, Floats | float] = {}
    for name in _RELATIVE:
        values = table[name]
        columns[f"{name}_behind"] = (values - values.max()) / (abs(values.max()) + 0.1)
    for name in _CRITERIA:
        champion = table[name].argmax()
        columns[f"{name}_best"] = table[name][champion]
        columns[f"{name}_champion_nmi"] = nmi[champion]
        columns[f"{name}_champion_finer"] = entropy[champion] - entropy
    # Among partitions of about the same fineness, the criteria are fair judges.
    peers = np.abs(entropy - entropy[:, None]) < 0.2
    for name in "evidence", "modularity", "block_evidence", "modularity_in_combined":
        best = np.where(peers, table[name], -np.inf).max(axis=1)
        columns[f"{name}_behind_peers"] = (table[name] - best) / (np.abs(best) + 0.1)
    np.fill_diagonal(peers, False)
    columns["peer_agreement"] = np.sum(ari * peers, axis=1) / np.maximum(peers.sum(axis=1), 1)
    columns["nearest_agreement"] = np.sort(ari, axis=1)[:, -min(4, len(ari))]
    columns["mean_agreement"] = nmi.mean(axis=1)
    columns["inside_others"], columns["around_others"] = nested.mean(axis=1), nested.mean(axis=0)
    for name in "peer_agreement", "mean_agreement":
        columns[f"{name}_behind"] = columns[name] - np.max(columns[name])
    extra = Table.of(columns)
    return Table(table.names + extra.names, np.c_[table.values, extra.values])
