"""The kernels of `relations` and `predicates`, on parses that make no sense."""

import json
import random
from typing import get_args, get_type_hints

from ccgparse import Argument, Modifier, Predicate
from ccgparse.english.circumstances import Kind
from ccgparse.english.commitment import Stance
from ccgparse.formats.json import JsonWriter
from ccgparse.semantics.predicates import commitments
from ccgparse.semantics.predicates.tables import DeepRole
from tests.formats.given_parses import Given
from tests.formats.samples import EVERY_RULE

WORDS = "not no nor to that if said be have by of instead who when , ? it took day away did going"


def results(given):
    records = JsonWriter(given.legend, ["words", "relations", "predicates"])(given.analysis)
    return [*map(json.loads, records)]


def test_any_words_give_phrases_within_their_sentence_whatever_the_batch():
    rng = random.Random(0)
    sentences = EVERY_RULE * 30
    words = [rng.choices(WORDS.split(), k=len(sentence.split())) for sentence in sentences]
    found = results(Given(*sentences, words=words))
    assert found == results(Given(*sentences[::-1], words=words[::-1]))[::-1]
    phrases = [
        (phrase, len(result["words"]))
        for result in found
        for predicate in result["predicates"]
        for phrase in filter(None, [*predicate["arguments"], *predicate["modifiers"], predicate["source"]])
    ]
    assert len(phrases) > len(sentences)
    assert all(0 <= phrase["start"] <= phrase["head"] < phrase["end"] <= size for phrase, size in phrases)


def test_a_sentence_may_have_many_more_links_than_words():
    (result,) = results(Given(" and ".join(["owls"] * 20) + " " + " and ".join(["hunt|IV"] * 20)))
    assert [len(predicate["arguments"]) for predicate in result["predicates"]] == [20] * 20
    assert sorted(relation["type"] for relation in result["relations"]) == ["conj"] * 40 + ["ncsubj"]


def test_the_kernels_numbers_stand_for_the_documented_names():
    def names(kind, key):
        return set(get_args(get_type_hints(kind)[key]))

    assert names(Argument, "role") == {role.name.lower() for role in DeepRole}
    assert names(Modifier, "kind") == {kind.name.lower() for kind in Kind if kind}
    assert names(Predicate, "stance") == set(Stance)
    assert [getattr(commitments, stance.name) for stance in Stance] == [*range(len(Stance))]
