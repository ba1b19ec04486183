"""The life of a parse request: its id, the key, the gate, its answer, and the record that it leaves."""

import asyncio
import logging
import re
import secrets
import time
from itertools import count

import orjson
from starlette.requests import Request
from starlette.types import Send

from ccgparse.base.logs import request_id
from ccgparse.engine.core import Engine
from ccgparse.formats import FORMATS
from ccgserve.admission import Charge, Gate
from ccgserve.answer import Answer
from ccgserve.api_key import check_key
from ccgserve.bodies import Body
from ccgserve.budget import ReplyBudget
from ccgserve.disconnects import WhileConnected
from ccgserve.errors import Refusal, invalid, refusal_for
from ccgserve.metrics import Metrics
from ccgserve.outbox import Outbox
from ccgserve.reader_process import Reader
from ccgserve.requests import Job, Terms, read_json, read_lambeq_query, read_plain_text, read_timeout
from ccgserve.settings import Settings
from ccgserve.stream import MEDIA_TYPE, Stream

logger = logging.getLogger(__name__)

PARSE_PATH = "/v1/parse"
STREAM_PATH = "/v1/parse/stream"
LAMBEQ_PATH = "/v1/lambeq"
_USABLE_ID = re.compile(r"[A-Za-z0-9_.:=/+-]{1,128}")


class ParseRoutes:
    def __init__(
        self,
        engine: Engine,
        reader: Reader,
        gate: Gate,
        budget: ReplyBudget,
        metrics: Metrics,
        settings: Settings,
    ) -> None:
        self._engine, self._gate, self._metrics, self._settings = engine, gate, metrics, settings
        self._reader, self._budget = reader, budget
        self._handlers = {PARSE_PATH: self._parse, STREAM_PATH: self._stream, LAMBEQ_PATH: self._lambeq}
        self._model_member = b'"model":%b,' % orjson.dumps(engine.folder.name)
        prefix = secrets.token_hex(6)
        self._new_ids = (f"{prefix}-{number}" for number in count(1))

    async def serve(self, request: Request, send: Send) -> None:
        started = time.perf_counter()
        given = request.headers.get("x-request-id", "")
        request_id.set(id := given if _USABLE_ID.fullmatch(given) else next(self._new_ids))
        headers = [(b"x-request-id", id.encode())]
        path, outbox = request.scope["path"], Outbox(request, send, self._budget, [*headers])
        outcome: dict[str, object]
        try:
            check_key(request, self._settings.api_key)
            with self._gate.request():
                words = await self._handlers[path](request, outbox)
            status, outcome = 200, {"words": words}
        except Exception as error:
            refusal = refusal_for(error)
            self._metrics.refused(refusal)
            status, outcome = refusal.status, {"code": refusal.detail.code}
            if outbox.has_begun:
                await outbox.abort()
            else:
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

    async def _parse(self, request: Request, outbox: Outbox) -> int:
        deadline = asyncio.get_running_loop().time() + read_timeout(request, self._settings)
        async with asyncio.timeout_at(deadline):
            job = await self._read(request)
        source, output = job
        words = source.estimated_words()
        is_json = output.format == "json" or source.kind == "documents"
        _set_media_type(outbox, "application/json" if is_json else FORMATS[output.format].media_type)
        answer = Answer(outbox, job, self._model_member)
        try:
            with (
                self._admit(words * self._engine.costed(output).effort, outbox) as charge,
                WhileConnected(request.receive),
            ):
                await answer.complete(self._engine, charge, deadline)
            await outbox.send(answer.chunks, last=True)
        finally:
            answer.release()
        return words

    async def _read(self, request: Request) -> Job:
        settings, terms = self._settings, Terms.of(request, self._settings)
        body = await Body(request).read(settings.max_body_bytes, settings.idle_timeout_seconds)
        if request.headers.get("content-type", "").lower().startswith("text/plain"):
            return read_plain_text(body, terms, self._engine.folder)
        _, job = await self._reader.read(read_json, body, terms)
        if isinstance(job, Refusal):
            raise job
        return job

    async def _lambeq(self, request: Request, outbox: Outbox) -> int:
        source, output = read_lambeq_query(request, self._settings)
        words = source.estimated_words()
        async with asyncio.timeout(read_timeout(request, self._settings)):
            with self._admit(words * self._engine.costed(output).effort, outbox):
                (record,) = await self._engine.parse(source, output)
        if record == b"null\n":
            raise invalid("sentence", "it has no full parse")
        _set_media_type(outbox, "application/json")
        await outbox.send([record], last=True)
        return words

    async def _stream(self, request: Request, outbox: Outbox) -> int:
        stream = Stream(
            request, self._engine, self._reader, self._gate, self._settings, outbox, self._metrics.refused
        )
        _set_media_type(outbox, MEDIA_TYPE)
        await stream.run()
        return stream.words

    def _admit(self, words: int, outbox: Outbox) -> Charge:
        outbox.is_small = self._gate.is_small(words)
        self._gate.check_room(words)
        self._budget.check_room(is_small=outbox.is_small)
        return Charge(self._gate, words)


def _set_media_type(outbox: Outbox, media_type: str) -> None:
    outbox.headers.append((b"content-type", media_type.encode()))
