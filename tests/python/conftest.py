import pandas as pd
import pytest

import knnpraat as kp
from tests.samples import ROOT


@pytest.fixture
def known():
    return pd.read_csv(ROOT / "data/vowels-train.csv")


@pytest.fixture
def new():
    """With an index that is not the rows' places."""
    return pd.read_csv(ROOT / "data/vowels-test.csv").sample(200, random_state=0)


@pytest.fixture(scope="session")
def knn():
    return kp.train(ROOT / "data/vowels-train.csv", label="Vowel", k=7, scale="zscore")
