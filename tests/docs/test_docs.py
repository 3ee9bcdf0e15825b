"""The code in the README, the docs and the docstrings must run as it stands."""

import doctest
import shlex
from importlib import import_module
from pathlib import Path

import matplotlib.pyplot as plt
import pytest
from sybil import Sybil
from sybil.parsers.markdown import CodeBlockParser, PythonCodeBlockParser, SkipParser

import automlclust
from automlclust.cli import main

ROOT = Path(__file__).parents[2]


def read(path):
    return (ROOT / path).read_text(encoding="utf-8")


def run_our_commands(example):
    """Other lines of a shell block install, train or start servers, so they are left out."""
    for line in example.parsed.replace("\\\n", " ").splitlines():
        words = shlex.split(line, comments=True)
        if words[:1] == ["automlclust"]:
            assert main(words[1:]) == 0, line


SYBIL = Sybil([PythonCodeBlockParser(), CodeBlockParser("sh", run_our_commands), SkipParser()])
PAGES = [
    path.relative_to(ROOT)
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]
    if "```python" in read(path) or "\nautomlclust " in read(path)
]
MODULES = [
    ".".join(path.relative_to(ROOT).with_suffix("").parts)
    for path in sorted(ROOT.glob("automlclust/**/*.py"))
    if ">>> " in read(path)
]


@pytest.fixture(autouse=True)
def empty_folder_and_no_window(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    plt.switch_backend("agg")
    yield
    plt.close("all")


@pytest.mark.parametrize("page", PAGES, ids=str)
def test_page_runs_from_top_to_bottom(page):
    document = SYBIL.parse(ROOT / page)
    document.namespace["__name__"] = "__main__"
    examples = list(document.examples())
    assert examples
    for example in examples:
        example.evaluate()


@pytest.mark.parametrize("module", MODULES)
def test_docstring_examples_show_what_happens(module):
    results = doctest.testmod(import_module(module), verbose=False)
    assert results.attempted > 0
    assert results.failed == 0


@pytest.mark.parametrize("name", automlclust.__all__)
def test_the_api_reference_has_every_top_level_name(name):
    assert f":: automlclust.{name}\n" in read("docs/api.md").replace("(", "\n")


def test_ci_runs_the_test_command_of_the_readme():
    [command] = [line for line in read("README.md").splitlines() if "bin/pytest" in line]
    assert command in read(".ci/run").splitlines()
