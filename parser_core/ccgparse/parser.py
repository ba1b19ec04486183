"""The Python API."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Literal, Self

from ccgparse.engine.blocking import BlockingEngine, open_engine
from ccgparse.engine.messages import Output, Source
from ccgparse.errors import InputError
from ccgparse.formats import FORMATS, check_options
from ccgparse.sentence import Sentence
from ccgparse.tagger.folder import ModelFolder

_BLOCK_SENTENCES = 512


class Parser:
    """A loaded model. Threads may share one.

    Each method takes exactly one of `text` (running text), `sentences` (untokenised strings) and
    `tokens` (lists of words). The last two give exactly one result an item.
    """

    def __init__(self, folder: ModelFolder, engine: BlockingEngine) -> None:
        self._folder = folder
        self._engine = engine

    @classmethod
    def load(cls, model: str | Path | None = None, *, device: str = "auto", workers: int | None = 0) -> Self:
        """Load a model folder, or the shipped model.

        `workers` is the number of processes to parse in: 0 for this one, None for one a core.
        """
        folder = ModelFolder.open(model)
        return cls(folder, open_engine(folder, device, workers))

    @property
    def model_name(self) -> str:
        return self._folder.name

    def parse(
        self,
        text: str | None = None,
        *,
        sentences: Iterable[str] | None = None,
        tokens: Iterable[Sequence[str]] | None = None,
        fields: Sequence[str] | None = None,
    ) -> list[Sentence]:
        return list(self.stream(text, sentences=sentences, tokens=tokens, fields=fields))

    def stream(
        self,
        text: str | None = None,
        *,
        sentences: Iterable[str] | None = None,
        tokens: Iterable[Sequence[str]] | None = None,
        fields: Sequence[str] | None = None,
    ) -> Iterator[Sentence]:
        """As `parse`, but lazily: it reads only a little ahead of the results that have been taken."""
        return map(Sentence, self._records(_sources(text, sentences, tokens), "json", fields))

    def render(
        self,
        text: str | None = None,
        *,
        sentences: Iterable[str] | None = None,
        tokens: Iterable[Sequence[str]] | None = None,
        format: str,
        fields: Sequence[str] | None = None,
    ) -> str:
        """What `ccgparse parse --format FORMAT` prints."""
        records = self._records(_sources(text, sentences, tokens), format, fields)
        return FORMATS[format].document(records).decode()

    def close(self) -> None:
        """Stop the workers. They also stop when the parser is collected, or the program ends."""
        self._engine.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def _records(
        self, sources: Iterable[Source], format: str, fields: Sequence[str] | None
    ) -> Iterator[bytes]:
        if isinstance(fields, str):
            raise InputError("fields must be a list of names, not one string")
        check_options(format, fields, self._folder)
        output = Output(format, None if fields is None else tuple(fields))
        return chain.from_iterable(self._engine.stream(sources, output))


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
