import json

import numpy as np
import pytest

from ccgparse.base.errors import ModelError
from ccgparse.model.folder import MANIFEST, VOCABULARY, WEIGHTS, ModelFolder
from ccgparse.taggers.lstm.cpu import CpuTagger
from tests.taggers.random_models import KNOWN, SMALL, known_vocabulary, random_model, random_network


def test_weights_come_back_nearly_as_written(tmp_path):
    folder = random_model(tmp_path)
    assert (folder.settings, folder.read_vocabulary().words) == (SMALL, KNOWN)
    weights = folder.read_weights()
    for name, value in random_network(SMALL, known_vocabulary()).state_dict().items():
        share = 1 / 250 if name in ("words.weight", "affixes.weight") else 1 / 2000
        np.testing.assert_allclose(weights[name], value, atol=share * float(value.abs().max()))


def test_a_wrong_path(tmp_path):
    with pytest.raises(ModelError, match="no model folder at"):
        ModelFolder.open(tmp_path / "absent")
    with pytest.raises(ModelError, match=f"has no {MANIFEST}"):
        ModelFolder.open(tmp_path)


@pytest.mark.parametrize("name", [MANIFEST, VOCABULARY, WEIGHTS])
def test_a_file_cut_short(tmp_path, name):
    file = random_model(tmp_path).path / name
    file.write_bytes(file.read_bytes()[:-20])
    with pytest.raises(ModelError, match=name):
        CpuTagger(ModelFolder.open(tmp_path))


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        (MANIFEST, {"format_version": 99}, "format version 99"),
        (MANIFEST, {"categories": ["N"]}, "is not the network"),
        (MANIFEST, {"network": {"state_size": 0}}, "state_size"),
        (VOCABULARY, {"words": [*KNOWN, "more"]}, "does not belong"),
    ],
)
def test_files_that_disagree(tmp_path, name, change, message):
    file = random_model(tmp_path).path / name
    file.write_text(json.dumps(json.loads(file.read_text()) | change))
    with pytest.raises(ModelError, match=message):
        CpuTagger(ModelFolder.open(tmp_path))
