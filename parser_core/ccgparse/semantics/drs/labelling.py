"""Choosing each word's sense and each link's role, now that the whole structure is known."""

from collections import defaultdict
from collections.abc import Sequence

from ccgparse.english.function_words import OF_TIME, PRONOUNS
from ccgparse.semantics.drs.discourse import Box, Discourse, Link, Referent
from ccgparse.semantics.drs.lexicon import Lexicon
from ccgparse.semantics.drs.words import Kind, Word

INVERSE = "<"  # before a role that runs from the dependent to the head
_NAME_KINDS = {
    "PERSON": "person n.01",
    "ORG": "organization n.01",
    "GPE": "location n.01",
    "LOC": "location n.01",
    "EVENT": "event n.01",
}
_CORE = ("subject", "object")
_LATER_TIMES = ("to", "until", "till", "through", "before", "after", "–")
_MOST_MARKERS = 4
_APPOSITIVE_MARKS = (",", "(", ":", "-", "--", "–", "—")


def label(discourse: Discourse, lexicon: Lexicon) -> None:
    for box, word, referent in discourse.concepts:
        if word.kind is Kind.NAME:
            _label_name(box, word, referent, lexicon)
    for box, word, referent in discourse.concepts:
        if word.kind is not Kind.NAME:
            _label_concept(box, word, referent, lexicon)
    taken: dict[Referent, list[str]] = defaultdict(list)
    for link in discourse.links:
        _label_link(link, lexicon, taken[link.head])
    for referent in discourse.referents:
        if referent.box and not (referent.concept or referent.same_as or referent.sort == "p"):
            referent.box.classify(referent.word, referent, "entity")


def _label_name(box: Box, word: Word, referent: Referent, lexicon: Lexicon) -> None:
    kind = kind_of_name(word, referent, lexicon)
    box.add(word, "Name", referent, word.lemma)
    box.classify(word, referent, *kind.split())
    if word.value:
        box.add(word, "Title", referent, box.classify(word, box.new(), word.value))


def kind_of_name(word: Word, referent: Referent, lexicon: Lexicon) -> str:
    """A concept and its sense."""
    first, *_ = parts = word.lemma.split("~")
    gender, default = lexicon.genders.get(first, ""), _NAME_KINDS.get(word.entity, "entity n.01")
    features = [
        word.lemma,
        f"< {first}",
        f"> {parts[-1]}",
        f"{word.entity} {gender}",
        f"g {gender}",
        word.entity,
    ]
    features += [
        f"t {word.value}",
        f"b {word.before}",
        f"{word.entity} {first[-1:]}",
        f"e {word.lemma[-2:]}",
        *word.classes,
    ]
    features += [f"{word.entity} {name}" for name in word.classes]
    features += [f"{link.kind} {link.marker.text if link.marker else ''}" for link in referent.links]
    kind = lexicon.choose("name", features, default, word)
    is_a_person = kind.split()[0] in ("male", "female", "person")
    if word.entity in ("ORG", "PERSON") and is_a_person != (word.entity == "PERSON") and len(parts) > 1:
        kind = default  # the data that the weights learned from has few such names
    return kind


def _label_concept(box: Box, word: Word, referent: Referent, lexicon: Lexicon) -> None:
    lemma = f"{word.letter} {word.lemma}"
    features = ["", lemma, f"{lemma} {word.text}", f"{lemma} {word.category}", f"{lemma} {_frame(referent)}"]
    for link in referent.links:
        other = link.dependent if link.head is referent else link.head
        place = f"{lemma} {link.kind} {link.marker.text if link.marker else ''}"
        features += [place, *(f"{place} {fact}" for fact in _facts(other)[:4])]
    sense = f"{word.letter}.{lexicon.choose('sense', features, '01', word)}"
    if word.kind is Kind.ROLE:
        referent.role = box.new()
        box.add(word, "Role", box.classify(word, referent, "person"), referent.role)
    box.classify(
        word, referent.role if word.kind is Kind.ROLE and referent.role else referent, word.lemma, sense
    )


def _frame(referent: Referent) -> str:
    kinds = {link.kind for link in referent.links if link.head is referent}
    return " ".join(sorted(kinds & {"object", "second object", "proposition"}))


