"""Keep the search on one thread per trial."""

import warnings
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

_controller = cache(ThreadpoolController)


@contextmanager
def quiet_single_thread() -> Iterator[None]:
    """Run inner libraries on one thread and without their warnings.

    On arrays of the sample's size more threads gain nothing, stall when another process wants
    the cores, and make rounding depend on the machine. Warnings about a trial that did not
    converge mean nothing to the user: its score speaks for it.
    """
    with _controller().limit(limits=1), warnings.catch_warnings(action="ignore"):
        yield


def single_openmp_thread() -> AbstractContextManager[object]:
    """OpenMP's limit belongs to each thread, so a worker thread needs its own."""
    return _controller().select(user_api="openmp").limit(limits=1)
