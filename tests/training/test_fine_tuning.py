import shutil
from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

from ccgparse import Parser
from ccgparse.base.errors import InputError
from ccgparse.grammar.tables import build_tables, load_rule_counts, load_tables, save_tables
from ccgparse.model.folder import MANIFEST, ModelFolder
from ccgparse.text.lemmas import LEMMA_FILE, SHIPPED_FOLDER
from ccgparse.training.fine_tuning import completed_by
from ccgparse.training.table import SentenceTable
from ccgparse.treebank.tagged import TaggedSentence, parse_stagged
from tests.training.toy_language import (
    INTRANSITIVE,
    QUICK,
    RULES,
    SENTENCES,
    TINY,
    TRANSITIVE,
    best_arcs_and_entities,
    best_categories,
    toy_sentences,
    train,
    with_arcs_and_entities,
)


@pytest.fixture(scope="module")
def base(tmp_path_factory):
    return train(tmp_path_factory.mktemp("tuning") / "base", [with_arcs_and_entities(s) for s in SENTENCES])


def test_fine_tuning_adds_words_and_categories(base, tmp_path):
    new = [
        TaggedSentence(("grey", *s.words), ("JJ", *s.pos), ("N/N", *s.categories)) for s in toy_sentences(99)
    ]
    rules = Counter({("N/N", "N"): 1})
    tuned = train(tmp_path / "tuned", new + SENTENCES[:50], base=base, rule_counts=rules)
    assert tuned.categories == [*base.categories, "N/N"]
    assert tuned.read_vocabulary().words == [*base.read_vocabulary().words, "grey"]
    assert load_rule_counts(tuned.path) == RULES + rules
    assert best_categories(tuned, "grey owls hunt") == ["N/N", "N", INTRANSITIVE]
    untouched = train(
        tmp_path / "same", new, base=base, settings=replace(QUICK, epochs=1, learning_rate=1e-9)
    )
    assert best_categories(untouched, "the owls hunt mice") == ["NP/N", "N", TRANSITIVE, "N"]


def test_the_base_labels_only_what_the_new_data_omits(base):
    bare = TaggedSentence(("the", "owls", "hear", "mice"), (None,) * 4, ("NP/N", "N", TRANSITIVE, "N"))
    partial = bare._replace(
        pos=("NEW", None, None, None), arcs=(0, 0, 0, 3), entities=(None, "O", None, "B-PREY")
    )
    assert completed_by(base, SentenceTable.of([bare, partial])).sentences() == [
        bare._replace(pos=("DT", "NNS", "VBP", "NNS"), arcs=(0, 1, 2, 1), entities=("O", "B-BIRD", "O", "O")),
        bare._replace(
            pos=("NEW", "NNS", "VBP", "NNS"), arcs=(0, 1, 2, 3), entities=("O", "O", "O", "B-PREY")
        ),
    ]


def test_a_corrected_word_does_not_get_the_bases_pos_tag_back(base):
    corrected = parse_stagged("the|DT|NP/N owls|_|N hear|_|N/N mice|NNS|N")
    (completed,) = completed_by(base, SentenceTable.of([corrected])).sentences()
    assert completed.pos == ("DT", "NNS", None, "NNS")


def test_arcs_and_entities_outlast_data_that_has_none(base, tmp_path):
    alike = [s._replace(categories=("N",) * len(s.words), pos=("NN",) * len(s.words)) for s in SENTENCES]
    tuned = train(tmp_path / "tuned", alike, base=base, settings=replace(QUICK, learning_rate=0.05))
    assert best_categories(tuned, "the owls hunt the mice") == ["N"] * 5
    assert best_arcs_and_entities(tuned, "the owls hunt the mice") == (
        [0, 1, 2, 1, 1],
        ["O", "B-BIRD", *"OOO"],
    )
    before, after = base.read_weights(), tuned.read_weights()
    unchanged = {name.split(".")[0] for name in before if np.array_equal(before[name], after[name])}
    assert unchanged == {"arcs", "entities"}


def test_a_base_without_arcs_gains_none(tmp_path):
    base, analysed = train(tmp_path / "base"), [with_arcs_and_entities(s) for s in SENTENCES]
    assert not train(tmp_path / "tuned", analysed, base=base, network=None).has_arcs
    with pytest.raises(InputError, match="sizes cannot be set"):
        train(tmp_path / "asked", analysed, base=base, network=TINY)


def test_the_bases_other_files_are_carried_over(base, shipped_model, tmp_path):
    source = shutil.copytree(base.path, tmp_path / "base")
    shutil.copy(SHIPPED_FOLDER / LEMMA_FILE, source)
    shutil.copytree(shipped_model.path / "parse-models", source / "parse-models")
    save_tables(build_tables(base.categories, RULES, roots=["S[dcl]"]), source)
    for name in ("LICENSE", "README.md", "recipe.py", ".notes", f"older/{MANIFEST}"):
        (source / name).parent.mkdir(exist_ok=True)
        (source / name).write_text(name)
    tuned = train(source / "tuned", base=ModelFolder.open(source), network=None).path
    own = {path.name for path in base.path.iterdir()}
    assert {path.name for path in tuned.iterdir()} - own == {
        LEMMA_FILE,
        "parse-models",
        "LICENSE",
        "README.base.md",
    }
    assert load_tables(tuned).roots == ("S[dcl]",)
    with Parser.load(tuned, device="cpu") as parser:
        (sentence,) = parser.parse(
            sentences=["owls hunt mice"], decoder="combined", fields=["words", "lemmas"]
        )
    assert list(sentence.lemmas) == ["owl", "hunt", "mouse"]