def _facts(referent: Referent) -> Sequence[str]:
    """What it is: its lemma, its kind of word, and then its classes."""
    word = referent.word
    if referent.sort == "p" or word is None:
        return "", referent.concept or referent.sort
    if referent.box is None or word.text in PRONOUNS:
        return word.text, "pronoun", "noun.person" if referent.concept != "entity" else "entity"
    if word.kind is Kind.NAME:
        is_a_person = referent.concept in ("male", "female", "person")
        return referent.concept, word.kind, "noun.person" if is_a_person else "noun.location"
    return word.operator if word.kind is Kind.DATE else word.lemma, word.kind, *word.classes


def _label_link(link: Link, lexicon: Lexicon, taken: list[str]) -> None:
    """`taken` has the roles of the head's subject and objects so far."""
    box, _, head, dependent, word, marker = link
    are_times = head.itself.concept == dependent.itself.concept == "time" and head.word and dependent.word
    if are_times and (not marker or marker.text not in _LATER_TIMES):
        _merge(dependent, head)  # "May 3"
        return
    role, time = _fixed_role(link) or _likeliest_role(link, lexicon, taken), head.time
    if (
        role == "Time"
        and time
        and dependent.concept == "time"
        and dependent.box
        and not dependent.box.is_restrictor
    ):
        _merge(dependent, time)
    elif role.startswith(INVERSE):
        box.add(word, role.removeprefix(INVERSE), dependent, head)
    else:
        box.add(marker or word, role, head.role if role == "Of" and head.role else head, dependent)


def _fixed_role(link: Link) -> str | None:
    mark = link.marker.text if link.marker else ""
    if mark in _APPOSITIVE_MARKS and link.head.sort == link.dependent.sort == "x":
        return "EQU"
    if link.kind == "clause":
        return "Time" if mark in OF_TIME else "Context"
    if link.head.concept == "be" and link.kind in _CORE:
        is_first = link is next(one for one in link.head.links if one.kind in _CORE)
        return "Theme" if is_first else "Co-Theme"
    return None


def place_of(link: Link) -> tuple[str, str]:
    """Its kind and its marker, with a passive undone."""
    mark, word = link.marker.text if link.marker else "", link.head.word
    is_passive = word is not None and word.category.target.feature == "pss"
    return (
        ("subject", "")
        if mark == "by" and is_passive and link.dependent.concept != "time"
        else (link.kind, mark)
    )


def _likeliest_role(link: Link, lexicon: Lexicon, taken: list[str]) -> str:
    (kind, mark), head, dependent = place_of(link), link.head, link.dependent
    (lemma, sort, *classes), (other, other_sort, *other_classes) = _facts(head), _facts(dependent)
    slot = f"{kind} {mark} {_frame(head) if kind in ('subject', 'object') else ''}"
    broad = other_classes[0] if other_classes else other_sort
    markers = [one.marker.text for one in head.links if one.marker and one.head is head][:_MOST_MARKERS]
    facts = [sort, f"{sort} {other_sort}", f"h {lemma}", f"d {other}", f"{lemma} {other}", f"{lemma} {broad}"]
    facts += [f"h {name}" for name in classes] + [f"{sort} d {name}" for name in other_classes]
    facts += [f"{name} {broad}" for name in classes[:1]]
    facts += [f"{name} m {one}" for one in markers for name in (sort, lemma)]
    features = [f"{slot} {fact}" for fact in facts]
    features += [f"{kind} {sort} {other_sort}", f"{kind} {mark} h {lemma}", f"{kind} {sort} d {broad}"]
    is_argument = kind not in ("complement", "modifier", "owner")
    barred = [*taken, "Time", f"{INVERSE}Time"] if is_argument else []
    role = lexicon.choose("role", features, "Theme", link, barred)
    taken += [role] * is_argument
    return role


def _merge(date: Referent, time: Referent) -> None:
    """Two descriptions of one time. That which is introduced further out stands for both."""
    date, time = date.itself, time.itself
    if date is time or not (date.box and time.box):
        return
    if date.box.sees(time):
        date.same_as = time
    elif time.box.sees(date):
        time.same_as = date
    else:
        date.box.add(date.word, "EQU", date, time)
