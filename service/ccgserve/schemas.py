"""The bodies of requests and replies."""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, WithJsonSchema

from ccgparse.decoders import DECODERS, NBEST_DECODERS
from ccgparse.decoders.options import MAX_NBEST
from ccgparse.formats import DEFAULT_FIELDS, FIELDS, FORMATS
from ccgserve.result_schemas import Sentence

INPUTS: tuple[Literal["text", "documents", "sentences", "tokens"], ...]
INPUTS = ("text", "documents", "sentences", "tokens")
_RANKERS = " or ".join(f"`{name}`" for name in NBEST_DECODERS)

# Stopping at the first fault keeps a large malformed request cheap.
_Strings = Annotated[list[str], Field(fail_fast=True)]
_Words = Annotated[list[Annotated[str, Field(min_length=1)]], Field(fail_fast=True)]
_FieldNames = Annotated[
    list[Annotated[str, Field(json_schema_extra={"enum": [*FIELDS]})]], Field(fail_fast=True)
]
_Scores = dict[str, Annotated[float, Field(le=0)]]


class Constraints(BaseModel):
    """What one sentence's parses must honour. Words count from 0."""

    model_config = ConfigDict(extra="forbid")

    categories: dict[str, str] | None = Field(default=None, description="Forced categories, by word index.")
    spans: list[tuple[int, int]] | None = Field(default=None, description="[start, end) of constituents.")
    tag_scores: list[_Scores | None] | None = Field(
        default=None, description="For each word, log probabilities by category in place of the tagger's."
    )


# Only described here. A worker checks them, since that is work for each word.
_Constraints = Annotated[Any, WithJsonSchema({"anyOf": [Constraints.model_json_schema(), {"type": "null"}]})]


class ParseRequest(BaseModel):
    """Exactly one of `text`, `documents`, `sentences` and `tokens`, with options beside it."""

    model_config = ConfigDict(
        extra="forbid",
        strict=True,
        cache_strings="keys",  # a user's sentences seldom come twice
        json_schema_extra={
            "examples": [{"text": "Owls hunt mice. Which mice do they hunt?"}],
            "oneOf": [
                {"required": [key], "properties": {key: {"type": "string" if key == "text" else "array"}}}
                for key in INPUTS
            ],
        },
    )

    text: str | None = Field(default=None, description="Running text, to be split into sentences.")
    documents: _Strings | None = Field(default=None, description="Running texts: results come by document.")
    sentences: _Strings | None = Field(default=None, description="Untokenised sentences: one result each.")
    tokens: Annotated[list[_Words], Field(fail_fast=True)] | None = Field(
        default=None, description="Tokenised sentences: one result each."
    )
    format: str = Field(default="json", json_schema_extra={"enum": [*FORMATS]})
    fields: _FieldNames | None = Field(
        default=None, description=f"The keys of `json`. By default: {', '.join(DEFAULT_FIELDS)}."
    )
    nbest: int = Field(default=1, ge=1, le=MAX_NBEST, description="The most parses of each sentence.")
    rank: int | None = Field(
        default=None,
        ge=1,
        le=MAX_NBEST,
        description="Gives only this one of the `nbest` parses, or else the last.",
    )
    roots: _Strings | None = Field(default=None, description="The categories that a full parse may have.")
    beam: float | None = Field(
        default=None, gt=0, le=1, description="The share of a word's best probability that a category needs."
    )
    decoder: Annotated[str, Field(json_schema_extra={"enum": [*DECODERS]})] | None = Field(
        default=None, description=f"By default, the server's. `nbest` above 1 needs {_RANKERS}."
    )
    constraints: list[_Constraints] | None = Field(default=None, description="An entry for each sentence.")
    abbreviations: _Strings | None = Field(
        default=None, description="Words whose full stop never ends a sentence."
    )
    line_breaks: bool = Field(
        default=False, description="Whether every line break in `text` ends a sentence."
    )


class StreamLine(ParseRequest):
    """A line of `/v1/parse/stream`. Its other keys are ignored."""

    model_config = ConfigDict(extra="allow")

    id: str | int | None = None


class ParseReply(BaseModel):
    model: str
    sentences: list[Sentence]


class Document(BaseModel):
    sentences: list[Sentence] = Field(default=[], description="With the format `json`.")
    output: str = Field(default="", description="With any other.")


class DocumentsReply(BaseModel):
    model: str
    documents: list[Document]


class Limits(BaseModel):
    max_body_bytes: int
    max_sentences: int
    max_words_per_sentence: int
    max_word_bytes: int
    max_nbest: int
    max_queued_words: int
    max_open_requests: int
    max_reply_bytes: int
    max_unread_stream_bytes: int = Field(description="Input that a stream may send before it reads.")
    idle_timeout_seconds: float
    request_timeout_seconds: float


class ModelReply(BaseModel):
    model: str
    version: str = Field(description="Of the software.")
    device: str
    workers: int
    formats: list[str]
    fields: list[str]
    decoders: list[str] = Field(description="Those that this model can run.")
    nbest_decoders: list[str] = Field(description="Those that allow `nbest` above 1.")
    default_decoder: str
    limits: Limits
    roots: list[str]
    categories: list[str]
    pos_tags: list[str]
    entity_labels: list[str]


class Health(BaseModel):
    status: Literal["live", "ready"]
