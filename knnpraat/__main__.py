"""The `knnpraat` program."""

from __future__ import annotations

import gc
import io
import os
import sys

INTERRUPTED = 130


def main() -> None:
    # Labels may be IPA, which the default encoding of a Windows pipe cannot hold.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # The search runs a thread per core itself, and OpenBLAS's own are slow to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        # Little here is cyclic garbage, and searching for it costs much of a short command's time.
        gc.set_threshold(200_000)
        from knnpraat.cli.main import cli

        gc.freeze()
        # On Windows click would put file names in place of `?` and `*`, in labels and formulas too.
        cli(prog_name="knnpraat", windows_expand_args=False)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)


if __name__ == "__main__":
    main()
