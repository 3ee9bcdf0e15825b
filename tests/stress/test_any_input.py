"""Whatever the input and the parameters, a fit keeps its promises or refuses with a reason."""

import numpy as np
import pandas as pd
from hypothesis import example, given, settings
from hypothesis import strategies as st
from scipy import sparse

import automlclust
from automlclust import AutoClusterer

# Every refusal that these inputs can earn. Any other error is a fault.
REASONS = (
    "Cannot make",
    "different in nearly every row",
    "no partition with an allowed number and size",
    "No clustering of the sample kept the demanded",
    "preprocess must be 'auto' or 'none'",
)

DTYPES = ["float64", "float32", "float16", "int64", "uint8", "bool"]
CONTAINERS = {
    "array": np.asarray,
    "fortran": np.asfortranarray,
    "lists": np.ndarray.tolist,
    "frame": pd.DataFrame,
    "sparse": lambda X: sparse.csr_array(X.astype(np.float32) if X.dtype == np.float16 else X),
    "mixed": lambda X: pd.DataFrame(X).add_prefix("x").assign(x0=lambda t: t["x0"].map(str) + "!"),
}
PARAMETERS = st.fixed_dictionaries(
    {"budget": st.integers(1, 8), "random_state": st.integers(0, 9)},
    optional={
        "n_clusters": st.sampled_from([1, 2, 3, 7, (1, 4), (2, 3), (5, 50)]),
        "min_cluster_size": st.sampled_from([1, 2, 5, 20]),
        "noise": st.just(True),
        "cvi": st.sampled_from(["predicted", "vote", "silhouette", "davies_bouldin"]),
        "optimizer": st.sampled_from(["random", "grid", "hyperband", "evolution"]),
        "algorithms": st.sampled_from([["kmeans"], ["genie", "gmm"], ["hdbscan", "spectral"]]),
        "preprocess": st.sampled_from(["none", "log", "unit", "whitened", ["range", "focused"]]),
        "metric": st.sampled_from(["euclidean", "cosine", "manhattan"]),
    },
)


@st.composite
def matrices(draw):
    rng = np.random.default_rng(draw(st.integers(0, 2**16)))
    n = draw(st.sampled_from([1, 2, 3, 5, 12, 40, 130]))
    d = draw(st.sampled_from([1, 2, 5, 60]))
    X = np.abs(rng.normal(size=(n, d)) + 6 * rng.integers(3, size=(n, 1)))
    X = X[rng.integers(draw(st.sampled_from([n, n // 3 + 1, min(n, 2)])), size=n)]
    dtype = draw(st.sampled_from(DTYPES))
    if dtype == "bool":
        return X > 5
    if dtype == "float64":
        X *= draw(st.sampled_from([1, 1e-150, 1e150, -1]))
    X = X.astype(dtype)
    if X.dtype.kind == "f":
        X[rng.random(X.shape) < draw(st.sampled_from([0, 0.05, 0.6]))] = np.nan
    return X


@settings(max_examples=250, deadline=None, derandomize=True)
@example(X=np.ones((1, 1)), container="array", parameters={"cvi": "predicted"})
@given(X=matrices(), container=st.sampled_from(list(CONTAINERS)), parameters=PARAMETERS)
def test_a_fit_keeps_its_promises_or_says_why_not(X, container, parameters, tmp_path_factory):
    before, rows = X.copy(), CONTAINERS[container](X)
    model, refusal = AutoClusterer(**parameters), None
    try:
        labels = model.fit_predict(rows)
    except ValueError as error:
        refusal = str(error)
    np.testing.assert_array_equal(X, before)
    if refusal:
        assert any(reason in refusal for reason in REASONS), refusal
        demands = parameters.keys() & {"n_clusters", "min_cluster_size", "algorithms", "metric"}
        assert demands or (container == "mixed" and X.shape[1] == 1)
        return

    sizes = np.bincount(labels[labels >= 0])
    low, high = np.broadcast_to(parameters.get("n_clusters", (1, len(X))), 2)
    assert labels.shape == (len(X),)
    assert labels.min() >= -parameters.get("noise", 0)
    assert low <= len(sizes) == model.n_clusters_ <= high
    assert sizes.min() >= parameters.get("min_cluster_size", 1)
    assert (np.diff(sizes) <= 0).all()
    copies = pd.Series(labels).groupby([row.tobytes() for row in X])
    assert copies.nunique().max() == 1

    assert sum(cluster.size for cluster in model.describe().clusters) == len(X)
    assert np.isfinite(model.outlier_scores(rows)).all()
    path = tmp_path_factory.mktemp("stress") / "model"
    model.save(path)
    assert np.array_equal(automlclust.load(path).predict(rows), labels)
