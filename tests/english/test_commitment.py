"""The table of what words commit a speaker to."""

import pytest

from ccgparse.english import commitment, truth_preserving
from ccgparse.english.commitment import Stance, of_complement


@pytest.mark.parametrize(
    ("lemma", "form", "affirmed", "denied"),
    [
        ("regret", "that", True, True),
        ("manage", "to", True, False),
        ("fail", "to", False, True),
        ("forget", "to", False, True),
        ("forget", "that", True, True),
        ("prevent from", "ing", False, None),
        ("know", "whether", None, None),
        ("glorp", "that", None, None),
    ],
)
def test_a_word_has_a_signature_under_each_polarity(lemma, form, affirmed, denied):
    found = of_complement(lemma, form)
    assert (found.truth(is_denied=False), found.truth(is_denied=True)) == (affirmed, denied)


def test_a_clause_is_asserted_only_where_its_truth_is_settled():
    assert of_complement("say", "that").stance(is_denied=False) is Stance.REPORTED
    assert of_complement("glorp", "that").stance(is_denied=False) is Stance.POSSIBLE
    assert of_complement("force", "to").stance(is_denied=False) is Stance.ASSERTED
    assert of_complement("force", "to").stance(is_denied=True) is Stance.POSSIBLE


def test_no_word_both_preserves_truth_and_does_not():
    adjectives = truth_preserving.ABSOLUTE_ADJECTIVES | truth_preserving.RELATIVE_ADJECTIVES
    assert adjectives.isdisjoint(commitment.ATTRIBUTES)
    for word in truth_preserving.ADVERBS | truth_preserving.PREPOSITIONS:
        assert commitment.ADJUNCTS[word].if_affirmed, word
