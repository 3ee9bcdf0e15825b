"""What a user would run without this library."""

from sklearn.cluster import KMeans
from sklearn.metrics import silhouette_score
from sklearn.preprocessing import StandardScaler


def kmeans(X, n_clusters):
    return KMeans(n_clusters, random_state=0).fit_predict(X)


def kmeans_loop(X):
    """Standardize, try each k from 2 to 20, and keep the best silhouette."""
    X = StandardScaler().fit_transform(X)
    return max(
        (kmeans(X, k) for k in range(2, 21)),
        key=lambda labels: silhouette_score(X, labels, sample_size=10_000, random_state=0),
    )
