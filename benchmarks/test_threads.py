"""Fits that share the machine, against the same fits one after the other."""

import pytest
from joblib import Parallel, delayed
from joblib.externals.loky import ProcessPoolExecutor, get_reusable_executor

from automlclust import AutoClusterer

from . import data
from .measuring import child_megabytes


@pytest.fixture
def gaussians(rows):
    return data.gaussians(rows(4000))


def test_two_fits_side_by_side(compare, gaussians):
    """In two processes whose thread pools, unlike joblib's, each expect the whole machine."""
    X, y = gaussians
    fit = AutoClusterer().fit_predict
    with ProcessPoolExecutor(2) as pool:

        def both():
            return list(pool.map(fit, [X, X]))[-1]

        both()  # Starts the workers.
        compare(
            both,
            "one after the other",
            lambda: [fit(X), fit(X)],
            truth=y,
            rounds=3,
            memory=child_megabytes,
            most={"ratio": 1.2},
        )


def test_four_fits_in_joblib_workers(compare, gaussians, request):
    X, y = gaussians
    request.addfinalizer(lambda: get_reusable_executor(reuse=True).shutdown())

    def fits(n_jobs):
        return Parallel(n_jobs)(delayed(AutoClusterer().fit_predict)(X) for _ in range(4))[-1]

    fits(2)  # Starts the workers.
    compare(
        lambda: fits(2),
        "one after the other",
        lambda: fits(1),
        truth=y,
        memory=child_megabytes,
        most={"ratio": 1.2},
    )


def test_two_jobs(compare, gaussians):
    X, y = gaussians
    compare(
        lambda: AutoClusterer(n_jobs=2).fit_predict(X),
        "n_jobs=1",
        lambda: AutoClusterer(n_jobs=1).fit_predict(X),
        truth=y,
        rounds=3,
    )
