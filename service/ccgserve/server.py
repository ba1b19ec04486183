"""The server's life: listen, start the engine, serve, drain, stop."""

import asyncio
import gc
import logging
import os
import signal
import socket
from functools import partial

import uvicorn
import uvloop

from ccgparse.base.errors import CcgError
from ccgparse.decoders import check_decoder
from ccgparse.engine.core import Engine, EngineSettings
from ccgparse.model.folder import ModelFolder
from ccgserve.admission import Gate
from ccgserve.app import create_app
from ccgserve.budget import ReplyBudget
from ccgserve.connections import KEEP_ALIVE_SECONDS, Connections
from ccgserve.metrics import Metrics
from ccgserve.racing import first
from ccgserve.reader_process import Reader
from ccgserve.settings import Settings
from ccgserve.uvicorn_overrides import BoundedProtocol, SignalFreeServer

logger = logging.getLogger(__name__)

# After the drain: how long the refusals of unfinished requests may take to leave.
_FLUSH_SECONDS = 4
_REUSED_BYTES = 8 << 20


def serve(settings: Settings) -> None:
    folder = ModelFolder.open(settings.model)
    check_decoder(folder, settings.decoder, read=True)
    with _listen(settings.host, settings.port) as listener:
        uvloop.run(_run(settings, folder, listener))


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        address = socket.getaddrinfo(host, port, family, socket.SOCK_STREAM)[0][4]
        return socket.create_server(address, family=family, backlog=2048)
    except OSError as error:
        cause = error.strerror if isinstance(error, socket.gaierror) else os.strerror(error.errno or 0)
        raise CcgError(f"cannot listen on {host}:{port}: {cause}") from None


async def _run(settings: Settings, folder: ModelFolder, listener: socket.socket) -> None:
    metrics = Metrics()
    engine_settings = EngineSettings(
        device=settings.device,
        workers=settings.workers,
        max_wait=settings.max_wait_ms / 1000,
        task_timeout=settings.task_timeout_seconds,
        is_shared=True,
        warm_nbest=True,
        warm_decoder=settings.decoder,
    )
    engine = Engine(folder, engine_settings, metrics)
    reader = Reader(folder, settings.task_timeout_seconds)
    connections = Connections(settings, engine.workers)
    gate = Gate(engine, settings.max_queued_words, min(settings.max_open_requests, connections.max_requests))
    budget = ReplyBudget(settings.max_reply_bytes, engine.resume)
    metrics.watch(engine, gate, budget, connections)
    server = SignalFreeServer(
        uvicorn.Config(
            create_app(engine, reader, gate, budget, metrics, settings),
            http=partial(BoundedProtocol, connections),  # type: ignore[arg-type]
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=_FLUSH_SECONDS,
        )
    )
    signals: asyncio.Queue[int] = asyncio.Queue()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, signals.put_nowait, number)

    host, port = listener.getsockname()[:2]
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    logger.info("starting on %s", url)
    serving = asyncio.create_task(first(server.serve([listener]), connections.watch()))
    try:
        await first(_run_engine(engine, url), signals.get(), asyncio.shield(serving))
        logger.info("draining")
        # A second signal cuts the drain short.
        await first(_drain(gate, connections), signals.get(), asyncio.sleep(settings.drain_seconds))
    finally:
        await engine.close()
        server.should_exit = True
        await serving
        await reader.close()


async def _drain(gate: Gate, connections: Connections) -> None:
    await gate.drain()
    await connections.wait_until_sent()


async def _run_engine(engine: Engine, url: str) -> None:
    await engine.start()
    # glibc keeps freed memory up to the largest block that it has seen. Otherwise it would give each
    # large reply's pages back, and fault them in again for the next.
    bytes(_REUSED_BYTES)
    gc.freeze()  # or a full collection would walk all the libraries' objects in mid-request
    logger.info(
        "ready on %s (model %s, %s, workers: %d)", url, engine.folder.name, engine.device, engine.workers
    )
    raise await engine.wait_stopped()
