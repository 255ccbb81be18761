"""The data sets that ship inside the package.

`iris` is from Fisher (1936). The vowels are from Peterson & Barney (1952), `pb52`; Pols and
Van Nierop (1973), `pols73`; and Weenink (1985), `weenink85`.
"""

from __future__ import annotations

from pathlib import Path

from knnpraat.objects import Table


def dataset(name: str) -> Table:
    text = (Path(__file__).parents[1] / "data" / f"{name}.tsv").read_text(encoding="utf-8")
    columns, *rows = (line.split("\t") for line in text.splitlines())
    return Table(columns, rows)
