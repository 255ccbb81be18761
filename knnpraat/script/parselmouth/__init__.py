"""Praat's other commands and types, through Parselmouth.

Only `praat` imports Parselmouth, and the interpreter reaches it when a call first needs it.
"""

from __future__ import annotations


def is_installed() -> bool:
    try:
        import parselmouth  # noqa: F401
    except ImportError:
        return False
    return True
