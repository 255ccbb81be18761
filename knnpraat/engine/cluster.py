"""Sending work to a Dask cluster. Dask decides where each task runs, and repeats it if need be."""

from __future__ import annotations

import asyncio
import hashlib
import pickle
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from importlib.metadata import version
from typing import Any, TypeVar

import cloudpickle
import numpy as np
from distributed import Client, KilledWorker, Security
from distributed.comm.core import connect

from knnpraat.engine.parallel import with_threads
from knnpraat.errors import KnnPraatError
from knnpraat.options import FrontEnd, front_end, option, spelled_for

Task = TypeVar("Task")
Result = TypeVar("Result")

PATIENCE_SECONDS = 5
# The instances and the queries. Only with few inputs does Dask give tasks to whoever is idle.
_ARRAYS_APART = 2
_MOST_SENDINGS = 4


@contextmanager
def connected(scheduler: str | Client) -> Iterator[Cluster]:
    """A client of the caller's stays open, and may be waiting for its workers to start."""
    with ExitStack() as stack:
        if isinstance(scheduler, str):
            scheduler = stack.enter_context(_client_of(scheduler))
        if not isinstance(scheduler, Client):
            raise KnnPraatError(
                f"{option('scheduler')} takes an address or a Dask Client, "
                f"not a {type(scheduler).__name__}."
            )
        _require_our_version(scheduler)
        yield Cluster(scheduler)


@contextmanager
def _client_of(address: str) -> Iterator[Any]:
    example = "An address looks like tcp://HOST:8786; `dask scheduler` prints it as it starts."
    if not address.strip():  # or else Dask would start a cluster of its own
        raise KnnPraatError(f"{option('scheduler')} is empty. {example}")
    try:
        with ThreadPoolExecutor(1) as aside:  # in a notebook, this thread has a loop already
            aside.submit(asyncio.run, _greet(address)).result()
        client: Any = Client(address, timeout=PATIENCE_SECONDS, set_as_default=False)
    except (OSError, ValueError, RuntimeError) as error:
        raise KnnPraatError(f'No Dask scheduler answers at "{address}". {example}') from error
    with client:
        try:
            client.wait_for_workers(1, timeout=PATIENCE_SECONDS)
        except TimeoutError as error:
            raise KnnPraatError(
                f"The scheduler at {address} has no workers. Start some with `dask worker`."
            ) from error
        yield client


async def _greet(address: str) -> None:
    """A client would wait for ever on a port that takes the call and then says nothing."""
    credentials = Security().get_connection_args("client")
    line = await asyncio.wait_for(connect(address, **credentials), PATIENCE_SECONDS)
    await line.close()


def _require_our_version(client: Any) -> None:
    """Another version might give other answers."""
    ours = version("knnpraat")
    try:
        theirs = {client.run_on_scheduler(version, "knnpraat")}
        theirs |= set(client.run(version, "knnpraat").values())
    except ImportError:
        theirs = {"none"}
    except (OSError, RuntimeError) as error:
        raise KnnPraatError(f"The cluster does not answer: {error}") from error
    if others := theirs - {ours}:
        raise KnnPraatError(
            f"The scheduler and every worker need knnpraat {ours}, as here, but one has "
            f"{min(others)}. Install it there, and start them again."
        )


class Cluster:
    def __init__(self, client: Client) -> None:
        self._client: Any = client
        # The parts of the last work, by digest: the next often has the same instances.
        self._sent: dict[bytes, Any] = {}

    def map(self, work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
        """The results in order. If the only worker that had the work dies, it is sent again."""
        waiting = deque(tasks)
        for _ in range(_MOST_SENDINGS):
            futures: deque[Any] = deque()
            try:
                parts = self._send(work)
                futures += self._client.map(_do, list(waiting), pure=False, **parts)
                while futures:
                    yield futures[0].result()
                    futures.popleft()
                    waiting.popleft()
                return
            except CancelledError:
                self._sent = {}
            except KilledWorker:
                break
            except (OSError, RuntimeError) as error:
                raise KnnPraatError(f"The cluster no longer answers: {error}") from error
            finally:
                for future in futures:
                    future.release()
        raise KnnPraatError(
            "Workers keep dying on this work, most likely for lack of memory. Each needs room "
            "for the instances twice over, and for the queries."
        )

    def _send(self, work: object) -> dict[str, Any]:
        buffers: list[pickle.PickleBuffer] = []
        pickled = cloudpickle.dumps((front_end(), work), 5, buffer_callback=buffers.append)
        arrays = [np.frombuffer(buffer.raw(), np.uint8) for buffer in buffers]
        digests = [hashlib.sha256(array.data).digest() for array in arrays]
        apart = sorted(range(len(arrays)), key=lambda it: -len(arrays[it]))[:_ARRAYS_APART]
        parcel = _Parcel(pickled, [None if at in apart else it for at, it in enumerate(arrays)])
        whole = hashlib.sha256(b"".join([pickled, *digests])).digest()
        parts: list[tuple[bytes, Any]] = [(whole, parcel)]
        parts += [(digests[at], arrays[at]) for at in sorted(apart)]
        self._sent = {digest: self._sent[digest] for digest, _ in parts if digest in self._sent}
        for digest, part in parts:
            if digest not in self._sent:
                (self._sent[digest],) = self._client.scatter([part], hash=False)
        first, *others = (self._sent[digest] for digest, _ in parts)
        return {"parcel": first, "largest": others}


class _Parcel:
    """Pickled work, with its arrays but for the largest. A worker opens it once."""

    def __init__(self, pickled: bytes, arrays: list[Any]) -> None:
        self._pickled, self._arrays = pickled, arrays
        self._lock = threading.Lock()
        self._opened: tuple[FrontEnd, Any] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _Parcel, (self._pickled, self._arrays)

    def open(self, largest: list[Any]) -> tuple[FrontEnd, Any]:
        with self._lock:
            if self._opened is None:
                missing = iter(largest)
                arrays = [next(missing) if it is None else it for it in self._arrays]
                self._opened = pickle.loads(self._pickled, buffers=arrays)
            return self._opened


def _do(task: object, parcel: _Parcel, largest: list[Any]) -> Any:
    """On a worker, whose other threads are for other tasks."""
    caller, work = with_threads(1, parcel.open, largest)
    with spelled_for(caller):
        return with_threads(1, work, task)
