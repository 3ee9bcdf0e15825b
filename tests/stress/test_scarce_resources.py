"""Real limits on memory and on file size, set through the operating system."""

import errno
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import pytest
from sklearn.datasets import load_wine

from automlclust import Algorithm, AutoClusterer
from automlclust.cli import main

resource = pytest.importorskip("resource")
WINES = load_wine(as_frame=True).data

CAPPED_FITS = """
import resource
import numpy as np, psutil
from automlclust import AutoClusterer

rng = np.random.default_rng(0)
truth = np.arange(1_000_000) % 3
X = rng.standard_normal((len(truth), 20)) + 12 * np.eye(20)[truth]
model = AutoClusterer().fit(X[:600])
for megabytes in 2, 20, 250:
    cap = psutil.Process().memory_info().vms + megabytes * 2**20
    resource.setrlimit(resource.RLIMIT_AS, (cap, resource.RLIM_INFINITY))
    try:
        model.fit(X)
    except MemoryError:
        pass
    resource.setrlimit(resource.RLIMIT_AS, (resource.RLIM_INFINITY,) * 2)
    labels = model.predict(X[:600]).reshape(-1, 3)
    print(len(model.labels_), len(set(labels[0])) == 3 and (labels == labels[0]).all())
"""


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux enforces this limit")
def test_a_memory_cap_gives_the_answer_or_a_memory_error_that_keeps_the_earlier_fit():
    run = subprocess.run([sys.executable, "-c", CAPPED_FITS], capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    tight, middling, roomy = run.stdout.splitlines()
    assert (tight, roomy) == ("600 True", "1000000 True")
    assert middling in (tight, roomy)


@contextmanager
def room_for(n_bytes):
    """Writes then fail part of the way through a file, as on a full disk."""
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    handler = signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (n_bytes, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


@pytest.fixture(scope="module")
def model():
    return AutoClusterer(2).fit(WINES)


@pytest.mark.parametrize("method", ["save", "report"])
def test_a_full_disk_is_an_os_error_and_the_old_file_stays(model, method, tmp_path):
    (tmp_path / "old").write_text("old")
    with room_for(5000), pytest.raises(OSError, match=f"Errno {errno.EFBIG}"):
        getattr(model, method)(tmp_path / "old")
    assert [path.read_text() for path in tmp_path.iterdir()] == ["old"]


@pytest.mark.parametrize("output", ["old.csv", "old.xlsx", "old.parquet"])
def test_the_command_reports_a_full_disk_in_one_line(output, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    WINES.to_csv("wines.csv", index=False)
    Path(output).write_text("old")
    with room_for(5000):
        status = main(["wines.csv", "--budget", "1", "-o", output])
    assert status == 1
    assert capsys.readouterr().err == f"automlclust: error: {output}: File too large.\n"
    assert Path(output).read_text() == "old"
    assert len(list(tmp_path.iterdir())) == 2


def exhausted(*arguments):
    raise MemoryError


@pytest.mark.parametrize(
    "parameters",
    [{"cvi": exhausted}, {"algorithms": ["kmeans", Algorithm("big", exhausted, lambda _: {})]}],
)
def test_a_trial_that_runs_out_of_memory_does_not_quietly_change_the_answer(parameters):
    with pytest.raises(MemoryError):
        AutoClusterer(6, **parameters).fit(WINES)
