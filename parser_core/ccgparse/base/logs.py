"""Log lines as text or as JSON, the same in every process, and free of the user's text."""

import logging
import os
import sys
import traceback
from contextvars import ContextVar
from datetime import UTC, datetime

import orjson

# Child processes inherit the format through the environment.
FORMAT_VARIABLE = "CCGPARSE_LOG_FORMAT"

request_id: ContextVar[str | None] = ContextVar("request_id", default=None)


def _fields(record: logging.LogRecord) -> dict[str, object]:
    """The current request's id, and whatever was logged with `extra={"fields": ...}`."""
    current = request_id.get()
    return ({"request_id": current} if current else {}) | getattr(record, "fields", {})


def _trace(record: logging.LogRecord) -> str:
    """A traceback without the exception's message, which may quote the input."""
    if not record.exc_info or (error := record.exc_info[1]) is None:
        return ""
    return "".join(traceback.format_tb(error.__traceback__)) + type(error).__name__


class _TextFormatter(logging.Formatter):
    def __init__(self, program: str) -> None:
        super().__init__()
        self._program = program

    def format(self, record: logging.LogRecord) -> str:
        pairs = "".join(f" {name}={value}" for name, value in _fields(record).items())
        return f"{self._program}: {record.getMessage().strip()}{pairs}\n{_trace(record)}".rstrip()


class _JsonFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        line = {
            "time": datetime.fromtimestamp(record.created, UTC),
            "level": record.levelname.lower(),
            "pid": record.process,
            "message": record.getMessage().strip().encode(errors="replace").decode(),
            **_fields(record),
        }
        if trace := _trace(record):
            line["traceback"] = trace
        return orjson.dumps(line).decode()


def configure_logging(program: str) -> None:
    handler = logging.StreamHandler()
    as_json = os.environ.get(FORMAT_VARIABLE) == "json"
    handler.setFormatter(_JsonFormatter() if as_json else _TextFormatter(program))
    logging.basicConfig(handlers=[handler], force=True)


def show_progress(line: str) -> None:
    """For long commands, whose standard output is kept for their results."""
    print(line, file=sys.stderr, flush=True)
