"""Turns a parse request's bytes into work for the engine, or into a refusal that names the fault."""

import codecs
import math
from collections.abc import Callable
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple, TypeVar

from fastapi import Request
from pydantic import BaseModel, TypeAdapter, ValidationError

from ccgparse.base.errors import CcgError, InputError
from ccgparse.base.gc_pause import gc_paused
from ccgparse.decoders import DEFAULT_DECODER, check_decoder
from ccgparse.decoders.options import OptionError, SearchOptions
from ccgparse.formats import FORMATS, check_options
from ccgparse.grammar.tables import load_tables
from ccgparse.model.folder import ModelFolder
from ccgparse.pipeline.options import Output, Source
from ccgparse.text.options import Splitting
from ccgserve.errors import Refusal, invalid, refusal_for
from ccgserve.misspellings import check_other_keys
from ccgserve.schemas import INPUTS, ParseRequest, StreamLine
from ccgserve.settings import Settings

_QUERY_OPTIONS: dict[str, Callable[[str], object]] = {
    "format": str,
    "fields": lambda listed: listed.split(","),
    "nbest": int,
    "roots": lambda listed: listed.split(","),
    "beam": float,
    "decoder": str,
    "abbreviations": lambda listed: listed.split(","),
    "line_breaks": TypeAdapter(bool).validate_strings,
}
_QUERY_VALUES = {"nbest": "a whole number", "beam": "a number", "line_breaks": "true or false"}
_LONGEST_ECHO = 100
_PLAIN_ADVICE = ". To send running text as it is, set Content-Type: text/plain"
_TIMEOUT_HEADER = "X-Request-Timeout"

shared_tables = lru_cache(1)(load_tables)

_Body = TypeVar("_Body", bound=ParseRequest)
LineId = str | int | None


class Terms(NamedTuple):
    """What a body is read with: the options in the query, and the server's settings."""

    query: dict[str, str]
    max_sentences: int
    decoder: str

    @classmethod
    def of(cls, request: Request, settings: Settings) -> "Terms":
        query = dict(request.query_params) if request.scope["query_string"] else {}
        return cls(query, settings.max_sentences, settings.decoder)


class Job(NamedTuple):
    source: Source
    output: Output


class Reading(NamedTuple):
    """What a body, or a line of a stream, asks for."""

    id: LineId
    job: Job | Refusal


class _Identified(BaseModel):
    id: LineId = None


def read_plain_text(body: bytes, terms: Terms, folder: ModelFolder) -> Job:
    try:
        text = body.decode("utf-8-sig")
    except UnicodeDecodeError as error:
        cause = f"not UTF-8, at byte {error.start}; Content-Type can name another charset"
        raise invalid("body", cause) from None
    return _job(ParseRequest(text=text), terms, folder)


def read_json(body: bytes, terms: Terms, folder: ModelFolder) -> Reading:
    try:
        return Reading(None, _job(_from_json(body, ParseRequest), terms, folder))
    except Refusal as refusal:
        return Reading(None, refusal)


def read_line(line: bytes, terms: Terms, folder: ModelFolder) -> Reading:
    try:
        given = _from_json(line, StreamLine)
        check_other_keys(given.model_extra or {})
        return Reading(given.id, _job(given, terms, folder))
    except Refusal as refusal:
        return Reading(_id_of(line), refusal)


def read_lambeq_query(request: Request, settings: Settings) -> tuple[Source, Output]:
    if (sentence := request.query_params.get("sentence")) is None:
        raise invalid("sentence", "missing from the query")
    return Source("sentences", [sentence]), Output(
        "lambeq", search=SearchOptions(decoder=settings.decoder).unless_usual()
    )


def _id_of(line: bytes) -> LineId:
    """The id of a line that was refused, if it can be read."""
    try:
        return _Identified.model_validate_json(line.removeprefix(codecs.BOM_UTF8), strict=True).id
    except ValidationError:
        return None


def check_query(terms: Terms, folder: ModelFolder) -> None:
    _job(ParseRequest(text=""), terms, folder)


