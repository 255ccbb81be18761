"""Sending work to a Dask cluster. Dask decides where each task runs, and repeats it if need be."""

from __future__ import annotations

import asyncio
import hashlib
import pickle
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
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
_LEAST_WAVE = 32
_MOST_SENDINGS = 4
_POLLING_SECONDS = 0.2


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
    _require_same(ours, theirs)


def _require_same(ours: str, theirs: set[str]) -> None:
    if others := theirs - {ours}:
        raise KnnPraatError(
            f"The scheduler and every worker need knnpraat {ours}, as here, but one has "
            f"{min(others)}. Install it there, and start them again."
        )


class Cluster:
    def __init__(self, client: Client) -> None:
        self._client: Any = client
        self._version = version("knnpraat")
        # The parts of the last work, by digest: the next often has the same instances.
        self._sent: dict[bytes, Any] = {}

    def map(
        self, work: Callable[[Task], Result], tasks: Sequence[Task], pack: Callable[[Task], Task]
    ) -> Iterator[Result]:
        """The results in order. If the only worker that had the work dies, it is sent again."""
        done = 0
        for _ in range(_MOST_SENDINGS):
            futures: deque[Any] = deque()
            try:
                parts, wave = self._send(work), 0
                while done < len(tasks):
                    # Tasks may hold much data, so only enough to keep all workers busy are out.
                    if len(futures) <= wave and (sent := done + len(futures)) < len(tasks):
                        wave = max(4 * sum(self._client.nthreads().values()), _LEAST_WAVE)
                        futures += self._submit([*map(pack, tasks[sent : sent + wave])], parts)
                    worker_version, result = futures[0].result()
                    _require_same(self._version, {worker_version})
                    yield result
                    futures.popleft()
                    done += 1
                return
            except CancelledError:
                self._sent = {}
            except KilledWorker:
                break
            except (ImportError, AttributeError):  # a new worker may lack our code altogether
                _require_our_version(self._client)
                raise
            except (OSError, RuntimeError) as error:
                raise KnnPraatError(f"The cluster no longer answers: {error}") from error
            finally:
                for future in futures:
                    future.release()
        raise KnnPraatError(
            "Workers keep dying on this work, most likely for lack of memory. Each needs room "
            "for the instances twice over."
        )

    def _submit(self, tasks: list[Any], parts: dict[str, Any]) -> Any:
        ours = self._version

        # A worker may join at any time, so each task asks for its version. A local function
        # travels with its code, whereas a worker of another version has a `_do` of its own.
        def do(task: object, parcel: Any, largest: Any) -> tuple[str, Any]:
            theirs = version("knnpraat")
            return theirs, _do(task, parcel, largest) if theirs == ours else None

        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            return self._client.map(do, tasks, pure=False, **parts)

    def _send(self, work: object) -> dict[str, Any]:
        """In two parts: its largest array, which is the instances, and a parcel of the rest.

        With more inputs, Dask would no longer give tasks to whichever worker is idle.
        """
        buffers: list[pickle.PickleBuffer] = []
        pickled = cloudpickle.dumps((front_end(), work), 5, buffer_callback=buffers.append)
        arrays = [np.frombuffer(buffer.raw(), np.uint8) for buffer in buffers]
        arrays = arrays or [np.empty(0, np.uint8)]
        digests = [hashlib.sha256(array.data).digest() for array in arrays]
        largest = int(np.argmax([len(array) for array in arrays]))
        parcel = _Parcel(pickled, [None if at == largest else it for at, it in enumerate(arrays)])
        whole = hashlib.sha256(b"".join([pickled, *digests])).digest()
        parts = {whole: parcel, digests[largest]: _Parcel(b"", [arrays[largest]])}
        self._sent = {digest: it for digest, it in self._sent.items() if digest in parts}
        for digest in parts.keys() - self._sent.keys():
            self._sent[digest] = self._scatter(parts[digest])
        return {"parcel": self._sent[whole], "largest": self._sent[digests[largest]]}

    def _scatter(self, part: _Parcel) -> Any:
        """Send it to a worker, and wait for one for as long as the scheduler answers."""
        while True:
            while not self._client.nthreads():
                time.sleep(_POLLING_SECONDS)
            with suppress(TimeoutError):  # the workers are paused, or have just left
                return self._client.scatter([part], hash=False)[0]


class _Parcel:
    """Pickled work with its arrays, or just the largest of them. A worker opens it once."""

    def __init__(self, pickled: bytes, arrays: list[Any]) -> None:
        self._pickled = pickled
        # Bytes arrive at any address, and NumPy copies a misaligned array whole for each `take`.
        self._arrays = [it.copy() if it is not None and it.ctypes.data % 8 else it for it in arrays]
        self._lock = threading.Lock()
        self._opened: tuple[FrontEnd, Any] | None = None

    def __reduce__(self) -> tuple[Any, ...]:
        return _Parcel, (self._pickled, self._arrays)

    def __sizeof__(self) -> int:
        return len(self._pickled) + sum(len(it) for it in self._arrays if it is not None)

    def open(self, largest: _Parcel) -> tuple[FrontEnd, Any]:
        with self._lock:
            if self._opened is None:
                arrays = [largest._arrays[0] if it is None else it for it in self._arrays]
                self._opened = pickle.loads(self._pickled, buffers=arrays)
            return self._opened


def _do(task: object, parcel: _Parcel, largest: _Parcel) -> Any:
    """On a worker, whose other threads are for other tasks."""
    caller, work = with_threads(1, parcel.open, largest)
    with spelled_for(caller):
        return with_threads(1, work, task)
