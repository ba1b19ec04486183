from pathlib import Path

import pytest

from ccgparse.base.errors import InputError, ModelError
from ccgparse.text.lemmas import LEMMA_FILE, load_lemmatiser
from ccgparse.training.lemma_rules import build_lemma_rules

TRAINING = """
    owls/owl/NNS bats/bat/NNS flies/fly/NNS cities/city/NNS mice/mouse/NNS movie/movie/NN
    hunted/hunt/VBD walked/walk/VBD liked/like/VBD baked/bake/VBD rake/rake/VB bark/bark/VB
    stopped/stop/VBD clapped/clap/VBD saw/see/VBD saw/saw/NN is/be/VBZ is/be/VBZ is/be/VBZ
    n't/not/RB I/I/PRP The/the/DT Ada/Ada/NNP
"""


@pytest.fixture
def folder(tmp_path):
    rows = [item.split("/") for item in TRAINING.split()]
    lines = [f"{i}\t{word}\t{lemma}\t_\t{tag}\t_\t_\t_\t_\t_" for i, (word, lemma, tag) in enumerate(rows, 1)]
    lines += ["30-31\tisn't" + "\t_" * 8, f"{len(rows) + 1}\tteh\tthe\t_\tDT\tTypo=Yes\t_\t_\t_\t_"]
    (tmp_path / "train.conllu").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    build_lemma_rules([tmp_path / "train.conllu"], tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    "case",
    [
        "Mice/NNS/mouse", "saw/VBD/see", "saw/NN/saw", "n’t/RB/not", "I/PRP/I",  # seen
        "Herons/NNS/heron", "ponies/NNS/pony", "flipped/VBD/flip", "Every/DT/every",  # by rule
        "movies/NNS/movie", "raked/VBD/rake", "barked/VBD/bark",  # a known lemma picks the rule
        "is/NN/be",  # a wrong tag
        "Owls/NNP/Owls", "DNA/NN/DNA", "-L/NN/-L", "s/NNS/s", "teh/DT/teh", "/NN/",  # left alone
    ],
)  # fmt: skip
def test_lemma(folder, case):
    word, tag, lemma = case.split("/")
    assert load_lemmatiser(folder).lemmas([word], [tag]) == [lemma]


@pytest.mark.parametrize(
    "case",
    [
        "slid/VBD/slide", "sung/VBN/sing", "shot/VBD/shoot", "shot/NN/shot", "shed/VBD/shed",
        "geese/NNS/goose", "firemen/NNS/fireman", "aides/NNS/aide", "tomatoes/NNS/tomato",
        "hoped/VBD/hope", "hopped/VBD/hop", "singed/VBD/singe", "picnicked/VBD/picnic",
        "leaves/NNS/leaf", "leaves/VBZ/leave", "physics/NNS/physics", "sunnier/JJR/sunny",
        "swam/VBP/swim", "mice/NN/mouse", "paddled/VB/paddle",  # wrong tags
        "co-wrote/VBD/co-write", "underslept/VBD/undersleep", "field-mice/NNS/field-mouse",
    ],
)  # fmt: skip
def test_a_folder_with_no_rules_has_the_shipped_ones(tmp_path, case):
    word, tag, lemma = case.split("/")
    assert load_lemmatiser(tmp_path).lemma(word, tag) == lemma


def test_the_rules_that_release_0_2_0_wrote_are_used():
    lemmatiser = load_lemmatiser(Path(__file__).parents[1] / "compatibility" / "0.2.0" / "lemma-rules")
    found = lemmatiser.lemmas(["colours", "herons", "barked"], ["NNS", "NNS", "VBD"])
    assert found == ["color", "heron", "bark"]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("{", "damaged"),
        ("[]", "damaged"),
        ('{"format_version": 9}', "version 9"),
    ],
)
def test_a_damaged_file_is_named(tmp_path, content, message):
    (tmp_path / LEMMA_FILE).write_text(content)
    with pytest.raises(ModelError, match=message):
        load_lemmatiser(tmp_path)


@pytest.mark.parametrize(
    ("content", "message"), [("\n1 Owls owl", "line 2"), ("1\tOwls" + "\t_" * 8, "no word")]
)
def test_unusable_training_files_are_refused(tmp_path, content, message):
    (tmp_path / "bad.conllu").write_text(content)
    with pytest.raises(InputError, match=message):
        build_lemma_rules([tmp_path / "bad.conllu"], tmp_path)


def test_only_the_parse_tells_has_from_is_in_every_output(parser):
    text = "She’s written a book and he's writing one."
    for fields in ["lemmas"], ["lemmas", "multitags"]:
        (result,) = parser.parse(text, fields=fields)
        assert (result.lemmas[1], result.lemmas[7]) == ("have", "be")
    for format in "conll", "ud":
        rows = [line.split("\t") for line in parser.render(text, format=format).splitlines()]
        assert [row[2] for row in rows if row[0] in ("2", "8")] == ["have", "be"]
