"""The `ccgserve` command: reads the settings, runs the server, and turns failures into one line."""

import argparse
import logging
import os
import signal
from collections.abc import Sequence
from importlib.metadata import version

from pydantic import ValidationError

from ccgparse.base.errors import CcgError, InputError, explaining_cache_errors
from ccgparse.base.logs import FORMAT_VARIABLE, configure_logging
from ccgparse.base.platforms import require_posix
from ccgserve.settings import Settings

logger = logging.getLogger(__name__)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def read_settings(argv: Sequence[str] | None) -> Settings:
    parser = argparse.ArgumentParser(
        prog="ccgserve",
        description="Serve the CCG parser over HTTP.",
        epilog="Every option can also be set in the environment: --max-wait-ms is CCGSERVE_MAX_WAIT_MS.",
        argument_default=argparse.SUPPRESS,
    )
    parser.add_argument("--version", action="version", version=f"ccgserve {version('ccgparse')}")
    for name, field in Settings.model_fields.items():
        default = "" if field.default is None else f" (default: {field.default})"
        parser.add_argument(
            _flag(name), metavar=name.split("_")[-1].upper(), help=f"{field.description}{default}"
        )
    flags = vars(parser.parse_args(argv))
    if os.environ.get("CCGSERVE_PORT", "").startswith("tcp://"):
        # Kubernetes sets this in every pod, if a Service is named ccgserve. It is not this server's port.
        flags.setdefault("port", Settings.model_fields["port"].default)
    try:
        return Settings(**flags)
    except ValidationError as error:
        fault = error.errors()[0]
        name = str(fault["loc"][0])
        origin = _flag(name) if name in flags else f"CCGSERVE_{name.upper()}"
        raise InputError(f"{origin} cannot be {fault['input']!r}: {fault['msg'].lower()}") from None


def _serve(settings: Settings) -> None:
    os.environ[FORMAT_VARIABLE] = settings.log_format
    configure_logging("ccgserve")
    require_posix("the server")
    with explaining_cache_errors():
        from ccgserve.server import serve
    serve(settings)


def main(argv: Sequence[str] | None = None) -> int:
    configure_logging("ccgserve")
    logging.getLogger("ccgserve").setLevel(logging.INFO)
    try:
        _serve(read_settings(argv))
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except CcgError as error:
        logger.error("%s", error)
        return 1
    return 0
