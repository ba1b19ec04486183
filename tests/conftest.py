import os

import pytest

from ccgparse import Parser
from ccgparse.tagger.folder import ModelFolder


def pytest_runtest_setup(item):
    if item.get_closest_marker("cuda"):
        import torch

        if not torch.cuda.is_available():
            pytest.skip("needs an NVIDIA GPU")


@pytest.fixture(scope="session")
def shipped_model():
    """The shipped model's folder, or the one that CCGPARSE_TEST_MODEL names."""
    return ModelFolder.open(os.environ.get("CCGPARSE_TEST_MODEL"))


@pytest.fixture(scope="session")
def parser(shipped_model):
    """That model, parsing in the tests' own process. Loading it also fills the compile cache."""
    with Parser.load(shipped_model.path, device="cpu") as loaded:
        yield loaded


@pytest.fixture(scope="session")
def varied_sentences():
    """Distinct sentences, in no order of length, that fill several buckets."""
    clause = " and the owls hunt mice in the old barn"
    return [f"Farmer {i} feeds the geese{clause * (i * 7 % 5)}." for i in range(300)]
