"""The methods of normalization. Each is a file here with a `METHOD`, and a `Normalization`."""

from __future__ import annotations

from enum import StrEnum
from importlib import import_module

from knnpraat.preparation.normalization.method import Method


class Normalization(StrEnum):
    LOBANOV = "lobanov"
    NEAREY = "nearey"
    BARK = "bark"
    LOG = "log"
    GERSTMAN = "gerstman"
    ERB = "erb"


def method_called(name: str) -> Method:
    method: Method = import_module(f"{__name__}.{name}").METHOD
    return method
