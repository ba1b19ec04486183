"""The server's life: listen, start the engine, serve, drain, stop."""

import asyncio
import gc
import logging
import math
import os
import signal
import socket

import uvicorn
import uvloop

from ccgparse.base.errors import CcgError
from ccgparse.decoders import check_decoder
from ccgparse.engine.core import Engine, EngineSettings
from ccgparse.model.folder import ModelFolder
from ccgserve.app import create_app
from ccgserve.gate import Gate
from ccgserve.metrics import Metrics
from ccgserve.protocol import BoundedProtocol, SignalFreeServer
from ccgserve.settings import Settings
from ccgserve.tasks import first

logger = logging.getLogger(__name__)

# After the drain: how long finished replies may take to reach slow clients.
_FLUSH_SECONDS = 4
# Longer than the minute for which proxies commonly reuse an idle connection.
_KEEP_ALIVE_SECONDS = 75
_REUSED_BYTES = 8 << 20


def serve(settings: Settings) -> None:
    folder = ModelFolder.open(settings.model)
    check_decoder(folder, settings.decoder, read=True)
    with _listen(settings.host, settings.port) as listener:
        if hasattr(socket, "TCP_USER_TIMEOUT"):
            # Connections inherit this: the kernel ends one whose client takes no bytes for so long.
            milliseconds = math.ceil(1000 * settings.request_timeout_seconds)
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, milliseconds)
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
        warm_nbest=True,
        warm_decoder=settings.decoder,
    )
    engine = Engine(folder, engine_settings, metrics)
    gate = Gate(engine, settings.max_queued_words, settings.max_open_requests)
    metrics.watch(engine, gate)
    server = SignalFreeServer(
        uvicorn.Config(
            create_app(engine, gate, metrics, settings),
            http=BoundedProtocol,
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=_KEEP_ALIVE_SECONDS,
            timeout_graceful_shutdown=_FLUSH_SECONDS,
        )
    )
    signals: asyncio.Queue[int] = asyncio.Queue()
    for number in (signal.SIGTERM, signal.SIGINT):
        asyncio.get_running_loop().add_signal_handler(number, signals.put_nowait, number)

    host, port = listener.getsockname()[:2]
    url = f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
    logger.info("starting on %s", url)
    serving = asyncio.create_task(server.serve([listener]))
    try:
        await first(_run_engine(engine, url), signals.get(), asyncio.shield(serving))
        logger.info("draining")
        # A second signal cuts the drain short.
        await first(gate.drain(), signals.get(), asyncio.sleep(settings.drain_seconds))
    finally:
        await engine.close()
        server.should_exit = True
        await serving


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
