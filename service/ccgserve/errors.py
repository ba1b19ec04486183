"""The one shape of every error reply."""

import logging
from http import HTTPStatus

from fastapi import FastAPI, Request
from fastapi.responses import JSONResponse, PlainTextResponse
from pydantic import BaseModel, Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from ccgparse.base.errors import ModelError
from ccgparse.decoders.options import OptionError
from ccgparse.engine.messages import EngineError
from ccgparse.pipeline.options import TooManySentencesError

logger = logging.getLogger(__name__)

_HEADERS = {
    401: {"WWW-Authenticate": "Bearer"},
    408: {"Connection": "close"},
    415: {"Accept-Encoding": "gzip"},
    429: {"Retry-After": "1"},
    503: {"Retry-After": "1"},
}


class ErrorDetail(BaseModel):
    code: str = Field(description="Stable, for programs.", examples=["invalid_request"])
    message: str = Field(description="The cause, for people.")
    field: str | None = Field(description="The part of the request at fault, if there is one.")


class ErrorReply(BaseModel):
    error: ErrorDetail


class Refusal(Exception):
    """A request that gets an error reply."""

    def __init__(self, status: int, code: str, message: str, field: str | None = None) -> None:
        super().__init__(status, code, message, field)  # so that it can be pickled
        self.status = status
        self.detail = ErrorDetail(code=code, message=message, field=field)

    def response(self) -> JSONResponse:
        return JSONResponse(
            ErrorReply(error=self.detail).model_dump(), self.status, _HEADERS.get(self.status)
        )

    def plain_response(self) -> PlainTextResponse:
        """For lambeq's WebParser, which ignores the status and takes any JSON for a tree."""
        return PlainTextResponse(f"{self.detail.message}\n", self.status, _HEADERS.get(self.status))


INTERNAL_ERROR = Refusal(500, "internal_error", "the server failed; its log has the cause")
DRAINING = Refusal(503, "draining", "the server is shutting down, and did not read this line or any after it")


def refusal_for(error: Exception) -> Refusal:
    match error:
        case Refusal():
            return error
        case TooManySentencesError():
            return Refusal(413, "too_large", str(error), error.field)
        case OptionError():
            return Refusal(422, "invalid_request", str(error), error.field)
        case TimeoutError():
            return Refusal(504, "deadline_exceeded", "the deadline passed before the work was done")
        case ClientDisconnect():  # nginx's status for it; only the log and the metrics see it
            return Refusal(499, "client_gone", "the connection closed")
        case EngineError():
            return Refusal(503, "draining", "the server stopped before this request was done")
        case ModelError():  # a parse model is first read when a request needs it
            logger.error("%s", error)
            return Refusal(500, "internal_error", f"the decoder cannot be loaded: {error}", "decoder")
    logger.error("a parse request failed", exc_info=error)
    return INTERNAL_ERROR


def invalid(field: str, message: str) -> Refusal:
    return Refusal(422, "invalid_request", f"{field}: {message}", field)


def too_large(part: str, limit: int) -> Refusal:
    return Refusal(413, "too_large", f"the {part} is larger than the limit of {limit:,} bytes", "body")


def idle(seconds: float) -> Refusal:
    return Refusal(
        408, "idle_timeout", f"nothing was sent for {seconds:g} seconds, which is the limit", "body"
    )


def add_error_handlers(app: FastAPI) -> None:
    @app.exception_handler(Refusal)
    async def refused(request: Request, refusal: Refusal) -> JSONResponse:
        return refusal.response()

    @app.exception_handler(HTTPException)
    async def not_routed(request: Request, error: HTTPException) -> JSONResponse:
        code = HTTPStatus(error.status_code).name.lower()
        message = f"{request.method} {request.scope['path']}: {error.detail}. The routes are listed at /docs."
        response = Refusal(error.status_code, code, message).response()
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(Exception)
    async def failed(request: Request, error: Exception) -> JSONResponse:
        return INTERNAL_ERROR.response()
