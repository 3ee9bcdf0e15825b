"""Run each case beside its baseline, and end the session with the table of results."""

import shlex
import statistics
import timeit
from pathlib import Path

import pytest
from sklearn.datasets import load_iris
from sklearn.metrics import adjusted_rand_score

from automlclust import AutoClusterer

from .baselines import kmeans
from .measuring import Result, allocated_megabytes, machine, table

RESULTS = pytest.StashKey[list]()


def pytest_addoption(parser):
    parser.addoption("--smoke", action="store_true", help="shrink all sizes, to check the suite")


def pytest_configure(config):
    config.stash[RESULTS] = []


@pytest.fixture(scope="session")
def rows(pytestconfig):
    """Return the number of rows to generate for a case of the given size."""
    return lambda n: max(n // 200, 200) if pytestconfig.getoption("smoke") else n


@pytest.fixture(scope="session", autouse=True)
def _warm_up():
    """Keep imports out of whichever case comes first. The new-process cases measure them."""
    X = load_iris().data
    AutoClusterer().fit(X)
    kmeans(X, 3)


@pytest.fixture
def compare(benchmark, request):
    """Time `run` and `baseline`, then run `run` once more for its peak memory.

    `baseline` is a function, or seconds measured by the case. `truth` holds the labels that
    `run` should return, and `figures` turns those labels into further figures for the target.
    """

    def compare(
        run,
        baseline_name,
        baseline,
        *,
        truth=None,
        figures=lambda labels: {},
        rounds=1,
        memory=allocated_megabytes,
        **target,
    ):
        rounds = 1 if request.config.getoption("smoke") else rounds
        labels = benchmark.pedantic(run, rounds=rounds)
        if callable(baseline):
            # timeit would switch the garbage collector off, which pytest-benchmark leaves on.
            baseline = statistics.median(
                timeit.repeat(baseline, "import gc; gc.enable()", number=1, repeat=rounds)
            )
        seconds = benchmark.stats["median"]
        measured = {"seconds": seconds, "baseline seconds": baseline, "ratio": seconds / baseline}
        measured |= {"MB": memory(run)} | figures(labels)
        if truth is not None:
            measured["ARI"] = adjusted_rand_score(truth, labels)
        benchmark.extra_info.update(measured)
        case = request.node.name.removeprefix("test_")
        request.config.stash[RESULTS].append(Result(case, baseline_name, measured, **target))

    return compare


@pytest.hookimpl(trylast=True)
def pytest_terminal_summary(terminalreporter, config):
    if not (results := config.stash[RESULTS]):
        return
    command = shlex.join(["pytest", *map(str, config.invocation_params.args)])
    page = f"# Speed\n\n`{command}` on {machine()}. [Method](README.md).\n\n{table(results)}\n"
    path = Path(__file__).with_name("results.md")
    if config.getoption("smoke"):
        path = config.rootpath / ".benchmarks" / "smoke.md"
        path.parent.mkdir(exist_ok=True)
    path.write_text(page, encoding="utf-8")
    terminalreporter.write_line(f"\n{page}\nWritten to {path}")
