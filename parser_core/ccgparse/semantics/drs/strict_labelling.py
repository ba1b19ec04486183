"""Naming concepts and links for a proof. A name follows from the words alone, so sentences agree on it."""

from ccgparse.english import function_words as english
from ccgparse.english import truth_preserving as known
from ccgparse.english.commitment import CLOSED_UNDER_CONSEQUENCE
from ccgparse.semantics.drs.discourse import Box, Condition, Context, Discourse, Link, Referent
from ccgparse.semantics.drs.labelling import kind_of_name, place_of
from ccgparse.semantics.drs.lexicon import Lexicon
from ccgparse.semantics.drs.words import Kind, Word

_FINITE = ("past", "present", "future")
_CORE = ("subject", "object", "second object")


def label_strictly(discourse: Discourse, lexicon: Lexicon, sentence: str) -> set[int]:
    """Returns the places of the words that it has accounted for."""
    said: set[int] = set()
    done: set[Link | Referent] = set()
    for box, word, referent in discourse.concepts:
        if word.kind is Kind.VERB and word.lemma == "be" and referent.sort == "e":
            done |= _copula(box, word, referent)
        elif word.kind is Kind.ADJECTIVE and word.operator:
            done |= _comparison(box, word, referent)
        elif word.kind is Kind.NAME and box.is_presupposed and referent.word is word:
            referent.constant = f"{word.value} {word.lemma}".strip()
            referent.concept = kind_of_name(word, referent, lexicon).split()[0]
            done.add(referent)
    for box, word, referent in discourse.concepts:
        said.update(word.places)
        if referent not in done or referent.word is not word:
            _concept(box, word, referent, sentence)
    for link in discourse.links:
        said.update(link.word.places, link.marker.places if link.marker else ())
        if link not in done:
            _link(link)
    discourse.referents[:] = [one for one in discourse.referents if one.sort == "x" or one not in done]
    for one in done:
        if isinstance(one, Referent) and one.box and not one.constant:
            one.box.referents.remove(one)
    return said


def tense_of(referent: Referent) -> str:
    """Empty for the present, which is also when nouns hold."""
    parts, one = referent.tense.split(), referent
    while one.governor and not (parts and parts[0] in _FINITE):
        one = one.governor
        parts[:0] = one.tense.split()
    if referent.sort == "e" and not (parts and parts[0] in _FINITE):
        parts.insert(0, "untensed")
    return " ".join(part for part in dict.fromkeys(parts) if part != "present")


def _write(box: Box, word: Word, name: str, at: Referent, *arguments: Referent | str) -> None:
    box.conditions.append(Condition(name, arguments, word, tense_of(at)))


def _own_links(referent: Referent) -> list[Link]:
    return [link for link in referent.links if link.head is referent]


def _is_modifier(referent: Referent) -> bool:
    return any(link.kind == "modifier" and link.dependent is referent for link in referent.links)


def _copula(box: Box, word: Word, event: Referent) -> set[Link | Referent]:
    """Where "be" only equates two things, places one or says that one exists, it needs no event."""
    links = _own_links(event)
    core, others = ([link for link in links if (link.kind in _CORE) == wanted] for wanted in (True, False))
    last = core[-1].dependent if core else event
    is_new = bool(last.box and not last.box.is_presupposed and last.word and last.word.places > word.places)
    is_new &= last.box is not None and not last.box.is_restrictor and len(links) == len(core)
    if is_new and (len(core) == 2 or all(link.head.sort != "e" for link in last.links if link not in core)):
        last.governor = event  # "was a child"
    if len(core) == 2 and (is_new or not tense_of(event)):
        box.add(word, "EQU", core[0].dependent, last)
        last.concept = last.concept or "predicate"
        return set() if others else {event, *core}
    if len(core) == 1 and len(others) == 1 and others[0].marker and others[0].box is box:
        _write(box, word, _role(others[0]), event, last, others[0].dependent)
        return {event, *links}
    is_existential = len(links) == len(core) == 1 and core[0].kind == "object" and is_new
    return {event, *core} if is_existential else set()


def _comparison(box: Box, word: Word, state: Referent) -> set[Link | Referent]:
    links = _own_links(state)
    if len(links) != 2 or links[0].kind != "subject" or not (links[1].marker and links[1].marker.operator):
        return set()
    pair = [links[0].dependent, links[1].dependent][:: 1 if word.operator == "less" else -1]
    _write(box, word, "Reaches" if word.operator == "as" else "Exceeds", state, word.lemma, *pair)
    return {state, *links}


