import numpy as np
import pytest
from sklearn.datasets import make_blobs
from sklearn.metrics import adjusted_rand_score as ari

from automlclust import AutoClusterer, MetaIVM
from automlclust.training import train_metaivm
from automlclust.training.__main__ import main
from automlclust.training._store import collect


def pairs_of_blobs(seed):
    """Six distinct blobs, which this user wants as three pairs."""
    rng = np.random.default_rng(seed)
    centres = (np.eye(3) * 25 + rng.normal(size=(3, 3))).repeat(2, axis=0)
    centres[::2] += 9 / np.sqrt(3)
    X, y = make_blobs(240, centers=centres, random_state=seed)
    return X, y // 2


def test_it_learns_a_users_notion_of_a_cluster(tmp_path):
    train_metaivm([pairs_of_blobs(seed) for seed in range(5)]).save(tmp_path / "mine.zip")
    X, y = pairs_of_blobs(99)
    assert AutoClusterer().fit(X).n_clusters_ == 6
    assert ari(y, AutoClusterer(cvi=MetaIVM(tmp_path / "mine.zip")).fit_predict(X)) == 1


@pytest.mark.parametrize(
    ("datasets", "message"),
    [
        ([], "empty"),
        ([(np.eye(9), np.zeros(9))], "two true clusters"),
        ([(np.eye(9), [0, 1])], "each of the 9 rows"),
    ],
)
def test_unusable_training_data_is_refused(datasets, message):
    with pytest.raises(ValueError, match=message):
        train_metaivm(datasets)


def test_an_interrupted_collection_resumes(tmp_path):
    made = []

    def make(seed):
        if seed == 30 and 30 not in made:
            made.append(seed)
            raise KeyboardInterrupt
        made.append(seed)
        return None if seed == 3 else seed * seed

    with pytest.raises(KeyboardInterrupt):
        collect(tmp_path, make, range(40), n_jobs=1)
    assert collect(tmp_path, make, range(40), n_jobs=1) == [s * s for s in range(40) if s != 3]
    assert made.count(24) == 1


def test_the_command_builds_a_working_model_from_nothing(tmp_path):
    main([str(tmp_path), "--scale", "0.003", "--jobs", "1"])
    X, y = make_blobs(300, 4, centers=3, random_state=0)
    chance = np.arange(300) % 3
    assert MetaIVM(tmp_path / "points.zip").rank(X, [chance, y]).tolist() == [1, 0]
