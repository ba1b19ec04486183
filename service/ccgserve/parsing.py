"""The life of a parse request: its id, the key, the gate, its answer, and the record that it leaves."""

import asyncio
import logging
import re
import secrets
import time
from itertools import count

import orjson
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import Send

from ccgparse.base.logs import request_id
from ccgparse.engine.core import Engine
from ccgserve.access import check_key
from ccgserve.chunks import Chunker
from ccgserve.departure import WhileConnected
from ccgserve.errors import invalid, refusal_for
from ccgserve.gate import Gate
from ccgserve.metrics import Metrics
from ccgserve.replies import accepts_gzip, parsed_chunks, whole_reply
from ccgserve.requests import read_lambeq_query, read_request, read_timeout
from ccgserve.settings import Settings
from ccgserve.stream import Stream

logger = logging.getLogger(__name__)

PARSE_PATH = "/v1/parse"
STREAM_PATH = "/v1/parse/stream"
LAMBEQ_PATH = "/v1/lambeq"
_USABLE_ID = re.compile(r"[A-Za-z0-9_.:=/+-]{1,128}")

Headers = list[tuple[bytes, bytes]]


class ParseRoutes:
    def __init__(self, engine: Engine, gate: Gate, metrics: Metrics, settings: Settings) -> None:
        self._engine, self._gate, self._metrics, self._settings = engine, gate, metrics, settings
        self._handlers = {PARSE_PATH: self._parse, STREAM_PATH: self._stream, LAMBEQ_PATH: self._lambeq}
        self._model_member = b'"model":' + orjson.dumps(engine.folder.name)
        prefix = secrets.token_hex(6)
        self._new_ids = (f"{prefix}-{number}" for number in count(1))

    async def serve(self, request: Request, send: Send) -> None:
        started = time.perf_counter()
        given = request.headers.get("x-request-id", "")
        request_id.set(id := given if _USABLE_ID.fullmatch(given) else next(self._new_ids))
        headers = [(b"x-request-id", id.encode())]
        path = request.scope["path"]
        outcome: dict[str, object]
        try:
            check_key(request, self._settings.api_key)
            with self._gate.request():
                words = await self._handlers[path](request, send, headers)
            status, outcome = 200, {"words": words}
        except Exception as error:
            refusal = refusal_for(error)
            self._metrics.refused(refusal)
            status, outcome = refusal.status, {"code": refusal.detail.code}
            response = refusal.plain_response() if path == LAMBEQ_PATH else refusal.response()
            response.raw_headers += headers
            await response(request.scope, request.receive, send)
        seconds = time.perf_counter() - started
        self._metrics.request_done(status, seconds if path == PARSE_PATH else None)
        if self._settings.log_requests == "all" or (
            self._settings.log_requests == "failed" and status != 200
        ):
            fields = {"path": path, "status": status, **outcome, "seconds": round(seconds, 4)}
            logger.info("request", extra={"fields": fields})

    async def _parse(self, request: Request, send: Send, headers: Headers) -> int:
        engine, folder = self._engine, self._engine.folder
        async with asyncio.timeout(read_timeout(request, self._settings)):
            source, output = await read_request(request, folder, self._settings)
            words = source.estimated_words()
            chunker = Chunker(output.format, accepts_gzip(request.headers.get("accept-encoding", "")))
            with self._gate.queued(words * output.effort), WhileConnected(request.receive):
                chunks = await parsed_chunks(engine, source, output, chunker, self._model_member)
        response = whole_reply(chunks, chunker)
        response.raw_headers += headers
        await response(request.scope, request.receive, send)
        return words

    async def _lambeq(self, request: Request, send: Send, headers: Headers) -> int:
        source, output = read_lambeq_query(request, self._settings)
        words = source.estimated_words()
        async with asyncio.timeout(read_timeout(request, self._settings)):
            with self._gate.queued(words * output.effort):
                (record,) = await self._engine.parse(source, output)
        if record == b"null\n":
            raise invalid("sentence", "it has no full parse")
        response = Response(record, media_type="application/json")
        response.raw_headers += headers
        await response(request.scope, request.receive, send)
        return words

    async def _stream(self, request: Request, send: Send, headers: Headers) -> int:
        stream = Stream(request, self._engine, self._gate, self._settings, self._metrics.refused)
        await stream.run(send, headers)
        return stream.words
