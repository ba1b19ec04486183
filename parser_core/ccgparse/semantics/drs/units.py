"""From a parse's tokens to the units of meaning, each with its kind."""

from collections.abc import Sequence

from ccgparse.english import function_words as english
from ccgparse.english.auxiliaries import AUXILIARIES, BE
from ccgparse.english.words import NEGATIONS
from ccgparse.grammar.category import parse_category
from ccgparse.semantics import ParsedSentence
from ccgparse.semantics.drs.amounts import find_amounts, join
from ccgparse.semantics.drs.frames import frame_of
from ccgparse.semantics.drs.lexicon import Lexicon
from ccgparse.semantics.drs.words import Kind, Word
from ccgparse.text.lemmas import straighten, verb_lemma

_KINDS = {"NN": Kind.NOUN, "VB": Kind.VERB, "JJ": Kind.ADJECTIVE, "RB": Kind.ADVERB, "RP": Kind.ADVERB}
_KINDS |= dict.fromkeys(["CD", "FW", "UH", "AD"], Kind.NOUN)
_FARTHEST_PARTICLE = 5


def words_of(parse: ParsedSentence, lexicon: Lexicon) -> list[Word]:
    """One for each token."""
    texts = [straighten(word).lower() for word in parse.words]
    columns = texts, parse.lemmas, parse.pos, parse.categories, ["", *texts], [*texts[1:], ""]
    words = [
        Word((i,), text, straighten(lemma).lower(), pos, parse_category(category), before=before, after=after)
        for i, (text, lemma, pos, category, before, after) in enumerate(zip(*columns, strict=False))
    ]
    for label, start, end in parse.entities:
        for word in words[start:end]:
            word.entity = label
    for word in words:
        word.kind = _kind(word)
    find_amounts(words)
    for place, word in enumerate(words):
        if word.kind is Kind.VERB:
            _read_verb(words, place)
    for place in reversed(range(len(words))):
        word = words[place]
        if word.kind is Kind.NOUN:
            _read_noun(words, place, parse.words[place], lexicon)
        elif word.kind in (Kind.VERB, Kind.ADJECTIVE, Kind.ADVERB):
            _read_predicate(words, place, lexicon)
        elif word.text == "of" and word.before in english.PLENTY:
            word.places = (place - 1, place)
        elif word.text == "it":
            _read_it(words, place, lexicon)
    return words


def _kind(word: Word) -> Kind:
    kind, core = _KINDS.get(word.pos[:2], Kind.FUNCTION), frame_of(word.category).core
    if word.text in english.QUANTIFIERS or word.text in NEGATIONS or word.category.is_punctuation:
        return Kind.FUNCTION
    if (
        core.atom == "S"
        and core.feature in ("dcl", "b", "ng", "pt", "pss", "q", "inv")
        and word.category.parts
    ):
        return kind if kind is Kind.ADJECTIVE and core.feature in ("ng", "pss") else Kind.VERB
    if core.atom == "S" and core.feature == "adj" and kind is not Kind.VERB and word.text.isalpha():
        return Kind.ADJECTIVE
    if core.atom == "N" and kind in (Kind.VERB, Kind.ADJECTIVE, Kind.ADVERB):
        return Kind.NOUN
    return Kind.FUNCTION if core.atom == "S" and core.feature in ("to", "em", "qem", "wq") else kind


def _read_verb(words: Sequence[Word], place: int) -> None:
    """Find its tense, and whether it is only an auxiliary."""
    word, frame = words[place], frame_of(words[place].category)
    is_finite = frame.core.feature in ("dcl", "q", "inv")
    word.operator = "" if not is_finite else "past" if word.pos in ("VBD", "VBN") else "present"
    if not frame.clauses:
        return
    form = frame.slots[frame.clauses[0]].category.target.feature
    following = [other.text for other in words[place + 1 : place + 4] if other.text not in NEGATIONS]
    is_plain = len(frame.phrases) <= 1
    if (word.text, word.after) == ("let", "'s"):
        word.operator = "future"
    elif not is_plain:
        return
    elif (form == "to" and word.lemma in ("have", "ought")) or (form, word.text) == ("to", "got"):
        word.operator = "NEC"
    elif form == "to" and word.text in ("going", "gon", "used") and frame.core.feature != "pss":
        word.operator = "past" if word.text == "used" else "future"
    elif form == "b" and word.text in english.MODALS:
        word.operator = english.MODALS[word.text]
    elif form == "b" and word.text in english.FUTURE:
        word.operator = "future"
    elif word.text in AUXILIARIES.get(form, ()) or (form == "adj" and word.text in BE):
        is_future = following[:2] in (["going", "to"], ["gon", "na"])
        word.operator = "past" if form == "pt" else "" if is_future else word.operator
    else:
        return
    word.kind = Kind.FUNCTION
    if word.text in english.ABOVE_NEGATION and word.after in NEGATIONS:
        word.is_negated, words[place + 1].kind = True, Kind.SILENT


def _modifies_a_noun(word: Word) -> bool:
    return word.category.is_modifier and word.category.target.atom == "N" and word.category.slash == "/"


