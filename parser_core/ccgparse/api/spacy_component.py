"""The spaCy pipeline component `ccgparse`.

spaCy imports this module whenever it makes a pipeline, so the parser is imported only when one uses it.
Results are stored on tokens as plain values with relative positions, so they survive `DocBin`, `n_process`,
`Span.as_doc` and `Doc.from_docs`.
"""

import json
import logging
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
from itertools import chain
from typing import TYPE_CHECKING, Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

from ccgparse.api.spacy_chunks import noun_chunks
from ccgparse.api.spacy_filling import fill_tokens, find_sentences
from ccgparse.decoders import DEFAULT_DECODER

if TYPE_CHECKING:
    from ccgparse.results.sentence import Sentence

logger = logging.getLogger(__name__)

_FILLED = ("pos", "lemmas", "entities")
_ENTITY_GROUP = "ccg_entities"  # in `doc.spans`, since `doc.ents` may be another component's


class Argument(NamedTuple):
    """`token` fills slot `slot` of the category of the token that has this argument."""

    slot: int
    token: Token
    long_range: bool


@dataclass(eq=False)
class CcgComponent:
    """Parses each sentence's tokens, but for those that are white space."""

    model: str | None
    device: str
    nbest: int
    decoder: str
    entities: bool
    fields: Sequence[str]
    fill: bool

    def __post_init__(self) -> None:
        from ccgparse.api.parser import Parser
        from ccgparse.model.folder import ModelFolder
        from ccgparse.results.sentence import UsualSentence

        self._parser = Parser.load(self.model, device=self.device)
        usual = (name for name in UsualSentence.FIELDS if name != "offsets")  # tokens have none
        self._fields = (*usual, *self.fields, *["entities"] * self.entities, *_FILLED * self.fill)
        if self.fill and ModelFolder.open(self.model).has_ud:
            self._fields += ("ud",)
        elif self.fill:
            logger.warning(
                "this model has no Universal Dependencies, so fill sets no pos_, morph, head or dep_"
            )
        # Refuses a bad setting now.
        self._parser.parse(tokens=[], fields=self._fields, nbest=self.nbest, decoder=self.decoder)

    def __call__(self, doc: Doc) -> Doc:
        self._annotate([doc])
        return doc

    def pipe(self, docs: Iterable[Doc], *, batch_size: int = 256) -> Iterator[Doc]:
        for batch in minibatch(docs, size=batch_size):
            self._annotate(batch)
            yield from batch

    def __reduce__(self) -> tuple[type, tuple]:
        """Another process loads the model for itself."""
        return type(self), astuple(self)

    def _annotate(self, docs: list[Doc]) -> None:
        for doc in docs:
            if not doc.has_annotation("SENT_START"):
                find_sentences(doc)
        spans = [list(doc.sents) for doc in docs]
        texts = ([word.text for word in _words_of(span)] for span in chain.from_iterable(spans))
        results = self._parser.stream(
            tokens=texts, fields=self._fields, nbest=self.nbest, decoder=self.decoder
        )
        for doc, own in zip(docs, spans, strict=True):
            sentences = [(span, next(results)) for span in own]
            for span, result in sentences:
                _store(span, result)
            if "entities" in self._fields:
                doc.spans[_ENTITY_GROUP] = [entity for one in sentences for entity in _entities(*one)]
            if self.fill:
                fill_tokens(doc, sentences, "ud" in self._fields)
                if not doc.has_annotation("ENT_IOB"):
                    doc.ents = list(doc.spans[_ENTITY_GROUP])


def _words_of(span: Span) -> list[Token]:
    return [token for token in span if not token.is_space]


def _entities(span: Span, result: "Sentence") -> list[Span]:
    words = _words_of(span)
    return [
        Span(span.doc, words[start].i, words[end - 1].i + 1, label) for label, start, end in result.entities
    ]


def _store(span: Span, result: "Sentence") -> None:
    words = _words_of(span)
    links: list[list[tuple[int, int, bool]]] = [[] for _ in words]
    for head, _, slot, argument, long_range in result.dependencies:
        links[head].append((slot, words[argument].i - words[head].i, long_range))
    categories: Sequence[str | None] = result.categories or [None] * len(words)
    for word, category, word_links in zip(words, categories, links, strict=True):
        word._.ccg_category = category
        word._.ccg_stored_links = tuple(sorted(word_links))
    stored = result.to_dict()
    for parse in (stored, *stored.get("alternatives", ())):
        for predicate in parse.get("predicates", ()):
            _place(predicate, words, span.start_char)
    span[0]._.ccg_stored_sentence = (len(span), json.dumps(stored))


def _place(predicate: dict[str, Any], words: list[Token], origin: int) -> None:
    """The parser was given tokens, so it knows no offsets. These count from the start of the sentence."""

    def offsets(start: int, end: int) -> tuple[int, int]:
        return words[start].idx - origin, words[end - 1].idx + len(words[end - 1]) - origin

    predicate["offsets"] = offsets(predicate["verb"], predicate["verb"] + 1)
    for phrase in filter(None, [*predicate["arguments"], *predicate["modifiers"], predicate["source"]]):
        phrase["offsets"] = offsets(phrase["start"], phrase["end"])


def _sentence_of(span: Span) -> "Sentence | None":
    from ccgparse.results.sentence import Sentence

    stored = span[0]._.ccg_stored_sentence if len(span) else None
    return Sentence(stored[1].encode()) if stored and stored[0] == len(span) else None


def _arguments_of(token: Token) -> list[Argument]:
    places = ((slot, token.i + step, long_range) for slot, step, long_range in token._.ccg_stored_links or ())
    # A document that was cut from another can lack an argument.
    return [Argument(slot, token.doc[i], far) for slot, i, far in places if 0 <= i < len(token.doc)]


@Language.factory(
    "ccgparse",
    default_config={
        "model": None,
        "device": "auto",
        "nbest": 1,
        "decoder": DEFAULT_DECODER,
        "entities": False,
        "fields": [],
        "fill": False,
    },
    assigns=["doc.sents", "span._.ccg", "token._.ccg_category", "token._.ccg_arguments"],
)
def make_component(
    nlp: Language,
    name: str,
    model: str | None,
    device: str,
    nbest: int,
    decoder: str,
    entities: bool = False,
    fields: Sequence[str] = (),
    fill: bool = False,
) -> CcgComponent:
    if fill:  # on the vocabulary, since a document that is copied or loaded takes its iterator from there
        nlp.vocab.get_noun_chunks = noun_chunks
    return CcgComponent(model, device, nbest, decoder, entities, fields, fill)


for _name in ("ccg_category", "ccg_stored_links", "ccg_stored_sentence"):
    Token.set_extension(_name, default=None, force=True)
Token.set_extension("ccg_arguments", getter=_arguments_of, force=True)
Span.set_extension("ccg", getter=_sentence_of, force=True)
