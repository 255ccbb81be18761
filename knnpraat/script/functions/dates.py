"""The date and the time."""

from __future__ import annotations

from datetime import UTC, datetime

from knnpraat.script.functions.signature import Builtin

FUNCTIONS = {
    "date$": Builtin("", lambda: datetime.now().ctime()),
    "date#": Builtin("", lambda: datetime.now().timetuple()[:6]),
    "date_iso$": Builtin("", lambda: datetime.now().astimezone().isoformat(timespec="seconds")),
    "date_utc$": Builtin("", lambda: datetime.now(UTC).ctime()),
    "date_utc#": Builtin("", lambda: datetime.now(UTC).timetuple()[:6]),
    "date_utc_iso$": Builtin("", lambda: f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%SZ}"),
}
