import pytest

from ccgparse.training.maxent.trainer import train_maxent
from ccgparse.treebank.tagged import parse_stagged
from tests.training.toy_language import toy_sentences

QUOTED = parse_stagged(r"``|``|LQU owls|NNS|N do|VBP|S[dcl]\NP n't|RB|(S\NP)\(S\NP) ''|''|RQU")


@pytest.fixture(scope="session")
def toy_folder(tmp_path_factory):
    sentences = toy_sentences(300) + [QUOTED._replace() for _ in range(10)]
    return train_maxent(sentences, tmp_path_factory.mktemp("maxent"), report=lambda _: None)
