"""Resolving pronouns within the sentence."""

from ccgparse.english.function_words import PRONOUNS
from ccgparse.semantics.drs.discourse import Discourse, Referent
from ccgparse.semantics.drs.words import Kind

_PERSONS = {"male": ("man", "boy"), "female": ("woman", "girl", "lady")}
_PEOPLE = ("male", "female", "person")


def resolve_pronouns(discourse: Discourse) -> None:
    """A pronoun takes the best of the earlier referents that agree with it and that it can see.

    A proof must rest on no guess, so there it takes one only if it has no other.
    """
    described = [one for one in discourse.referents if one.sort == "x" and one.word and one.word.places]
    for pronoun in sorted(discourse.pronouns, key=_place):
        assert pronoun.box and pronoun.box.above and pronoun.word
        place, is_reflexive = _place(pronoun), pronoun.word.text.endswith(("self", "selves"))
        partners = {
            other.dependent.itself
            for link in pronoun.links
            for other in link.head.links
            if link.head.sort in "es" and link.kind != "complement" and other.head is link.head
        } | {link.head for link in pronoun.links}
        candidates = [
            (fit, -_place(one) if pronoun.concept != "entity" else _place(one), one.itself)
            for one in described
            if _place(one) < place
            and (fit := _fit(pronoun, one))
            and (is_reflexive or one.itself not in partners)
            and _is_in_reach(pronoun, one.itself)
        ]
        if is_reflexive:
            candidates = [one for one in candidates if one[2] in partners] or candidates
        if len({one for *_, one in candidates}) == 1 or (candidates and not pronoun.word.is_strict):
            antecedent = max(candidates, key=lambda candidate: candidate[:2])[2]
            pronoun.same_as = antecedent
            # The pronoun's concept must not narrow a quantifier.
            if antecedent.box and antecedent.box.is_presupposed:
                antecedent.box.conditions += pronoun.box.conditions
            pronoun.box.conditions = []


def _place(referent: Referent) -> int:
    assert referent.word
    return referent.word.places[0]


def _is_in_reach(pronoun: Referent, antecedent: Referent) -> bool:
    box = pronoun.box
    while box and not box.sees(antecedent):
        box = box.above
    return box is not None


def _fit(pronoun: Referent, other: Referent) -> int:
    """0 if they disagree, 2 if both say the same, and 1 if nothing speaks against it."""
    word, wanted = other.word, pronoun.concept
    assert word
    is_plural = word.is_plural or other.concept == "group" or PRONOUNS.get(word.text) == "person"
    is_person = other.concept in _PEOPLE or "noun.person" in word.classes[:1]
    if word.kind in (Kind.UNIT, Kind.DATE, Kind.NUMBER) or (
        other.concept == "location" and word.kind is not Kind.NAME
    ):
        return 0
    if wanted == "person":
        return 2 if is_plural else int(word.kind is Kind.FUNCTION and other.concept == "person")
    if is_plural or (wanted == "entity") == is_person:
        return 0
    if wanted == "entity":
        return int(not any(link.kind == "modifier" and link.dependent is other for link in other.links))
    gender = next((name for name, nouns in _PERSONS.items() if other.concept in (name, *nouns)), None)
    return 1 if gender is None else 2 * (gender == wanted)
