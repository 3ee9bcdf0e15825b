"""Run with ``pytest tests/browser``. Needs the `browser` extra, and chromium on PATH."""

import shutil

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect, sync_playwright
from sklearn.datasets import make_blobs

from automlclust import AutoClusterer

SCRIPT, FORMULA, IMAGE = "<script>alert(1)</script>", r"$\frac$", "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def browser():
    chromium = shutil.which("chromium")
    assert chromium, "The browser tests need chromium on PATH."
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(
            executable_path=chromium, args=["--disable-gpu", "--disable-quic"]
        )


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    X, y = make_blobs(300, 12, centers=3, random_state=0)
    wide = pd.DataFrame(X).add_prefix("a_long_name_without_any_place_to_break_the_line_at_all_")
    wide = wide.iloc[:, :3].assign(**{SCRIPT: np.array([IMAGE, FORMULA, "plain"])[y]})
    many = make_blobs(900, centers=60, center_box=(-60, 60), random_state=0)[0]
    fits = {"text": (wide, 3), "many": (pd.DataFrame(many, columns=[SCRIPT, FORMULA]), 60)}
    fits["one"] = X, 1
    folder = tmp_path_factory.mktemp("reports")
    for name, (data, k) in fits.items():
        AutoClusterer(3, n_clusters=k, noise=True).fit(data).report(folder / f"{name}.html")
    return folder


@pytest.fixture
def page(browser):
    # With the page's own policy off, any slip in the escaping would show.
    context = browser.new_context(offline=True, bypass_csp=True)
    yield context.new_page()
    context.close()


@pytest.mark.parametrize("width", [1280, 360])
@pytest.mark.parametrize("name", ["text", "many", "one"])
def test_the_page_fits_the_screen_and_needs_nothing_else(page, reports, name, width):
    url, requests, problems = (reports / f"{name}.html").as_uri(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("console", lambda message: problems.append(message.text))
    page.on("dialog", lambda dialog: (problems.append(dialog.message), dialog.dismiss()))
    page.set_viewport_size({"width": width, "height": 700})
    page.goto(url)
    page.evaluate("document.querySelectorAll('details').forEach(part => part.open = true)")
    assert (requests, problems) == ([url], [])
    assert page.evaluate("document.documentElement.scrollWidth") <= width
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")
    assert page.locator("#map img").bounding_box()["width"] >= 300
    expect(page.locator("h1")).to_be_in_viewport(ratio=1)


def test_markup_and_formulas_are_shown_as_text(page, reports):
    page.goto((reports / "text.html").as_uri())
    for text in (SCRIPT, FORMULA, IMAGE):
        expect(page.locator("#clusters")).to_contain_text(text)
    expect(page.locator("script, #clusters img")).to_have_count(0)


def test_one_of_many_clusters_opens_on_a_click(page, reports):
    page.goto((reports / "many.html").as_uri())
    expect(page.locator("#map .across")).to_have_text(SCRIPT)
    card = page.locator("#cluster41")
    expect(card.get_by_text("Typical rows")).to_be_hidden()
    page.get_by_role("link", name="Cluster 41").click()
    expect(card).to_be_in_viewport()
    card.get_by_text("Cluster 41").click()
    card.get_by_text("Typical rows").click()
    expect(card.get_by_role("rowheader", name=FORMULA)).to_be_visible()
