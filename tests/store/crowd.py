"""Store objects from several threads while others read: WORKSPACE NAME THREADS STORES."""

import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import knnpraat as kp

path, name = Path(sys.argv[1]), sys.argv[2]
threads, stores = map(int, sys.argv[3:])


def store(thread):
    for number in range(stores):
        label = f"{name}-{thread}-{number}"
        kp.open_workspace(path)[label] = kp.Categories([label] * 500)


def look():
    list(kp.open_workspace(path))


def misuse():
    with suppress(kp.KnnPraatError):
        kp.import_table(path)


def meanwhile(action):
    while not all(writer.done() for writer in writers):
        action()


kp.open_workspace, kp.import_table  # noqa: B018 - imported before the threads start
with ThreadPoolExecutor(threads + 2) as pool:
    writers = [pool.submit(store, thread) for thread in range(threads)]
    readers = [pool.submit(meanwhile, action) for action in (look, misuse)]
for job in writers + readers:
    job.result()
