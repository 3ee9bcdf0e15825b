"""Each script in examples/ must run in an empty folder, and find the truth behind its data."""

import runpy
from pathlib import Path

import numpy as np
import pytest
from matplotlib.image import imread
from sklearn.metrics import adjusted_rand_score

EXAMPLES = Path(__file__).parents[2] / "examples"


def finds_truth(script):
    assert adjusted_rand_score(script["truth"], script["labels"]) > 0.95
    assert len(np.unique(script["labels"])) == len(np.unique(script["truth"]))


def quickstart(script):
    assert adjusted_rand_score(script["cultivars"], script["model"].labels_) > 0.8


def customers(script):
    finds_truth(script)
    assert script["model"].left_out_ == {"customer_id": "identifier"}
    assert "4 clusters in 1,500 rows" in Path("customers.html").read_text("utf-8")


def texts(script):
    finds_truth(script)
    topics = [
        np.bincount(script["truth"][script["labels"] == c]).argmax() for c in script["new_labels"]
    ]
    assert topics == [0, 1, 2, 3]


def readme_picture(script):
    titles = [ax.get_title("left") for ax in script["figure"].axes]
    assert titles == [
        "Moons: 2 clusters",
        "Rings: 2 clusters",
        "Stripes: 3 clusters",
        "Blobs: 16 clusters",
    ]
    assert imread("map.png").shape == imread(EXAMPLES.parent / "docs" / "img" / "map.png").shape


CHECKS = {
    "communities": finds_truth,
    "customers": customers,
    "millions": finds_truth,
    "quickstart": quickstart,
    "readme_picture": readme_picture,
    "single_cell": finds_truth,
    "texts": texts,
}


@pytest.mark.parametrize("path", sorted(EXAMPLES.glob("*.py")), ids=lambda path: path.stem)
def test_example(path, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    CHECKS[path.stem](runpy.run_path(str(path), run_name="__main__"))
