"""Reading a sentence's words for a proof: nothing is learned, and only a known word preserves truth."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

from ccgparse.english import function_words as english
from ccgparse.english.auxiliaries import BE
from ccgparse.semantics import ParsedSentence
from ccgparse.semantics.drs.amounts import join
from ccgparse.semantics.drs.frames import frame_of
from ccgparse.semantics.drs.lexicon import Lexicon
from ccgparse.semantics.drs.phrases import read_phrases
from ccgparse.semantics.drs.strict_modifiers import commitment_of, is_episodic
from ccgparse.semantics.drs.strict_nouns import read_noun
from ccgparse.semantics.drs.units import words_of
from ccgparse.semantics.drs.words import Kind, Word

_FOOD, _PLANT = "n13", "n20"  # WordNet's classes


class _Unlearned(Lexicon):
    """A learned choice varies with a word's neighbours, and a proof needs the same one in every sentence."""

    def choose(
        self, choice: str, features: Sequence[str], default: str, about: Any, barred: Collection[str] = ()
    ) -> str:
        if choice != "join":
            return default
        if about[0].kind is Kind.VERB and about[0].category.target.atom == "S":
            return "yes" if about[1].category.is_modifier else "no"
        if about[0].kind is Kind.NUMBER:
            return "no"
        # A young man is a man, and a hot dog is no dog.
        own, whole = self.classes_of("n", about[-1].lemma), self.classes_of("n", features[0])
        if about[0].kind is Kind.ADJECTIVE:  # a vegetable's first sense may be the plant or the food
            own, whole = ([_FOOD if one == _PLANT else one for one in both[:1]] for both in (own, whole))
        return "yes" if whole and whole[: len(own)] != own else "no"


def strict_words(parse: ParsedSentence, lexicon: Lexicon) -> list[Word]:
    """One for each token."""
    words = words_of(parse, _Unlearned(**vars(replace(lexicon, places={}, spellings={}))))
    for place, word in enumerate(words):
        word.is_strict = True
        _read_kind(word)
        if word.pos[:2] in ("VB", "MD") and frame_of(word.category).core.atom == "S":
            _read_tense(word, words, place)
    read_phrases(parse.trees, words)
    for place, word in enumerate(words):
        if word.kind is Kind.ADJECTIVE:
            _read_comparison(word, words, place)
    for place, word in enumerate(words):
        if word.kind is not Kind.SILENT:
            word.commitment = commitment_of(word, words, place)
        if word.phrase or word.category.atom == "NP":
            read_noun(word, words)
    return words


def read_silent_word(silent: Word, words: Sequence[Word], start: int) -> None:
    """It makes a modifier or a noun phrase of the clause at `start`, which has no tense of its own."""
    form = silent.category.argument.target.feature
    main = next((word.tense.split()[0] for word in (*words[start:], *words[::-1]) if _is_finite(word)), "")
    tenses = {"ng": f"{main} progressive", "pss": "future" if main == "future" else "past"}
    silent.is_strict, silent.tense = True, tenses.get(form, "")
    follows_a_marker = start > 0 and words[start - 1].pos in ("IN", "RB", "WRB", "CC")  # "instead of dancing"
    if form in ("ng", "pss", "adj") and not follows_a_marker and is_episodic(words):
        silent.clause_truth = True


def _is_finite(word: Word) -> bool:
    return word.tense.startswith(("past", "present", "future"))


def _read_kind(word: Word) -> None:
    if word.kind is Kind.DATE:
        word.lemma = word.value if word.operator == "ClockTime" else word.text
        word.kind, word.value = Kind.NAME, ""
    elif word.kind is Kind.ORDINAL:
        word.kind = Kind.ADJECTIVE
    elif word.kind is Kind.NAME and word.is_plural and len(word.places) == 1:  # "Europeans"
        word.kind, word.lemma = Kind.NOUN, word.text.removesuffix("s")
    elif word.text == "one" and word.kind is Kind.FUNCTION and word.before not in english.NEGATIVE:
        word.kind = Kind.NOUN


def _read_tense(word: Word, words: Sequence[Word], place: int) -> None:
    frame = frame_of(word.category)
    form = frame.slots[frame.clauses[0]].category.target.feature if frame.clauses else ""
    if frame.core.feature in ("dcl", "q", "inv"):
        word.tense = "past" if word.pos in ("VBD", "VBN") else "present"
    if word.text in BE and form in ("ng", "pss", "adj") and "thr" in word.category.text:
        word.kind = Kind.FUNCTION  # "there is an owl hunting"
    if word.kind is not Kind.FUNCTION:
        return
    if word.text in ("would", "'d") and form == "b":
        word.operator, word.lemma = "NEC", "would"
    elif word.operator == "future":
        word.tense = "future"
    elif form == "pt":  # after "that", "had" only follows the tense of the verb above it
        is_past = word.tense == "present" or (word.tense and any(one.text == "that" for one in words[:place]))
        word.tense = "past" if is_past else f"{word.tense} perfect"
    elif form == "ng" and not any(other.operator == "future" for other in words[place + 1 : place + 4]):
        word.tense += " progressive"
    elif word.text == "used":
        word.tense += " habitual"


def _read_comparison(word: Word, words: Sequence[Word], place: int) -> None:
    degree = "more" if word.pos == "JJR" else word.before
    rest = words[place + 1 :]
    is_compared = (degree, word.after) in (("more", "than"), ("less", "than"), ("as", "as"))
    is_gradable = word.category.target.feature == "adj" and word.text not in ("more", "less", "fewer")
    if is_compared and is_gradable and not frame_of(rest[0].category).clauses:
        join(word, [words[place - 1]] * (word.pos != "JJR"))
        word.operator = rest[0].operator = degree
        if not any(other.tense for other in rest):  # who is taller than Ada or Bill is taller than both
            for other in rest:
                other.text = "and" if other.text == "or" else other.text
        return
    if word.pos in ("JJR", "JJS", "RBR", "RBS") or word.pos[:2] == "VB":
        word.lemma = word.text
