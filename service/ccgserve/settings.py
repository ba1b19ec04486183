"""The server's settings. Each is a flag and a CCGSERVE_* variable; the flag wins."""

from pathlib import Path
from typing import TYPE_CHECKING, Literal

from pydantic import Field, SecretStr
from pydantic_settings import BaseSettings, SettingsConfigDict

from ccgparse.decoders import DECODERS, DEFAULT_DECODER

if TYPE_CHECKING:
    _DecoderName = str
else:
    _DecoderName = Literal[*DECODERS]


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="CCGSERVE_", env_ignore_empty=True, allow_inf_nan=False)

    host: str = Field(default="127.0.0.1", description="the address to listen on")
    port: int = Field(default=8000, ge=0, le=65535, description="the port; 0 takes a free one")
    model: Path | None = Field(default=None, description="a model folder, or en-large (default: en)")
    device: str = Field(default="auto", description="where to tag: auto, cpu, cuda or cuda:N")
    decoder: _DecoderName = Field(
        default=DEFAULT_DECODER, description=f"for requests that name none: {', '.join(DECODERS)}"
    )
    workers: int | None = Field(default=None, ge=1, description="worker processes (default: one a core)")
    max_wait_ms: float = Field(default=10, ge=0, description="how long a bucket waits for a busy GPU")
    max_body_bytes: int = Field(default=4 << 20, ge=1, description="the largest request body")
    max_sentences: int = Field(default=100_000, ge=1, description="the most sentences in a request")
    max_queued_words: int = Field(default=1_000_000, ge=1, description="unanswered words before a 429")
    max_open_requests: int = Field(default=1000, ge=1, description="open parse requests before a 429")
    max_reply_bytes: int = Field(default=1 << 30, ge=1 << 20, description="bytes held for clients to read")
    max_connections: int = Field(default=10_000, ge=16, description="connections before idle ones are closed")
    header_timeout_seconds: float = Field(default=20, ge=0.1, description="the time for a request's headers")
    idle_timeout_seconds: float = Field(default=60, gt=0, description="how long a body or stream may pause")
    write_timeout_seconds: float | None = Field(
        default=None, ge=0.1, description="how long a client may read nothing (default: the request timeout)"
    )
    request_timeout_seconds: float = Field(
        default=300, gt=0, le=86_400, description="when a request's work is dropped"
    )
    drain_seconds: float = Field(default=25, ge=0, description="how long SIGTERM waits for open requests")
    task_timeout_seconds: float = Field(default=120, gt=0, description="when a silent worker is replaced")
    api_key: SecretStr | None = Field(
        default=None, min_length=1, description="the bearer key that /v1 routes need (default: none)"
    )
    log_format: Literal["text", "json"] = Field(default="text", description="text or json")
    log_requests: Literal["all", "failed", "none"] = Field(
        default="failed", description="which parse requests are logged: all, failed or none"
    )