def _read_noun(words: Sequence[Word], place: int, spelling: str, lexicon: Lexicon) -> None:
    word, first = words[place], place
    is_proper = word.pos.startswith("NNP")
    while first and _modifies_a_noun(other := words[first - 1]) and place - first < (6 if is_proper else 2):
        if is_proper and (
            other.kind is not Kind.NOUN or other.pos[:3] != "NNP" or _is_before_a_person(other, word)
        ):
            break
        first -= 1
    lemma = (
        word.text
        if is_proper or (not lexicon.classes_of("n", word.lemma) and lexicon.classes_of("n", word.text))
        else word.lemma
    )
    for start in range(first, place):
        texts = [other.text for other in words[start:place]]
        if is_proper and texts[0].rstrip(".") in english.TITLES:
            word.value, texts = texts[0].rstrip("."), texts[1:]
        compound = "_".join([*texts, lemma])
        if is_proper or _is_one_unit(words[start : place + 1], "n", compound, lexicon):
            join(word, words[start:place])
            lemma = compound
            break
    word.lemma = lexicon.spellings.get("n" + lemma, lemma)
    word.classes = lexicon.classes_of("n", word.lemma)
    previous = words[word.places[0] - 1] if word.places[0] else word
    default = Kind.NAME if is_proper else Kind.NOUN
    features = [
        f"{default} {feature}" for feature in ("", *word.classes, previous.kind, word.entity, word.text[-2:])
    ]
    features += [
        word.lemma,
        f"{word.lemma} {previous.kind}",
        f"{spelling[:1].isupper()} {place > 0} {len(word.classes) > 0}",
    ]
    features += [f"{previous.kind} {name}" for name in word.classes]
    word.kind = Kind(lexicon.choose("noun", features, default, word))
    if word.kind is Kind.NAME:
        word.lemma = (lemma if is_proper else word.text).replace("_", "~")


def _is_before_a_person(word: Word, name: Word) -> bool:
    """As "President" is in "President Lee"."""
    return name.entity == "PERSON" != word.entity and word.text.rstrip(".") not in english.TITLES


def _is_one_unit(parts: Sequence[Word], letter: str, lemma: str, lexicon: Lexicon) -> bool:
    if not lexicon.classes_of(letter, lemma):
        return False
    shape = f"{letter} {' '.join(part.pos[:2] for part in parts)}"
    features = [
        lemma,
        shape,
        f"{shape} {parts[-1].category}",
        f"{letter} {parts[-1 if letter != 'n' else 0].text}",
    ]
    return lexicon.choose("join", features, "yes", parts) == "yes"


def _read_predicate(words: Sequence[Word], place: int, lexicon: Lexicon) -> None:
    word = words[place]
    if word.kind is Kind.ADJECTIVE and word.text in lexicon.places and _modifies_a_noun(word):
        word.kind, word.lemma, word.pos = Kind.NAME, lexicon.places[word.text].replace("_", "~"), "JJ"
        word.classes = lexicon.classes_of("n", lexicon.places[word.text])
        return
    verbs = (lemma for lemma in (word.lemma, verb_lemma(word.text)) if lexicon.classes_of("v", lemma))
    verb = next(verbs, None) if word.kind is not Kind.ADVERB else None
    is_participle = word.pos in ("VBN", "VBG", "JJ") and verb != word.text and not word.operator
    if verb and is_participle and word.category.target.feature != "pt":
        is_listed = bool(lexicon.classes_of("a", word.text))
        shape = f"{is_listed} {word.pos} {word.category}"
        features = [
            word.text,
            f"{is_listed} {word.pos}",
            shape,
            f"{is_listed} {word.before}",
            f"{is_listed} _ {word.after}",
        ]
        word.kind = Kind(lexicon.choose("participle", features, word.kind, word))
        word.lemma = word.text
    if word.kind is Kind.VERB:
        word.lemma = "be" if word.text in BE and word.lemma != "have" else verb or word.lemma
    elif (
        word.kind is Kind.ADVERB
        and not lexicon.classes_of("r", word.lemma)
        and lexicon.classes_of("a", word.lemma)
    ):
        word.kind = Kind.ADJECTIVE
    for distance, other in enumerate(words[place + 1 : place + _FARTHEST_PARTICLE]):
        if other.kind is Kind.VERB or word.kind is Kind.ADVERB:
            break
        is_particle = (
            other.category.is_modifier and other.category.slash == "\\" and other.kind is not Kind.SILENT
        )
        phrasal = f"{word.lemma}_{other.text}"
        if (is_particle or not distance) and _is_one_unit([word, other], word.letter, phrasal, lexicon):
            word.lemma = phrasal
            join(word, [other] if is_particle else [])
            break
    word.lemma = lexicon.spellings.get(word.letter + word.lemma, word.lemma)
    word.classes = lexicon.classes_of(word.letter, word.lemma)


def _read_it(words: Sequence[Word], place: int, lexicon: Lexicon) -> None:
    """It stands for nothing in "it rains"."""
    content = next(
        (w for w in words[place + 1 :] if w.kind not in (Kind.FUNCTION, Kind.SILENT) and w.lemma != "be"),
        None,
    )
    is_subject = any(
        w.operator for w in words[max(place - 1, 0) : place + 2] if w.category.target.atom == "S"
    )
    if content and is_subject and words[place].category.atom == "NP":
        features = ["", content.lemma, content.kind, *content.classes[:1]]
        if lexicon.choose("it", features, "thing", words[place]) != "thing":
            words[place].kind = Kind.SILENT
