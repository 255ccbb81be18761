"""Time knnpraat against its peers, side by side: `make bench`, or `benchmark.py [JOB]...`.

Each job runs knnpraat and its peer alternately on the same data and cores, takes the best of
several turns and checks that the answers agree. Peak memory is what knnpraat allocates, as
tracemalloc sees it in a run of its own; for a shell command it is the size of the whole process.
"""

from __future__ import annotations

import os
import platform
import sys
import time
import tracemalloc
from collections.abc import Callable, Iterator
from itertools import chain
from typing import Any

from benchmark_jobs import JOBS, Race, heavy_ties
from benchmark_scripts import SCRIPT_JOBS
from benchmark_shell import SHELL_JOBS, Process, full_workspace, large_estimates

TURNS = 15
SECONDS_PER_RACE = 15
# Idle BLAS and OpenMP threads spin for a while, and would slow whoever runs next.
PAUSE_SECONDS = 0.25


def timed(work: Callable[[], Any]) -> tuple[float, Any]:
    time.sleep(PAUSE_SECONDS)
    start = time.perf_counter()
    answer = work()
    return time.perf_counter() - start, answer


def best_times(*contestants: Callable[[], Any]) -> list[tuple[float, Any]]:
    """Each one's best time and its answer. Slow contests get fewer turns, but at least two."""
    start, turns = time.perf_counter(), []
    while len(turns) < 2 or (len(turns) < TURNS and time.perf_counter() - start < SECONDS_PER_RACE):
        turns.append([timed(work) for work in contestants])
    return [min(runs, key=lambda run: run[0]) for runs in zip(*turns, strict=True)]


def peak_megabytes(work: Callable[[], Any]) -> float:
    if isinstance(work, Process):
        return work.peak_megabytes()
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def row(*cells: str) -> str:
    return f"| {' | '.join(cells)} |"


def heading(*cells: str) -> str:
    return f"\n{row(*cells)}\n|{'---|' * len(cells)}"


def race_rows(race: Race) -> Iterator[str]:
    (ours, answer), *theirs = best_times(race.ours, *(peer.run for peer in race.peers))
    memory = f"{peak_megabytes(race.ours):.0f} MB"
    for peer, (seconds, its_answer) in zip(race.peers, theirs, strict=True):
        if not peer.agrees(answer, its_answer):
            sys.exit(f"{race.title}: the answers of knnpraat and {peer.name} differ.")
        if peer.speedup:
            ratio, target = f"{seconds / ours:.1f}× as fast", f"{peer.speedup:g}×"
            met = seconds / ours >= peer.speedup
        else:
            ratio, target = f"{ours / seconds:.2f}× its time", f"at most {peer.slowdown:g}×"
            met = ours / seconds <= peer.slowdown
        times = f"{ours:.3f} s", f"{seconds:.3f} s"
        yield row(
            race.title, peer.name, *times, ratio, target + ("" if met else ", missed"), memory
        )


def growth_row(job: Callable[[int], Race]) -> str:
    small, large = job(1), job(10)
    (before, _), (after, _) = best_times(small.ours, large.ours)
    memory = [f"{peak_megabytes(race.ours):.0f} MB" for race in (small, large)]
    return row(small.title, f"{before:.3f} s", f"{after:.2f} s", f"{after / before:.1f}×", *memory)


def growth() -> None:
    print(heading("Job", "Time", "At 10× the rows", "Factor", "Memory", "At 10× the rows"))
    for job in JOBS.values():
        print(growth_row(job), flush=True)
    print(heading("Case", "Time", "Against", "Its time"))
    for title, work, other_title, other in chain(heavy_ties(), full_workspace()):
        (seconds, _), (other_seconds, _) = best_times(work, other)
        print(row(title, f"{seconds:.3f} s", other_title, f"{other_seconds:.3f} s"), flush=True)
    print(heading("Command", "Time", "Peak memory"))
    for title, process in large_estimates():
        print(row(title, f"{timed(process)[0]:.1f} s", f"{peak_megabytes(process):.0f} MB"))


def main(names: list[str]) -> None:
    known = [*JOBS, *SHELL_JOBS, *SCRIPT_JOBS, "growth"]
    if not set(names) <= set(known):
        sys.exit(f"The jobs are: {' '.join(known)}")
    print(f"{os.cpu_count()} cores, {platform.platform()}, Python {platform.python_version()}")
    print(heading("Job", "Peer", "knnpraat", "Peer's time", "Ratio", "Target", "Peak memory"))
    for name in names or known:
        if name == "growth":
            growth()
            continue
        for race in [JOBS[name](1)] if name in JOBS else (SHELL_JOBS | SCRIPT_JOBS)[name]():
            print(*race_rows(race), sep="\n", flush=True)


if __name__ == "__main__":
    main(sys.argv[1:])
