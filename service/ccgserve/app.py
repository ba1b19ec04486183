"""The routes."""

import logging
import time
from importlib.metadata import version
from typing import Any

import orjson
from fastapi import FastAPI, Request, Response
from fastapi.responses import PlainTextResponse, RedirectResponse
from prometheus_client.exposition import choose_encoder
from starlette.types import ASGIApp, Receive, Scope, Send

from ccgparse.engine.core import Engine
from ccgparse.engine.messages import EngineError
from ccgparse.errors import ModelError
from ccgparse.formats import FIELDS, FORMATS, check_options
from ccgparse.search.searcher import MAX_WORDS
from ccgparse.tagger.folder import ModelFolder
from ccgserve.errors import INTERNAL_ERROR, ErrorReply, Refusal, add_error_handlers
from ccgserve.gate import Gate
from ccgserve.metrics import Metrics
from ccgserve.requests import read_request
from ccgserve.schemas import Health, Limits, ModelReply, ParseReply, ParseRequest
from ccgserve.settings import Settings

logger = logging.getLogger(__name__)

_UNAVAILABLE = {"model": ErrorReply, "description": "Starting or draining."}
_PARSE_REPLIES: dict[int | str, dict[str, Any]] = {
    200: {
        "model": ParseReply,
        "description": "One result a sentence, in input order. Formats other than `json` are plain text.",
        "content": {"text/plain": {"schema": {"type": "string"}}},
    },
    413: {"model": ErrorReply, "description": "Past one of the limits that `/v1/model` states."},
    422: {"model": ErrorReply, "description": "Malformed; `field` names the part at fault."},
    429: {"model": ErrorReply, "description": "The queue is full. Try again after `Retry-After` seconds."},
    503: _UNAVAILABLE,
}
# The route reads its own body, to bound its size and to validate it straight from bytes.
_PARSE_REQUEST = {
    "requestBody": {
        "required": True,
        "content": {
            "application/json": {"schema": ParseRequest.model_json_schema()},
            "text/plain": {"schema": {"type": "string", "examples": ["Owls hunt mice."]}},
        },
    },
    "parameters": [
        {
            "name": "format",
            "in": "query",
            "description": "For a `text/plain` body.",
            "schema": {"type": "string", "enum": [*FORMATS]},
        },
        {
            "name": "fields",
            "in": "query",
            "description": "For a `text/plain` body.",
            "explode": False,
            "schema": {"type": "array", "items": {"type": "string", "enum": [*FIELDS]}},
        },
    ],
}


def create_app(engine: Engine, gate: Gate, metrics: Metrics, settings: Settings) -> ASGIApp:
    app = FastAPI(
        title="ccgserve", version=version("ccgparse"), summary="A CCG parser for English.", redoc_url=None
    )
    add_error_handlers(app)
    folder = engine.folder

    @app.post("/v1/parse", responses=_PARSE_REPLIES, openapi_extra=_PARSE_REQUEST)
    async def parse(request: Request) -> Response:
        """Parse running text, sentences or tokens."""
        started = time.perf_counter()
        try:
            with gate.request():
                source, output = await read_request(request, folder, settings)
                with gate.queued(source.estimated_words()):
                    response = _reply(await engine.parse(source, output), output.format, folder.name)
        except Refusal as refusal:
            response = refusal.response()
        except EngineError:
            response = Refusal(503, "draining", "the server stopped before this request was done").response()
        except Exception:
            logger.exception("a parse request failed")
            response = INTERNAL_ERROR.response()
        metrics.request_done(response.status_code, time.perf_counter() - started)
        return response

    @app.get("/v1/model")
    async def model() -> ModelReply:
        """The model, and what this server offers and allows."""
        return ModelReply(
            model=folder.name,
            version=app.version,
            device=engine.device,
            workers=engine.workers,
            formats=[*FORMATS],
            fields=[field for field in FIELDS if _can_fill(folder, field)],
            limits=Limits(
                max_body_bytes=settings.max_body_bytes,
                max_sentences=settings.max_sentences,
                max_words_per_sentence=MAX_WORDS,
                max_queued_words=settings.max_queued_words,
            ),
            categories=[*folder.categories],
            pos_tags=[*folder.pos_tags],
        )

    @app.get("/health/live")
    async def live() -> Health:
        """The process is up, though it may still be starting."""
        return Health(status="live")

    @app.get("/health/ready", responses={503: _UNAVAILABLE})
    async def ready() -> Health:
        """The parser is compiled, warm and taking requests."""
        gate.check_open()
        if not engine.ready:
            raise Refusal(503, "starting", "a process that died is being replaced")
        return Health(status="ready")

    @app.get("/metrics", response_class=PlainTextResponse)
    async def prometheus_metrics(request: Request) -> Response:
        encode, media_type = choose_encoder(request.headers.get("accept", ""))
        return Response(encode(metrics.registry), media_type=media_type)

    @app.get("/", include_in_schema=False)
    async def home() -> Response:
        return RedirectResponse("docs")

    async def with_shortcut(scope: Scope, receive: Receive, send: Send) -> None:
        """Parse requests skip the framework's middleware and dependency solver, which they do not use."""
        if scope["method"] == "POST" and scope["path"] == "/v1/parse":
            response = await parse(Request(scope, receive))
            await response(scope, receive, send)
        else:
            await app(scope, receive, send)

    return with_shortcut


def _can_fill(folder: ModelFolder, field: str) -> bool:
    try:
        check_options("json", [field], folder)
    except ModelError:
        return False
    return True


def _reply(records: list[bytes], format_name: str, model_name: str) -> Response:
    format = FORMATS[format_name]
    if format_name != "json":
        return Response(format.preface + format.join(records), media_type=format.media_type)
    # The envelope goes onto the first and last records, so that the reply is copied only once.
    parts = records or [b""]
    parts[0] = b'{"model":%b,"sentences":[%b' % (orjson.dumps(model_name), parts[0])
    parts[-1] += b"]}\n"
    return Response(b",".join(parts), media_type=format.media_type)
