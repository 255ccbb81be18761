"""The `knnpraat` program."""

from __future__ import annotations

import gc
import io
import os
import signal
import sys

INTERRUPTED = 130
# From `kill` or a cancelled CI job, from a closed terminal, and from Ctrl-Break on Windows.
_LIKE_CTRL_C = ("SIGTERM", "SIGHUP", "SIGBREAK")


def _interrupt(number: int, frame: object) -> None:
    # `timeout` sends its signal twice, and the second must not cut the tidying up short.
    signal.signal(number, signal.SIG_IGN)
    raise KeyboardInterrupt


def main() -> None:
    # Labels may be IPA, which the default encoding of a Windows pipe cannot hold.
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    # The search runs a thread per core itself, and OpenBLAS's own are slow to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    try:
        for name in _LIKE_CTRL_C:
            if (number := getattr(signal, name, 0)) and signal.getsignal(number) == signal.SIG_DFL:
                signal.signal(number, _interrupt)
        # Little here is cyclic garbage, and searching for it costs much of a short command's time.
        gc.set_threshold(200_000)
        from knnpraat.cli.main import cli

        gc.freeze()
        # On Windows click would put file names in place of `?` and `*`, in labels and formulas too.
        cli(prog_name="knnpraat", windows_expand_args=False)
    except KeyboardInterrupt:
        sys.exit(INTERRUPTED)
    finally:
        gc.freeze()  # or Python would search all of SciPy for garbage on its way out


if __name__ == "__main__":
    main()
