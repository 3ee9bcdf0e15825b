from html.parser import HTMLParser

import matplotlib
import matplotlib.pyplot as plt
import pandas as pd
import pytest
from sklearn.datasets import make_blobs

import automlclust


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text("utf-8"))

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))

    def handle_data(self, data):
        self.text += data


@pytest.fixture(scope="module")
def path(on_table, tmp_path_factory):
    path = tmp_path_factory.mktemp("report") / "report.html"
    on_table.report(str(path))
    return path


def test_the_page_tells_all_that_describe_does(on_table, path):
    page, description = Page(path), on_table.describe()
    told = [description.finding, *description.notes, *description.steps]
    told += [str(part) for c in description.clusters for part in (c.rule, *c.features)]
    assert [text for text in told if text not in page.text] == []
    sections = [attrs["id"] for tag, attrs in page.tags if tag == "section"]
    assert sections == ["map", "clusters", "alternatives", "steps"]


def test_the_users_text_stays_text_and_nothing_is_fetched(path, table):
    page = Page(path)
    assert all(text in page.text for text in [*table.columns, *table[r"$\frac$"]])
    assert "script" not in [tag for tag, _ in page.tags]
    links = [attrs[name] for _, attrs in page.tags for name in ("src", "href") if name in attrs]
    assert links
    assert all(link.startswith(("data:image/png;base64,", "#")) for link in links)


def test_a_loaded_model_writes_the_same_page_and_leaves_matplotlib_alone(on_table, path, tmp_path):
    on_table.save(tmp_path / "model")
    before = plt.get_fignums(), repr(matplotlib.rcParams.copy())
    automlclust.load(tmp_path / "model").report(tmp_path / "again.html")
    assert (plt.get_fignums(), repr(matplotlib.rcParams.copy())) == before
    assert (tmp_path / "again.html").read_bytes() == path.read_bytes()


def test_names_that_matplotlib_has_no_font_for_are_written_by_the_page(fit, tmp_path):
    X = make_blobs(60, centers=2, random_state=0)[0]
    fit(X, 2).report(tmp_path / "report.html", feature_names=pd.Index(["身長", "体重"]))
    text = Page(tmp_path / "report.html").text
    assert "身長" in text
    assert "column 0" not in text


def test_a_selected_runner_up_is_the_one_reported(fit, tmp_path):
    X = make_blobs(90, random_state=1)[0]
    model = fit(X, (2, 6), "agglomerative").select(1, X)
    model.report(tmp_path / "report.html")
    page = Page(tmp_path / "report.html")
    assert "1 (chosen)" in page.text
    assert sum(attrs.get("class") == "cluster" for _, attrs in page.tags) == model.n_clusters_


def test_a_failure_leaves_the_old_file(on_table, tmp_path, monkeypatch):
    (target := tmp_path / "report.html").write_text("old")
    monkeypatch.setattr("matplotlib.backends.backend_agg.FigureCanvasAgg.print_png", None)
    with pytest.raises(TypeError):
        on_table.report(target)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]
