"""Long work: spread over the cores, and reported as it goes."""

from __future__ import annotations

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextvars import copy_context
from itertools import chain, islice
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


def in_threads(work: Callable[[Task], Result], tasks: Iterable[Task]) -> Iterator[Result]:
    """The results in order. Threads will do, as NumPy and SciPy let go of the interpreter."""
    tasks, threads = iter(tasks), os.cpu_count() or 1
    first = list(islice(tasks, 2))
    if len(first) < 2 or threads < 2:
        yield from map(work, chain(first, tasks))
        return
    from concurrent.futures import Future, ThreadPoolExecutor

    pool = ThreadPoolExecutor(threads)
    running: deque[Future[Result]] = deque()
    try:
        for task in chain(first, tasks):
            running.append(pool.submit(copy_context().run, work, task))
            if len(running) > 4 * threads:  # tasks take memory, so they are made as they are needed
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        pool.shutdown(cancel_futures=True)


spread = in_threads


def each_with_progress(
    work: Callable[[int, Progress], Result], count: int, progress: Progress
) -> Iterator[Result]:
    """Do so many large pieces of work, such as folds. Each is told its number."""
    for number in range(count):
        yield work(number, stage(progress, number, count))
