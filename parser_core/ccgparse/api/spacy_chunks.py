"""`doc.noun_chunks` for a Universal Dependencies tree. spaCy's own iterator expects other labels."""

from collections.abc import Iterator

from spacy.errors import Errors
from spacy.lang.en.syntax_iterators import noun_chunks as english_noun_chunks
from spacy.tokens import Doc, Span, Token

# spaCy's English parsers have these labels, and UD does not. One of them may share the vocabulary.
_ENGLISH_LABELS = {
    *("acomp", "agent", "attr", "auxpass", "csubjpass", "dative", "dobj", "intj", "meta", "neg", "npadvmod"),
    *("nsubjpass", "oprd", "pcomp", "pobj", "poss", "preconj", "predet", "prep", "prt", "quantmod", "relcl"),
}
_NOMINAL = {"NOUN", "PROPN", "PRON", "DET"}
_PREMODIFIERS = {"amod", "compound", "det", "det:predet", "nmod:desc", "nmod:poss", "nummod"}
_REST_OF_NAME = {"flat", "goeswith"}
# As in spaCy, a dummy subject or a noun that is used as an adverb is no chunk.
_NO_CHUNK = {
    *_PREMODIFIERS,
    *_REST_OF_NAME,
    "advmod",
    "dep",
    "expl",
    "fixed",
    "nmod:unmarked",
    "obl:unmarked",
}
# A noun also heads its preposition, its conjunction and, as a predicate, the rest of its clause.
_OUTSIDE = {"aux", "case", "cc", "cop", "csubj", "expl", "mark", "nsubj"}


def noun_chunks(doclike: Doc | Span) -> Iterator[tuple[int, int, int]]:
    """Each noun or pronoun with the modifiers before it and the rest of its name. Chunks never overlap."""
    doc = doclike.doc
    if not doc.has_annotation("DEP"):
        raise ValueError(Errors.E029)
    if any(token.dep_ in _ENGLISH_LABELS for token in doc):
        return english_noun_chunks(doclike)
    label, limit, chunks = doc.vocab.strings.add("NP"), len(doc), []
    for word in reversed(list(doclike)):  # so that a noun comes before any that its modifiers hold
        if word.i < limit and word.pos_ in _NOMINAL and word.dep_ not in _NO_CHUNK:
            names = (child.i for child in word.rights if child.dep_ in _REST_OF_NAME)
            end = max((i for i in names if i < limit), default=word.i) + 1
            limit = _start_of(word)
            chunks.append((limit, end, label))
    return reversed(chunks)


def _start_of(noun: Token) -> int:
    first = noun
    for child in reversed(list(noun.lefts)):
        if child.dep_.partition(":")[0] in _OUTSIDE:
            break
        if child.dep_ in _PREMODIFIERS:
            first = child.left_edge
    while first.is_space:
        first = first.nbor()
    return int(first.i)
