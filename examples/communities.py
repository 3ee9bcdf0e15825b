"""Find the communities of a graph. It needs networkx."""

import networkx as nx

from automlclust import GraphClusterer

# Six circles of friends, of unequal size, with many links between them.
graph = nx.random_partition_graph([120, 90, 60, 40, 30, 20], p_in=0.3, p_out=0.015, seed=0)
truth = [graph.nodes[node]["block"] for node in graph]

model = GraphClusterer().fit(graph)
labels = model.labels_  # in the graph's node order

print(
    f"{model.n_clusters_} communities in {len(graph)} nodes, by {model.best_config_['algorithm']}"
)
for community in range(model.n_clusters_):
    members = [node for node, label in zip(graph, labels, strict=True) if label == community]
    hub = max(members, key=graph.degree)
    print(f"Community {community}: {len(members)} nodes, of which {hub} has the most links")
