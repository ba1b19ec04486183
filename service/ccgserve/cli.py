"""The `ccgserve` command: reads the settings, runs the server, and turns failures into one line."""

import argparse
import logging
import os
import re
import signal
from collections.abc import Sequence
from difflib import get_close_matches
from importlib.metadata import version

from pydantic import ValidationError

from ccgparse.base.errors import CcgError, InputError, explaining_cache_errors
from ccgparse.base.logs import FORMAT_VARIABLE, configure_logging
from ccgparse.base.platforms import require_posix
from ccgserve.settings import Settings

logger = logging.getLogger(__name__)

_PREFIX = Settings.model_config["env_prefix"]
# NAME=value, as Kubernetes sets it in every pod for a Service named ccgserve, ccgserve-gpu or the like.
_SERVICE_LINK = re.compile(
    r"(\w+_)?(SERVICE_HOST=|SERVICE_PORT(_\w+)?=|PORT=(tcp|udp|sctp)://|PORT_\d+_(TCP|UDP|SCTP)(_\w+)?=)"
)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")


def _check_variables() -> None:
    """A misspelt CCGSERVE_API_KEY would leave the server open."""
    known = [name.upper() for name in Settings.model_fields]
    for variable, value in os.environ.items():
        before, _, name = variable.upper().partition(_PREFIX)
        if not before and name not in known and not _SERVICE_LINK.match(f"{name}={value}"):
            (nearest,) = get_close_matches(name, known, n=1, cutoff=0)
            raise InputError(f"{variable} is not a setting; the nearest is {_PREFIX}{nearest}")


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
    _check_variables()
    if _SERVICE_LINK.match("PORT=" + os.environ.get("CCGSERVE_PORT", "")):  # then it is not ours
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
