"""What the OpenAPI document says of the parse routes, which read their own bodies."""

from typing import Any

from fastapi import FastAPI

from ccgparse.decoders import DECODERS
from ccgparse.decoders.options import MAX_NBEST
from ccgparse.formats import FIELDS, FORMATS
from ccgserve.errors import ErrorReply
from ccgserve.schemas import DocumentsReply, ParseReply, ParseRequest
from ccgserve.stream import MEDIA_TYPE

Replies = dict[int | str, dict[str, Any]]

UNAUTHORIZED: Replies = {
    401: {"model": ErrorReply, "description": "The server has a key, and this is not it."}
}
UNAVAILABLE: Replies = {503: {"model": ErrorReply, "description": "Starting or draining."}}
_REFUSALS: Replies = {
    **UNAUTHORIZED,
    415: {"model": ErrorReply, "description": "An unknown `charset` or `Content-Encoding`."},
    422: {"model": ErrorReply, "description": "Malformed; `field` names the part at fault."},
    429: {"model": ErrorReply, "description": "The queue is full. Try again after `Retry-After` seconds."},
    **UNAVAILABLE,
}
_OTHER_TYPES = {FORMATS[name].media_type.partition(";")[0] for name in FORMATS} - {"application/json"}

PARSE_REPLIES: Replies = {
    200: {
        "description": "One result a sentence, in input order. Each format has its own media type.",
        "model": ParseReply | DocumentsReply,
        "content": {media_type: {} for media_type in sorted(_OTHER_TYPES)},
    },
    408: {"model": ErrorReply, "description": "The body stopped coming."},
    413: {"model": ErrorReply, "description": "Past one of the limits that `/v1/model` states."},
    **_REFUSALS,
    504: {"model": ErrorReply, "description": "The deadline passed, and the work was dropped."},
}
STREAM_REPLIES: Replies = {
    200: {
        "description": "A line for each document, in order: its `id`, and `sentences`, `output` or `error`.",
        "content": {MEDIA_TYPE: {}},
    },
    **_REFUSALS,
}
LAMBEQ_REPLIES: Replies = {
    200: {"description": "The tree, in the `lambeq` format."},
    **{
        status: {"description": "The cause, as text. No full parse is a 422.", "content": {"text/plain": {}}}
        for status in (401, 422, 429, 503, 504)
    },
}
LAMBEQ_REQUEST = {
    "parameters": [
        {
            "name": "sentence",
            "in": "query",
            "required": True,
            "schema": {"type": "string"},
            "example": "Owls hunt mice.",
        }
    ]
}

_IF_NOT_IN_BODY = "For a body that does not give it."
_PARAMETERS = [
    {
        "name": "format",
        "in": "query",
        "description": _IF_NOT_IN_BODY,
        "schema": {"type": "string", "enum": [*FORMATS]},
    },
    *(
        {"name": name, "in": "query", "description": _IF_NOT_IN_BODY, "explode": False, "schema": schema}
        for name, schema in {
            "fields": {"type": "array", "minItems": 1, "items": {"type": "string", "enum": [*FIELDS]}},
            "nbest": {"type": "integer", "minimum": 1, "maximum": MAX_NBEST},
            "roots": {"type": "array", "minItems": 1, "items": {"type": "string"}},
            "beam": {"type": "number", "exclusiveMinimum": 0, "maximum": 1},
            "decoder": {"type": "string", "enum": [*DECODERS]},
            "abbreviations": {"type": "array", "minItems": 1, "items": {"type": "string"}},
            "line_breaks": {"type": "boolean"},
        }.items()
    ),
    {
        "name": "X-Request-Timeout",
        "in": "header",
        "description": "Seconds after which the work is dropped, if fewer than the server's limit.",
        "schema": {"type": "number", "exclusiveMinimum": 0},
    },
    {
        "name": "X-Request-Id",
        "in": "header",
        "description": "Logged, and sent back. The server makes one if it is missing or unusable.",
        "schema": {"type": "string"},
    },
]
PARSE_REQUEST = {
    "requestBody": {
        "required": True,
        "content": {
            "application/json": {"schema": ParseRequest.model_json_schema()},
            "text/plain": {"schema": {"type": "string", "examples": ["Owls hunt mice."]}},
        },
    },
    "parameters": _PARAMETERS,
}
STREAM_REQUEST = {
    "requestBody": {
        "description": "Each line is a JSON body of `/v1/parse`, with any string or integer as `id`.",
        "content": {
            # Swagger UI sends text of any JSON type in quotes, so that type is offered as a file.
            "text/plain": {"schema": {"type": "string"}, "example": '{"id": 1, "text": "Owls hunt."}\n'},
            MEDIA_TYPE: {"schema": {"type": "string", "format": "binary"}},
        },
    },
    "parameters": _PARAMETERS,
}


def describe_key(app: FastAPI) -> None:
    """Mark the routes under /v1 as needing the bearer key. Call it once all routes are added."""
    document = app.openapi()
    document["components"]["securitySchemes"] = {"key": {"type": "http", "scheme": "bearer"}}
    for path, operations in document["paths"].items():
        for operation in operations.values() if path.startswith("/v1/") else ():
            operation["security"] = [{"key": []}]
