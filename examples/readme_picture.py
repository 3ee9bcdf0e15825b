"""Cluster a few shapes with the default settings. Run in docs/img, it redraws the README's map."""

import numpy as np
from matplotlib.figure import Figure
from sklearn.datasets import make_blobs, make_circles, make_moons

from automlclust import AutoClusterer

grid = [(3 * x + y % 2 * 1.5, 2.6 * y) for x in range(4) for y in range(4)]
stripes = make_blobs(900, centers=[(0, -3), (0, 0), (0, 3)], cluster_std=0.4, random_state=0)[0]
shapes = {
    "Moons": make_moons(800, noise=0.06, random_state=0)[0],
    "Rings": make_circles(1000, factor=0.45, noise=0.05, random_state=0)[0],
    "Stripes": stripes @ np.array([[5, 4], [0, 1]]),
    "Blobs": make_blobs(1200, centers=grid, cluster_std=0.42, random_state=0)[0],
}

figure = Figure((10, 2.7), layout="constrained")
for ax, (name, X) in zip(figure.subplots(1, len(shapes)), shapes.items(), strict=True):
    model = AutoClusterer().fit(X)
    model.plot_map(ax)
    ax.set_title(f"{name}: {model.n_clusters_} clusters", loc="left")
    ax.set_axis_off()
figure.savefig("map.png", dpi=100)
