"""A real cluster of worker processes on the loopback interface."""

import os
from functools import partial

import dask.array as da
import numpy as np
import pytest
from distributed import Client, LocalCluster
from joblib import parallel_config
from numpy.testing import assert_array_equal
from sklearn.datasets import make_moons

from automlclust import AutoClusterer

WORKER_BYTES = 800_000_000
BLOCK_ROWS, N_BLOCKS, N_COLUMNS = 100_000, 56, 20
SHARES = [0.5, 0.3, 0.199, 0.001]
CENTRES = 3 * np.eye(len(SHARES)).repeat(N_COLUMNS // len(SHARES), axis=1)


@pytest.fixture(scope="module")
def client(tmp_path_factory):
    cluster = LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        processes=True,
        memory_limit=WORKER_BYTES,
        host="127.0.0.1",
        dashboard_address=None,
        # Even without a dashboard, the scheduler would take port 8787 for its status pages.
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=tmp_path_factory.mktemp("workers"),
    )
    with cluster, Client(cluster) as client:
        yield client


def test_data_larger_than_a_worker_with_one_worker_killed(client, tmp_path):
    # Nested, because the workers cannot import this module.
    def truth(number):
        return np.random.default_rng(number).choice(len(SHARES), BLOCK_ROWS, p=SHARES)

    def block(block_id=None):
        if block_id[0] == N_BLOCKS // 2 and not fuse.exists():
            fuse.write_text(str(os.getpid()))
            os._exit(1)
        noise = np.random.default_rng([1, block_id[0]]).random((BLOCK_ROWS, N_COLUMNS))
        noise += CENTRES[truth(block_id[0])]
        return noise

    fuse, row_chunks = tmp_path / "killed", (BLOCK_ROWS,) * N_BLOCKS
    X = da.map_blocks(block, chunks=(row_chunks, (N_COLUMNS,)), meta=np.empty((0, 0)))
    y = da.map_blocks(
        lambda block_id=None: truth(block_id[0]), chunks=(row_chunks,), meta=np.empty(0, int)
    )
    assert X.nbytes > WORKER_BYTES
    before = set(client.run(os.getpid).values())

    model = AutoClusterer().fit(X)

    assert model.n_clusters_ == len(SHARES)
    n_wrong, sizes = da.compute((model.labels_ != y).sum(), da.bincount(y, minlength=len(SHARES)))
    assert n_wrong == 0
    assert_array_equal(model.clustering_.counts[1:], sizes)
    client.wait_for_workers(2)
    # No other worker died, as one would that ran out of memory.
    assert before - set(client.run(os.getpid).values()) == {int(fuse.read_text())}


def test_trials_run_on_the_workers_with_the_same_result(client):
    X, _ = make_moons(300, noise=0.1, random_state=0)
    local = AutoClusterer().fit(X)
    n_tasks = partial(client.run_on_scheduler, lambda dask_scheduler: dask_scheduler.n_tasks)
    before = n_tasks()
    with parallel_config(backend="dask"):
        remote = AutoClusterer(n_jobs=-1).fit(X)
    assert n_tasks() > before
    assert_array_equal(remote.labels_, local.labels_)
    assert remote.trials_.drop(columns="seconds").equals(local.trials_.drop(columns="seconds"))
