"""Run a command line on copies of the workspace, killing each run at a later point than the last.

The points are the writer's SQL statements and, by a limit on the size of files, the
writes in the middle of its commit. The copies are left as killed-NNN.knnpraat.
"""

import itertools
import os
import resource
import shutil
import signal
import sqlite3
import sys
from pathlib import Path

from knnpraat.cli.main import cli

connect = sqlite3.connect
numbers = itertools.count()


def die_at_statement(doomed):
    statements = itertools.count()
    writing = False

    def count(statement):
        nonlocal writing
        writing |= "EXCLUSIVE" in statement
        if writing and next(statements) == doomed:
            os.kill(os.getpid(), signal.SIGKILL)

    def watched(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute(
            "PRAGMA cache_size = 1"
        )  # so that pages reach the file before the commit
        connection.set_trace_callback(count)
        return connection

    sqlite3.connect = watched


def die_at_byte(size):
    signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, size))


def run(arrange=None, point=None):
    """Whether it lived."""
    copy = shutil.copy("workspace.knnpraat", f"killed-{next(numbers):03}.knnpraat")
    if os.fork() == 0:
        if arrange:
            arrange(point)
        os._exit(cli(["-w", copy, *sys.argv[1:]], standalone_mode=False) or 0)
    status = os.wait()[1]
    assert os.WIFSIGNALED(status) or status == 0
    return status == 0


# Once in this process, so that the runs that fork from it have nothing left to import.
cli(
    ["-w", shutil.copy("workspace.knnpraat", "warm.knnpraat"), *sys.argv[1:]], standalone_mode=False
)
size = Path("warm.knnpraat").stat().st_size
for statement in itertools.count():
    if run(die_at_statement, statement):
        break
for limit in range(size // 12, size, size // 12):
    run(die_at_byte, limit)
run()
