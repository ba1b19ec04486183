"""The Python API."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, islice, tee
from pathlib import Path
from typing import Any, Literal, Self, TypedDict, Unpack, get_args, overload

from ccgparse.base.batching import batched
from ccgparse.base.errors import InputError
from ccgparse.decoders import DEFAULT_DECODER, check_decoder
from ccgparse.decoders.options import Constraints, SearchOptions
from ccgparse.engine.blocking import open_engine
from ccgparse.formats import FORMATS, check_options
from ccgparse.grammar.tables import load_tables
from ccgparse.model.folder import ModelFolder
from ccgparse.pipeline.constraints import with_constraints
from ccgparse.pipeline.options import Output, Source
from ccgparse.pipeline.tokenising import split_documents
from ccgparse.results.sentence import Sentence, UsualSentence
from ccgparse.text.options import Splitting

_BLOCK_SENTENCES = 512

_List = Literal["documents", "sentences", "tokens"]
_LISTS: tuple[_List, ...] = get_args(_List)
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
    """A loaded model. Threads may share one. It is pickled as its settings, and loaded again from them."""

    def __init__(self, model: str | Path | None, device: str, workers: int | None) -> None:
        self._folder = ModelFolder.open(model)
        self._engine = open_engine(self._folder, device, workers)
        self._tables = load_tables(self._folder.path)
        # A shipped model keeps its name, since another machine has it at another path.
        is_folder = model is not None and Path(model).is_dir()
        self._settings = self._folder.path.absolute() if is_folder else model, device, workers

    def __reduce__(self) -> tuple[type, tuple]:
        return type(self), self._settings

    @classmethod
    def load(cls, model: str | Path | None = None, *, device: str = "auto", workers: int | None = 0) -> Self:
        """Load a model folder, or a shipped model: "en" (the default) or "en-large".

        `workers` is the number of processes to parse in: 0 for this one, None for one a core.
        """
        return cls(model, device, workers)

    @property
    def model_name(self) -> str:
        return self._folder.name

    @overload
    def parse(self, *, documents: Iterable[str], **request: Unpack[Request]) -> list[list[Sentence]]: ...
    @overload
    def parse(self, text: str | None = None, **request: Unpack[Request]) -> list[Sentence]: ...
    def parse(self, text: str | None = None, **request: Any) -> Any:
        """Parse exactly one of running `text`, `documents`, untokenised `sentences` and `tokens`.

        documents: running texts. Each gives a list of its sentences, which may be empty.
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

    @overload
    def stream(self, *, documents: Iterable[str], **request: Unpack[Request]) -> Iterator[list[Sentence]]: ...
    @overload
    def stream(self, text: str | None = None, **request: Unpack[Request]) -> Iterator[Sentence]: ...
    def stream(self, text: str | None = None, **request: Any) -> Any:
        """As `parse`, but lazily: it reads only a little ahead of the results that have been taken."""
        sources, output = self._work(text, "json", request)
        result = UsualSentence if output.fields is None else Sentence
        output = output._replace(fields=output.fields or UsualSentence.FIELDS)
        if request.get("documents") is not None:
            return ([*map(result, records)] for records in self._by_document(sources, output))
        return map(result, chain.from_iterable(self._engine.stream(sources, output)))

    @overload
    def render(self, *, documents: Iterable[str], format: str, **request: Unpack[Request]) -> list[str]: ...
    @overload
    def render(self, text: str | None = None, *, format: str, **request: Unpack[Request]) -> str: ...
    def render(self, text: str | None = None, *, format: str, **request: Any) -> Any:
        """What `ccgparse parse --format FORMAT` prints, for each document if there are `documents`."""
        sources, output = self._work(text, format, request)
        if request.get("documents") is not None:
            form, documents = FORMATS[format], enumerate(self._by_document(sources, output))
            return [form.document(form.with_id(index, own)).decode() for index, own in documents]
        return FORMATS[format].document(chain.from_iterable(self._engine.stream(sources, output))).decode()

    def close(self) -> None:
        """Stop the workers. They also stop when the parser is collected, or the program ends."""
        self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _by_document(self, sources: Iterable[Source], output: Output) -> Iterator[list[bytes]]:
        to_parse, to_count = tee(sources)
        for records, source in zip(map(iter, self._engine.stream(to_parse, output)), to_count, strict=True):
            for count in split_documents(source)[1]:
                if len(own := [*islice(records, count)]) < count:
                    raise RuntimeError("the documents gave fewer sentences than were counted")
                yield own

    def _work(self, text: str | None, format: str, request: Mapping[str, Any]) -> tuple[Iterable, Output]:
        if unknown := request.keys() - set(known := ["documents", *Request.__annotations__]):
            raise TypeError(f"unknown keyword {min(unknown)!r}: choose from {', '.join(known)}")
        check_options(format, fields := request.get("fields"), self._folder)
        search = SearchOptions(
            request.get("nbest", 1),
            request.get("roots"),
            request.get("beam"),
            request.get("decoder", DEFAULT_DECODER),
        )
        search.check(self._tables)
        check_decoder(self._folder, search.decoder)
        as_ud = FORMATS[format].has_ud_words
        splitting = Splitting.of(request.get("abbreviations"), request.get("line_breaks", False), as_ud=as_ud)
        given = _sources(text, request)
        sources: Iterable[Source | None] = (source._replace(splitting=splitting) for source in given)
        if (constraints := request.get("constraints")) is not None:
            if request.get("documents") is not None:
                raise InputError("constraints cannot go with documents")
            if isinstance(constraints, Mapping | str) or not isinstance(constraints, Iterable):
                raise InputError("constraints must be a list, with an entry for each sentence")
            sources = with_constraints(sources, constraints)
        return sources, Output(format, None if fields is None else tuple(fields), search.unless_usual())


def _sources(text: str | None, request: Mapping[str, Any]) -> Iterable[Source]:
    kinds = [kind for kind in _LISTS if request.get(kind) is not None]
    if len(kinds) + (text is not None) != 1:
        raise InputError("give exactly one of text, documents, sentences and tokens")
    if kinds:
        return _blocks(kinds[0], request[kinds[0]])
    if not isinstance(text, str):
        raise InputError(f"text must be a string, not {type(text).__name__}: for a list, use sentences=")
    return [Source("text", [text])]


def _blocks(kind: _List, items: Iterable) -> Iterator[Source]:
    if isinstance(items, str):
        raise InputError(f"{kind} must be a list, not one string")
    for block in batched(items, _BLOCK_SENTENCES, are_documents=kind == "documents"):
        if kind == "tokens" and not _all_of(block, (list, tuple)):
            raise InputError("each item of tokens must be a list of words")
        if not _all_of(chain.from_iterable(block) if kind == "tokens" else block, str):
            raise InputError(f"{kind} must hold only strings")
        if kind == "tokens" and not all(chain.from_iterable(block)):
            raise InputError("tokens must not hold an empty word")
        yield Source(kind, block)


def _all_of(values: Iterable[object], types: type | tuple[type, ...]) -> bool:
    return all(issubclass(found, types) for found in set(map(type, values)))
