"""Which of a sentence's words must keep what they modify from following, in a proof."""

import re
from collections.abc import Sequence

from ccgparse.english import commitment as table
from ccgparse.english import function_words as english
from ccgparse.english import truth_preserving as known
from ccgparse.english.words import CORRELATIVES, NEGATIONS, RELATIVE_WORDS, TIMES
from ccgparse.semantics.drs.frames import frame_of
from ccgparse.semantics.drs.words import Kind, Word
from ccgparse.text.lemmas import verb_lemma

_NOMINAL = (Kind.NOUN, Kind.NAME, Kind.UNIT, Kind.NUMBER)
_PERTAINING = "a01"  # WordNet's class of adjectives such as "dental" and "Italian"
_WITH_OR_WITHOUT = re.compile(r"\w+less|[^aeiou]*[aeiou]+[^aeiou]+y")  # shirtless, snowy
_ANIMAL, _PLANT, _SUBSTANCE = "n05", "n20", "n27"  # of nouns


def commitment_of(word: Word, words: Sequence[Word], place: int) -> table.Commitment | None:
    """None for a word that needs no box: it only adds a condition, or the grammar knows what it does."""
    frame = frame_of(word.category)
    if not frame.core.is_functor:
        if word.kind is Kind.ADJECTIVE and word.category.text.endswith("/N"):  # in a determiner's place
            return None if _describes(word) else table.OPEN
        return table.OPEN if _is_intensional(word, words[place + 1 : place + 3]) else None
    if frame.clauses:
        return _of_conjunction(word, words)
    if frame.slots:
        return _of_preposition(word, words, place)
    if word.text in CORRELATIVES[:2] or (not any(map(str.isalnum, word.text)) and word.kind is Kind.FUNCTION):
        word.kind = Kind.SILENT
    if word.kind is Kind.SILENT or word.text in NEGATIONS or (word.text, word.pos) == ("all", "PDT"):
        return None
    if word.kind is Kind.FUNCTION:
        word.kind = Kind.ADVERB
    if word.category.target.atom == "N" and word.kind is not Kind.ADVERB:
        return _of_attribute(word, words)
    return _of_adverb(word, words, place)


def _is_intensional(word: Word, following: Sequence[Word]) -> bool:
    if word.kind is not Kind.VERB or frame_of(word.category).clauses or not following:
        return False
    has_preposition = f"{word.lemma}_{word.after}" in table.INTENSIONAL
    first = following[-1] if has_preposition else following[0]
    is_specific = first.text == "the" or first.pos[:3] in ("NNP", "PRP")
    is_creating = word.lemma in table.CREATING and word.pos == "VBG" and first.text in english.ARTICLES
    return (has_preposition or is_creating or word.lemma in table.INTENSIONAL) and not is_specific


def _of_conjunction(word: Word, words: Sequence[Word]) -> table.Commitment | None:
    host, text = frame_of(word.category).core.result, word.text
    if text == "than":
        return _of_more(words)
    if host.target.atom != "S":
        if text == "that" and words[word.places[0] - 1].lemma in table.COMPLEMENTS["that"]:
            return table.OPEN  # "the claim that Tom sang" may be parsed as if he sang a claim
        return None if text in (*RELATIVE_WORDS, *english.QUESTIONS, *known.PREPOSITIONS) else table.OPEN
    if host.is_modifier or host.target.feature == "adj":
        return table.OPEN
    is_joining = text in english.DISCOURSE_RELATIONS and text not in table.SUBORDINATORS
    if text in english.CONDITIONS or text == "nor" or is_joining:
        return None
    if text in english.OF_TIME | {"where", "whilst"} and not is_episodic(words):
        return table.OPEN
    is_finite = frame_of(word.category).slots[0].category.text == "S[dcl]"
    if is_finite or text != "as":  # "without so much as knocking"
        word.clause_truth = table.SUBORDINATORS.get(text, table.OPEN).if_affirmed
    if text in ("before", "after") and is_finite:
        word.operator = "order" * _tells_of_moments(words)
    is_sure = text != "once" and table.ADJUNCTS.get(text, table.OPEN).if_affirmed
    return None if is_sure else table.OPEN


def _tells_of_moments(words: Sequence[Word]) -> bool:
    verbs = [word for word in words if word.tense or word.kind is Kind.VERB]
    return all(
        one.tense == "past" and (one.lemma in english.MOMENTARY or one.after in ("the", "to"))
        for one in verbs
    )


def _of_more(words: Sequence[Word]) -> table.Commitment:
    """Who won more prizes than another won prizes."""
    is_less = any(word.text in ("less", "fewer", "rather", "other", *english.DENIALS) for word in words)
    is_before_a_noun = any(word.category.text == "N/N" and word.pos == "JJR" for word in words)
    return table.SUFFICIENT if is_before_a_noun and not is_less else table.OPEN


