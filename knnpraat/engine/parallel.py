"""Long work: spread over the cores, and reported as it goes."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from typing import TypeAlias, TypeVar

Task = TypeVar("Task")
Result = TypeVar("Result")

# Called with the fraction that is done.
Progress: TypeAlias = Callable[[float], None]


def unreported(_: float) -> None:
    pass


def stage(progress: Progress, number: int, stages: int) -> Progress:
    """The progress of one of several equal stages, counted from 0."""
    return lambda fraction: progress((number + fraction) / stages)


def in_parallel(work: Callable[[Task], Result], tasks: Sequence[Task]) -> Iterator[Result]:
    """The results in order. Threads will do, as NumPy and SciPy let go of the interpreter."""
    if len(tasks) < 2:
        yield from map(work, tasks)
        return
    from concurrent.futures import ThreadPoolExecutor

    pool = ThreadPoolExecutor(os.cpu_count())
    try:
        yield from pool.map(work, tasks)
    finally:
        pool.shutdown(cancel_futures=True)
