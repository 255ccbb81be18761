"""What users are told to install."""

import re

import pytest

from knnpraat.errors import missing_extra
from tests.samples import ROOT


@pytest.mark.parametrize(
    ("extra", "advice"),
    [("plot", '"matplotlib'), ("praat", '"praat-parselmouth'), ("undeclared", '".[undeclared]"')],
)
def test_a_missing_extra_names_its_own_packages(extra, advice):
    assert f"pip install {advice}" in str(missing_extra("It needs more", extra))


def test_no_message_sends_users_to_our_name_on_pypi():
    sources = (ROOT / "knnpraat").rglob("*.py")
    advice = re.compile(r"install \W?knnpraat")
    assert [it.name for it in sources if advice.search(it.read_text(encoding="utf-8"))] == []
