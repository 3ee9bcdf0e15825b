"""Find cell types in gene counts, as the last step of a scikit-learn Pipeline."""

import numpy as np
import pandas as pd
from sklearn.decomposition import PCA
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer, Normalizer

from automlclust import AutoClusterer

# Simulated counts of 600 genes in 1,500 cells. Each of five types raises some genes of its own,
# and some cells are sequenced more deeply than others.
rng = np.random.default_rng(0)
truth = rng.choice(5, 1500, p=[0.4, 0.25, 0.2, 0.1, 0.05])
rates = rng.lognormal(-0.5, 1, 600) * np.where(rng.random((5, 600)) < 0.06, 4, 1)
counts = rng.poisson(
    rates[truth] * rng.lognormal(0, 0.3, (1500, 1)) * rng.gamma(3, 1 / 3, (1500, 600))
)
first_batch, second_batch = counts[:1000], counts[1000:]

pipeline = make_pipeline(
    Normalizer("l1"),
    FunctionTransformer(lambda shares: np.log1p(1000 * shares)),
    PCA(20, random_state=0),
    AutoClusterer(),
)
labels = np.r_[pipeline.fit_predict(first_batch), pipeline.predict(second_batch)]

print(pipeline[-1].describe().finding)
print("\nBoth batches, against the types that it never saw:")
print(pd.crosstab(truth, labels, rownames=["type"], colnames=["cluster"]))