def _concept(box: Box, word: Word, referent: Referent, sentence: str) -> None:
    links = _own_links(referent)
    if referent.sort == "x" and _is_modifier(referent):
        name = f"m_{word.lemma}"  # a unicorn hunter needs no unicorn
    elif referent.sort == "x":
        is_anyone = word.lemma in english.PERSONS and referent.concept != "predicate"
        name = "Someone" if is_anyone else f"n_{word.lemma}"
        _number(box, word, referent)
    elif referent.sort == "e" and not _is_modifier(referent):
        name = _verb(word, links, sentence)
    else:
        # To be good at chess, or five years old, is not to be good or old.
        marks = [
            _role(link)
            for link in links
            if link.kind != "subject"
            and link.dependent.sort != "s"
            and (link.marker or link.kind != "proposition")
        ]
        name = "a_" + " ".join(
            filter(None, [word.operator, word.text if referent.sort == "e" else word.lemma, *sorted(marks)])
        )
        name += _standard(box, word, referent)
    _write(box, word, name, referent, referent)


def _verb(word: Word, links: list[Link], sentence: str) -> str:
    is_completed = any(
        link.kind in (*_CORE[1:], "proposition", "question") and not link.marker for link in links
    )
    kinds = {link.kind for link in links if not link.marker}
    if kinds >= {"object", "proposition"} and word.lemma not in CLOSED_UNDER_CONSEQUENCE:
        return f"v_{word.lemma} so"  # to find Tom guilty is not to find Tom
    if is_completed or word.lemma in english.OBJECT_IS_OPTIONAL:
        return f"v_{word.lemma}"
    if word.lemma in ("be", "do", "have") or word.pos in (
        "MD",
        "TO",
    ):  # what is left out, only the sentence tells
        return f"v_as in {sentence}"
    return f"i_{word.lemma}"  # to leave the keys is not to leave


def _number(box: Box, word: Word, referent: Referent) -> None:
    if word.is_plural:
        is_one = referent.word is not word and referent.word and referent.word.text in ("one", "each", "all")
        if box.context is not Context.DOWNWARD and referent.concept != "predicate" and not is_one:
            box.add(word, "Plural", referent)
    elif not box.is_restrictor and any(
        _must_be_one(word, link) for link in referent.links if link.dependent is referent
    ):
        box.add(word, "Single", referent)


def _must_be_one(noun: Word, link: Link) -> bool:
    """What is so of two men is mostly so of a man, but what is done in two hours is not done in an hour."""
    if noun.is_a_measure and noun.phrase and noun.phrase[0].text in ("a", "an"):
        return not (link.marker and link.marker.text == "for")
    return noun.acts_together and link.kind == "subject"


def _standard(box: Box, word: Word, state: Referent) -> str:
    """Write what an adjective is judged against: its noun, or for a superlative its noun's whole phrase.

    Returns what its name must add, since a big ant is not simply big.
    """
    for link in state.links:
        described = link.head if link.kind == "modifier" else link.dependent
        noun, is_about_it = described.word, link.kind in ("modifier", "subject") and described is not state
        if not (is_about_it and noun and noun.kind in (Kind.NOUN, Kind.NAME)) or described.constant:
            continue
        is_absolute = word.lemma in known.ABSOLUTE_ADJECTIVES or "-" in word.text or "a01" in word.classes
        if word.pos == "JJS" or word.value or word.text in known.RANKING_ADJECTIVES:
            _write(box, word, "Among", state, state, noun.description)
        elif not is_absolute and (link.kind == "modifier" or box.context is not Context.DOWNWARD):
            _write(box, word, "Among", state, state, noun.lemma)
        is_of_all = link.kind == "subject" and described.box is not None and described.box.is_restrictor
        if word.lemma in known.DIMENSIONS and "noun.person" not in noun.classes[:1] and not is_of_all:
            return " for its kind"
    return ""


def _role(link: Link) -> str:
    kind, mark = place_of(link)
    if mark:  # with the word before it, in "out of" and "next to"
        is_double = link.word is not link.marker and link.word is not link.head.word and link.word.places
        return f"r_{link.word.text} {mark}" if is_double else "r_with" if mark == "without" else f"r_{mark}"
    if kind == "object" and any(other.kind == "second object" for other in _own_links(link.head)):
        return "r_to"
    names = {"second object": "object", "owner": "of"}
    return f"r_{names[kind]}" if kind == "owner" else names.get(kind, kind).title()


def _link(link: Link) -> None:
    box, kind, head, dependent, word, marker = link
    are_names = [bool(one.word and one.word.kind is Kind.NAME) for one in (head, dependent)]
    if kind == "modifier":
        _write(box, word, "Subject", dependent, dependent, head)
    elif (
        marker
        and marker.text == ","
        and head.sort == dependent.sort == "x"
        and sum(are_names) == 1
        and dependent.concept != "group"
    ):
        box.add(word, "EQU", head, dependent)
    else:
        _write(box, word, _role(link), head, head, dependent)
