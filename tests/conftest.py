import os
import shutil
from dataclasses import replace

import numpy as np
import pytest

from ccgparse import Parser
from ccgparse.decoders.forests.model import parse_model_path
from ccgparse.model.folder import ModelFolder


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


@pytest.fixture
def bare_model(shipped_model, tmp_path):
    """The path of a copy of that model with no parse models."""
    without = shutil.ignore_patterns("parse-models")
    source = shipped_model.path.absolute()
    return shutil.copytree(source, tmp_path / "bare model", ignore=without, copy_function=os.symlink)


@pytest.fixture
def damaged_model(bare_model):
    """That copy, with a `combined` parse model that cannot be read."""
    path = parse_model_path(bare_model, "combined")
    path.parent.mkdir()
    path.write_bytes(b"cut short")
    return bare_model


def _with_entity_scorer(model, path, tags, scorer):
    shutil.copytree(model.path, path)
    weights = {
        name: array for name, array in model.read_weights().items() if not name.startswith("entities.")
    }
    replace(model, path=path, tags={**model.tags, "entities": tags}).write(
        model.read_vocabulary(), weights | scorer
    )
    return path


@pytest.fixture(scope="session")
def entity_model(shipped_model, parser, tmp_path_factory):
    """The path of a copy whose entities follow its POS tags: NNPs are a PERSON, and a CD a CARDINAL."""
    tags = [{"NNP": "I-PERSON", "CD": "B-CARDINAL"}.get(tag, "O") for tag in shipped_model.pos_tags]
    weights, passing = shipped_model.read_weights(), np.eye(shipped_model.settings.hidden_size, len(tags))
    scorer = {
        "entities.hidden.weight": passing @ weights["pos.weight"],
        "entities.hidden.bias": passing @ weights["pos.bias"],
        "entities.output.weight": passing.T,
        "entities.output.bias": np.zeros(len(tags)),
    }
    return _with_entity_scorer(shipped_model, tmp_path_factory.mktemp("entities") / "model", tags, scorer)


@pytest.fixture(scope="session")
def model_without_entities(shipped_model, parser, tmp_path_factory):
    return _with_entity_scorer(shipped_model, tmp_path_factory.mktemp("no entities") / "model", [], {})


@pytest.fixture(scope="session")
def ambiguous_sentences():
    """Their supertags leave attachments open, so the decoders do not agree on all of them."""
    return [
        f"{subject} {verb} the owner of the {thing} {phrase} and the barn in the valley that {clause}."
        for subject, verb, clause in [("Ada", "saw", "burned down"), ("The farmers", "paid", "we met")]
        for thing in ("mill", "shares")
        for phrase in ("with a telescope", "on Monday", "from Ohio")
    ]


@pytest.fixture(scope="session")
def varied_sentences():
    """Distinct sentences, in no order of length, that fill several buckets."""
    clause = " and the owls hunt mice in the old barn"
    return [f"Farmer {i} feeds the geese{clause * (i * 7 % 5)}." for i in range(300)]