def read_timeout(request: Request, settings: Settings) -> float:
    if (given := request.headers.get(_TIMEOUT_HEADER)) is None:
        return settings.request_timeout_seconds
    with suppress(ValueError):
        if 0 < float(given) < math.inf:
            return min(float(given), settings.request_timeout_seconds)
    raise invalid(_TIMEOUT_HEADER, "should be a number of seconds above 0")


def _job(given: ParseRequest, terms: Terms, folder: ModelFolder) -> Job:
    _add_query_options(given, terms.query)
    return Job(_source(given, terms.max_sentences), _output(given, folder, terms.decoder))


def _from_json(body: bytes, schema: type[_Body]) -> _Body:
    try:
        with gc_paused():  # for a body of many lists, collecting would take most of the time
            return schema.model_validate_json(body.removeprefix(codecs.BOM_UTF8))
    except ValidationError as error:
        fault = error.errors(include_input=False, include_url=False)[0]
    field = "".join(f"[{step}]" if isinstance(step, int) else step[:_LONGEST_ECHO] for step in fault["loc"])
    advice = {
        "json_invalid": _PLAIN_ADVICE if schema is ParseRequest else "",
        "extra_forbidden": f". The known ones are {', '.join(schema.model_fields)}",
    }
    if fault["loc"][:1] == ("id",) and schema is StreamLine:
        raise invalid("id", "should be a string or an integer")
    raise invalid(field or "body", fault["msg"] + advice.get(fault["type"], ""))


def _add_query_options(given: ParseRequest, query: dict[str, str]) -> None:
    for name, value in query.items():
        if name not in _QUERY_OPTIONS:
            raise invalid(name, f"not a query option. The known ones are {', '.join(_QUERY_OPTIONS)}")
        if name in given.model_fields_set:
            raise invalid(name, "given both in the query and in the body")
        try:
            setattr(given, name, _QUERY_OPTIONS[name](value))
        except ValueError:
            raise invalid(name, f"should be {_QUERY_VALUES[name]}") from None


def _source(given: ParseRequest, max_sentences: int) -> Source:
    kinds = [kind for kind in INPUTS if getattr(given, kind) is not None]
    if len(kinds) != 1:
        found = " and ".join(kinds) or "none"
        raise invalid("body", f"give exactly one of text, documents, sentences and tokens; it has {found}")
    (kind,) = kinds
    if kind == "documents" and given.constraints is not None:
        raise invalid("constraints", "cannot go with documents")
    source = Source(kind, [given.text] if kind == "text" else getattr(given, kind), 0, max_sentences)
    for field, items in ((kind, source.items), ("constraints", given.constraints or ())):
        if len(items) > max_sentences:
            message = f"{field} has {len(items):,} items, and the limit is {max_sentences:,}"
            raise Refusal(413, "too_large", message, field)
    as_ud = given.format in FORMATS and FORMATS[given.format].has_ud_words
    if given.abbreviations or given.line_breaks or as_ud:
        source = source._replace(splitting=_splitting(given, as_ud))
    return source if given.constraints is None else source._replace(constraints=given.constraints)


def _splitting(given: ParseRequest, as_ud: bool) -> Splitting:
    try:
        return Splitting.of(given.abbreviations, given.line_breaks, as_ud=as_ud)
    except InputError as error:
        raise invalid("abbreviations", str(error)) from None


def _output(given: ParseRequest, folder: ModelFolder, default_decoder: str) -> Output:
    for field, fields in (("format", None), ("fields", given.fields)):
        try:
            check_options(given.format, fields, folder)
        except CcgError as error:
            raise invalid(field, str(error)) from None
    chosen = None if given.fields is None else tuple(sorted(set(given.fields)))
    decoder = default_decoder if given.decoder is None else given.decoder
    return Output(given.format, chosen, _search(given, decoder, folder), given.rank or 0)


def _search(given: ParseRequest, decoder: str, folder: ModelFolder) -> SearchOptions | None:
    if given.nbest == 1 and given.roots is None and given.beam is None and decoder == DEFAULT_DECODER:
        return None
    try:
        search = SearchOptions(given.nbest, given.roots, given.beam, decoder)
        search.check(shared_tables(folder.path))
    except OptionError as error:
        raise refusal_for(error) from None
    try:
        check_decoder(folder, decoder)
    except InputError as error:
        raise invalid("decoder", str(error)) from None
    return search
