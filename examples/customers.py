"""Segment a table of customers as it comes, with its IDs, categories, dates and gaps."""

import numpy as np
import pandas as pd

from automlclust import AutoClusterer

# Invented customers of four kinds: students, families, big spenders and lapsed ones.
rng = np.random.default_rng(0)
truth = rng.choice(4, 1500, p=[0.3, 0.35, 0.15, 0.2])
days_away = rng.gamma(8, np.array([3, 2, 2, 40])[truth]).round()
customers = pd.DataFrame(
    {
        "customer_id": 10_000 + rng.permutation(len(truth)),
        "age": rng.normal(
            np.array([23, 41, 55, 45])[truth], np.array([2, 5, 7, 10])[truth]
        ).round(),
        "basket": rng.lognormal(np.log([18, 70, 260, 45])[truth], 0.25).round(2),
        "orders": 1 + rng.poisson(np.array([12, 30, 8, 2])[truth]),
        "channel": np.where(
            rng.random(len(truth)) < np.array([0.9, 0.4, 0.2, 0.5])[truth], "app", "shop"
        ),
        "last_order": pd.Timestamp("2025-01-01") - pd.to_timedelta(days_away, unit="D"),
    }
)
customers.loc[rng.random(len(truth)) < 0.05, "age"] = np.nan

model = AutoClusterer().fit(customers)
labels = model.labels_

print(model.describe())
print("\nHow well each segment is found again in resampled data:")
print(model.stability(n_resamples=5).round(2).to_string())
model.report("customers.html")
print("\nWrote customers.html")
