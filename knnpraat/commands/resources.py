"""How many threads the commands may use, and whether a cluster helps them."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from numbers import Integral
from typing import TYPE_CHECKING

from knnpraat.engine.parallel import working_with
from knnpraat.errors import KnnPraatError, missing_extra
from knnpraat.options import option

if TYPE_CHECKING:
    from distributed import Client

    from knnpraat.engine.cluster import Cluster


@contextmanager
def parallel(*, jobs: int | None = None, scheduler: str | Client | None = None) -> Iterator[None]:
    """Within this block, use at most `jobs` threads, and send long work to a Dask cluster.

    `scheduler` is the scheduler's address, or a `Client`. Neither setting changes an answer.
    """
    if jobs is not None and (not isinstance(jobs, Integral) or jobs < 1):
        raise KnnPraatError(f"{option('jobs')} takes a whole number from 1, not {jobs!r}.")
    with _cluster_of(scheduler) as cluster, working_with(jobs and int(jobs), cluster):
        yield


def _cluster_of(scheduler: str | Client | None) -> AbstractContextManager[Cluster | None]:
    if scheduler is None:
        return nullcontext()
    try:
        from knnpraat.engine.cluster import connected
    except ImportError as error:
        raise missing_extra("A cluster needs Dask", "cluster") from error
    return connected(scheduler)
