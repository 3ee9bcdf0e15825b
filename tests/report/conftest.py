import numpy as np
import pandas as pd
import pytest
from matplotlib.figure import Figure

from automlclust import AutoClusterer


@pytest.fixture
def ax():
    return Figure((7, 6), 50, layout="constrained").subplots()


@pytest.fixture(scope="session")
def fit():
    """Fit in a way that does not depend on the learned scores."""

    def fit(X, k, algorithm="kmeans", **settings):
        settings = {"budget": 2, "cvi": "calinski_harabasz", "preprocess": "none"} | settings
        return AutoClusterer(n_clusters=k, algorithms=[algorithm], **settings).fit(X)

    return fit


@pytest.fixture(scope="session")
def table():
    rng, group = np.random.default_rng(0), np.repeat([0, 1, 2], [91, 61, 31])
    return pd.DataFrame(
        {
            "<script>alert(1)</script>": rng.normal(100 * group, 8).round(),
            r"$\frac$": np.array(["<img src=x onerror=alert(1)>", r"$\frac$", "{{ 6 * 7 }}"])[
                group
            ],
            "joined": pd.Timestamp("2020-01-01")
            + pd.to_timedelta(rng.normal(500 * group, 30).round(), "D"),
        }
    )


@pytest.fixture(scope="session")
def on_table(fit, table):
    return fit(table, (2, 3), preprocess="standard", budget=4)