def _of_preposition(word: Word, words: Sequence[Word], place: int) -> table.Commitment | None:
    if word.text == "no longer":
        return table.PREVENTING
    if word.text == "than" and not word.operator:
        return _of_more(words)
    following = words[place + 1 : place + 4]
    if word.text == "for" and any(one.lemma in TIMES for one in following) and _has_a_goal(words[:place]):
        return table.OPEN  # to write a report for an hour is not to finish it
    is_content = word.text in ("of", "about") and words[place - 1].lemma in table.REPRESENTATIONS
    if is_content or word.text in ("apart", "aside"):
        return table.OPEN
    if frame_of(word.category).slots[0].category.atom == "N":  # "every day", "whose owner"
        return table.OPEN if word.text in ("no", "any") or word.text in table.ATTRIBUTES else None
    is_a_mark = not any(map(str.isalnum, word.text)) and word.category.target.atom != "S"
    if word.text in known.PREPOSITIONS or word.text in known.OF_EVENTS or word.operator or is_a_mark:
        is_unreal = word.text == "in" and any(other.lemma in table.UNREAL_PLACES for other in following)
        return table.OPEN if is_unreal or (word.kind is Kind.VERB and word.operator) else None
    return None if word.text == "because" or word.kind in _NOMINAL else table.OPEN


def _has_a_goal(words: Sequence[Word]) -> bool:
    return any(word.kind is Kind.VERB and word.after in english.ARTICLES and word.tense for word in words)


def _of_attribute(word: Word, words: Sequence[Word]) -> table.Commitment | None:
    listed = _of_more(words) if word.text == "more" else table.ATTRIBUTES.get(word.text)
    noun = next((other for other in words if word in other.phrase and other.places > word.places), word)
    is_material = word.text in ("stone", "wooden", "plastic") or _SUBSTANCE in word.classes[:1]
    if is_material and not {_ANIMAL, _PLANT}.isdisjoint(noun.classes[:1]):
        return table.OPEN  # a paper tiger
    if listed != table.PREVENTING:
        return listed or (None if _describes(word) else table.OPEN)
    # A former member of one club may be a member of another.
    is_alone = noun.phrase[-1:] == [noun] and sum(other.lemma == noun.lemma for other in words) == 1
    return listed if is_alone and noun.kind is Kind.NOUN else table.OPEN


def _describes(word: Word) -> bool:
    first, _, last = word.text.partition("-")
    if word.text in table.ATTRIBUTES or (last and first in (*table.ATTRIBUTES, "non", "self", "anti")):
        return False
    if word.kind in _NOMINAL or word.text in english.AMOUNTS or word.value or word.pos == "JJS":
        return word.text != "least"
    names = {word.lemma, word.text, *(name.removeprefix("a.") for name in word.classes)}
    lists = known.ABSOLUTE_ADJECTIVES, known.RELATIVE_ADJECTIVES, known.RANKING_ADJECTIVES, {_PERTAINING}
    if any(not names.isdisjoint(adjectives) for adjectives in lists):
        return True
    if word.kind is Kind.ADJECTIVE and _WITH_OR_WITHOUT.fullmatch(word.text):
        return True
    is_participle = word.pos in ("VBN", "VBG") or (last and last.endswith("ed"))
    return bool(is_participle) and not table.may_be_unreal(verb_lemma(word.text))


def _of_adverb(word: Word, words: Sequence[Word], place: int) -> table.Commitment | None:
    text, listed = word.text, table.ADJUNCTS.get(word.text, table.OPEN)
    denials = [at for at, other in enumerate(words) if other.text in english.DENIALS]
    if text in ("never", "no longer"):  # they say more than "not"
        return table.PREVENTING
    if text in ("ever", "yet") and denials and denials[0] < place:
        word.kind = Kind.SILENT
        return None
    if text in known.OF_OCCASIONS:
        return table.OPEN if denials else listed
    if text in ("only", "just") and word.after in (*english.OF_TIME, "if"):
        return table.OPEN
    if text == "too" and word.category.slash == "/":
        return table.OPEN
    if text in known.OF_CLAUSES or text in ("all", "each") or text.endswith(("self", "selves")):
        return table.SUFFICIENT
    stems = {text.removesuffix("ly"), text.removesuffix("ily") + "y"} if text not in table.ADJUNCTS else set()
    is_manner = text in known.OF_EVENTS or not stems.isdisjoint(known.RELATIVE_ADJECTIVES)
    if is_manner or text in known.OF_DEGREE or (word.kind in _NOMINAL and text not in table.ADJUNCTS):
        # Before a negation it is no part of what is denied: "he deliberately did not sing".
        is_outside = word.kind not in _NOMINAL and any(0 < at - place < 3 for at in denials)
        return table.SUFFICIENT if is_outside else None
    return table.OPEN if listed.if_affirmed and word.category.text != "S/S" else listed


def is_episodic(words: Sequence[Word]) -> bool:
    """Whether it tells of one occasion. "Tom sings when Ada pays" does not."""
    return not any(word.tense in ("present", "future") for word in words)
