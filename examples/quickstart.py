"""Cluster the wines that scikit-learn ships, knowing nothing about them."""

from sklearn.datasets import load_wine
from sklearn.metrics import adjusted_rand_score

from automlclust import AutoClusterer

wines, cultivars = load_wine(return_X_y=True, as_frame=True)
model = AutoClusterer(budget=60).fit(wines)

print(model.describe())
agreement = adjusted_rand_score(cultivars, model.labels_)
print(f"\nAgreement with the three cultivars, which it never saw: ARI {agreement:.2f}")
