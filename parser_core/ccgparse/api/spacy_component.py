"""The spaCy pipeline component `ccgparse`.

spaCy imports this module whenever it makes a pipeline, so the parser is imported only when one uses it.
Results are stored on tokens as plain values with relative positions, so they survive `DocBin`, `n_process`,
`Span.as_doc` and `Doc.from_docs`.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, dataclass
from typing import TYPE_CHECKING, Any, NamedTuple

from spacy.language import Language
from spacy.tokens import Doc, Span, Token
from spacy.util import minibatch

from ccgparse.base.errors import InputError
from ccgparse.decoders import DEFAULT_DECODER

if TYPE_CHECKING:
    from ccgparse.results.sentence import Sentence

_FILLED = ("pos", "lemmas", "entities")
_ATTRIBUTES = ("TAG", "LEMMA", "ENT_IOB")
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
        from ccgparse.results.sentence import UsualSentence

        self._parser = Parser.load(self.model, device=self.device)
        usual = (name for name in UsualSentence.FIELDS if name != "offsets")  # tokens have none
        self._fields = (*usual, *self.fields, *["entities"] * self.entities, *_FILLED * self.fill)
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
        if not all(doc.has_annotation("SENT_START") for doc in docs):
            raise InputError('ccgparse needs sentence boundaries: put nlp.add_pipe("sentencizer") before it')
        spans = [span for doc in docs for span in doc.sents]
        words = [[token for token in span if not token.is_space] for span in spans]
        texts = ([token.text for token in tokens] for tokens in words)
        results = self._parser.stream(
            tokens=texts, fields=self._fields, nbest=self.nbest, decoder=self.decoder
        )
        finds_entities = "entities" in self._fields
        for doc in docs if finds_entities else ():
            doc.spans[_ENTITY_GROUP] = []
        lacking = {id(doc): [name for name in _ATTRIBUTES if not doc.has_annotation(name)] for doc in docs}
        for span, tokens, result in zip(spans, words, results, strict=True):
            _store(span, tokens, result)
            for label, start, end in result.entities if finds_entities else ():
                span.doc.spans[_ENTITY_GROUP].append(
                    Span(span.doc, tokens[start].i, tokens[end - 1].i + 1, label)
                )
            if self.fill:
                _fill_words(tokens, result, lacking[id(span.doc)])
        for doc in docs if self.fill else ():
            if "ENT_IOB" in lacking[id(doc)]:
                doc.ents = list(doc.spans[_ENTITY_GROUP])


def _fill_words(words: list[Token], result: "Sentence", lacking: Sequence[str]) -> None:
    """A sentence that is too long has no tags."""
    for word, tag, lemma in zip(words, result.pos, result.lemmas, strict=False):
        if "TAG" in lacking:
            word.tag_ = tag
        if "LEMMA" in lacking:
            word.lemma_ = lemma


def _store(span: Span, words: list[Token], result: "Sentence") -> None:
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
    requires=["token.is_sent_start"],
    assigns=["span._.ccg", "token._.ccg_category", "token._.ccg_arguments"],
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
    return CcgComponent(model, device, nbest, decoder, entities, fields, fill)


for _name in ("ccg_category", "ccg_stored_links", "ccg_stored_sentence"):
    Token.set_extension(_name, default=None, force=True)
Token.set_extension("ccg_arguments", getter=_arguments_of, force=True)
Span.set_extension("ccg", getter=_sentence_of, force=True)
