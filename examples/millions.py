"""Cluster three million rows, one group of which holds only one row in five hundred."""

import numpy as np

from automlclust import AutoClusterer

rng = np.random.default_rng(0)
truth = rng.choice(6, 3_000_000, p=[0.4, 0.25, 0.2, 0.1, 0.048, 0.002])
X = rng.standard_normal((len(truth), 8), dtype=np.float32)
X += rng.uniform(-6, 6, (6, 8)).astype(np.float32)[truth]

# The search sees a sample, and then every row is labelled. A memmap would do as well as an array.
model = AutoClusterer().fit(X)
labels = model.labels_

description = model.describe()
print(description.finding)
print(description.to_frame()[["size", "rule"]].to_string())
