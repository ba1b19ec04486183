"""The Python API."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, Literal, Self, TypedDict, Unpack

from ccgparse.base.errors import InputError
from ccgparse.decoders import DEFAULT_DECODER, check_decoder
from ccgparse.decoders.options import Constraints, SearchOptions
from ccgparse.engine.blocking import BlockingEngine, open_engine
from ccgparse.formats import FORMATS, check_options
from ccgparse.grammar.tables import load_tables
from ccgparse.model.folder import ModelFolder
from ccgparse.pipeline.constraints import with_constraints
from ccgparse.pipeline.options import Output, Source
from ccgparse.results.sentence import Sentence, UsualSentence
from ccgparse.text.options import Splitting

_BLOCK_SENTENCES = 512

_EachSentence = Iterable[Constraints | Mapping[str, Any] | None]


class Request(TypedDict, total=False):
    """The keywords of a parser's methods."""

    sentences: Iterable[str] | None
    tokens: Iterable[Sequence[str]] | None
    fields: Sequence[str] | None
    nbest: int
    roots: Sequence[str] | None
    beam: float | None
    decoder: str
    constraints: _EachSentence | None
    abbreviations: Iterable[str] | None
    line_breaks: bool


class Parser:
    """A loaded model. Threads may share one."""

    def __init__(self, folder: ModelFolder, engine: BlockingEngine) -> None:
        self._folder = folder
        self._engine = engine
        self._tables = load_tables(folder.path)

    @classmethod
    def load(cls, model: str | Path | None = None, *, device: str = "auto", workers: int | None = 0) -> Self:
        """Load a model folder, or a shipped model: "en" (the default) or "en-large".

        `workers` is the number of processes to parse in: 0 for this one, None for one a core.
        """
        folder = ModelFolder.open(model)
        return cls(folder, open_engine(folder, device, workers))

    @property
    def model_name(self) -> str:
        return self._folder.name

    def parse(self, text: str | None = None, **request: Unpack[Request]) -> list[Sentence]:
        """Parse running `text`, or untokenised `sentences`, or `tokens`: exactly one of the three.

        sentences, tokens: strings, or lists of words. Each item gives exactly one result.
        fields: the attributes that the results have. By default, the words, the parse and its tree.
        nbest: the most parses of a sentence; those after the first are its `alternatives`.
        roots: the categories that a full parse may have.
        beam: the share of a word's best probability that a category needs.
        decoder: "astar" (the default), "cky" or "combined". Only astar allows `nbest` above 1.
        constraints: for each sentence, `Constraints`, a mapping of its fields, or None.
        abbreviations: words whose full stop never ends a sentence.
        line_breaks: whether every line break in `text` ends a sentence.
        """
        return list(self.stream(text, **request))

    def stream(self, text: str | None = None, **request: Unpack[Request]) -> Iterator[Sentence]:
        """As `parse`, but lazily: it reads only a little ahead of the results that have been taken."""
        sources, output = self._work(text, "json", request)
        result = UsualSentence if output.fields is None else Sentence
        output = output._replace(fields=output.fields or UsualSentence.FIELDS)
        records = chain.from_iterable(self._engine.stream(sources, output))
        return map(result, records)

    def render(self, text: str | None = None, *, format: str, **request: Unpack[Request]) -> str:
        """What `ccgparse parse --format FORMAT` prints. It takes the keywords of `parse`."""
        records = chain.from_iterable(self._engine.stream(*self._work(text, format, request)))
        return FORMATS[format].document(records).decode()

    def close(self) -> None:
        """Stop the workers. They also stop when the parser is collected, or the program ends."""
        self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _work(
        self, text: str | None, format: str, request: Request
    ) -> tuple[Iterable[Source | None], Output]:
        if unknown := request.keys() - Request.__optional_keys__:
            raise TypeError(
                f"unknown keyword {min(unknown)!r}: choose from {', '.join(Request.__annotations__)}"
            )
        check_options(format, fields := request.get("fields"), self._folder)
        search = SearchOptions(
            request.get("nbest", 1),
            request.get("roots"),
            request.get("beam"),
            request.get("decoder", DEFAULT_DECODER),
        )
        search.check(self._tables)
        check_decoder(self._folder, search.decoder)
        splitting = Splitting.of(request.get("abbreviations"), request.get("line_breaks", False))
        given = _sources(text, request.get("sentences"), request.get("tokens"))
        sources: Iterable[Source | None] = (source._replace(splitting=splitting) for source in given)
        if (constraints := request.get("constraints")) is not None:
            if isinstance(constraints, Mapping | str) or not isinstance(constraints, Iterable):
                raise InputError("constraints must be a list, with an entry for each sentence")
            sources = with_constraints(sources, constraints)
        return sources, Output(format, None if fields is None else tuple(fields), search.unless_usual())


def _sources(
    text: str | None, sentences: Iterable[str] | None, tokens: Iterable[Sequence[str]] | None
) -> Iterable[Source]:
    if sum(given is not None for given in (text, sentences, tokens)) != 1:
        raise InputError("give exactly one of text, sentences and tokens")
    if sentences is not None:
        return _blocks("sentences", sentences)
    if tokens is not None:
        return _blocks("tokens", tokens)
    if not isinstance(text, str):
        raise InputError(f"text must be a string, not {type(text).__name__}: for a list, use sentences=")
    return [Source("text", [text])]


def _blocks(kind: Literal["sentences", "tokens"], items: Iterable) -> Iterator[Source]:
    if isinstance(items, str):
        raise InputError(f"{kind} must be a list, not one string")
    iterator = iter(items)
    while block := list(islice(iterator, _BLOCK_SENTENCES)):
        if kind == "tokens" and not _all_of(block, (list, tuple)):
            raise InputError("each item of tokens must be a list of words")
        if not _all_of(chain.from_iterable(block) if kind == "tokens" else block, str):
            raise InputError(f"{kind} must hold only strings")
        if kind == "tokens" and not all(chain.from_iterable(block)):
            raise InputError("tokens must not hold an empty word")
        yield Source(kind, block)


def _all_of(values: Iterable[object], types: type | tuple[type, ...]) -> bool:
    return all(issubclass(found, types) for found in set(map(type, values)))
