"""The generated index by which a subcommand starts without importing the others."""

import runpy
import subprocess
import sys

import pytest

from tests.samples import ROOT


def test_the_index_is_current():
    script = runpy.run_path(ROOT / "scripts/reference.py")
    assert script["INDEX"].read_text(encoding="utf-8") == script["index"](), "Run `make reference`."


@pytest.mark.parametrize("entry", [[], ["renamed_since"], ["files"]])
def test_a_subcommand_is_found_while_the_index_is_stale(shell, entry):
    program = (
        "from knnpraat.commands._index import MODULES; from knnpraat.__main__ import main; "
        f"MODULES['create-knn'] = {entry}; main()"
    )
    done = subprocess.run([sys.executable, "-c", program, "create-knn"], capture_output=True)
    assert done.stdout.startswith(b"Created KNN"), done.stderr
