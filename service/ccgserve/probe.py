"""A container's health check: exits with 0 if the server on loopback is ready."""

import argparse
import http.client
import os
import re
import sys
from contextlib import closing, suppress
from pathlib import Path

_FIRST_COMMAND = Path("/proc/1/cmdline")
_PORT_FLAG = re.compile(rb"ccgserve\b.*[\0 ]--port[\0 =](\d+)")


def server_port(first_command: Path = _FIRST_COMMAND) -> int:
    """As the server finds it: in the container's command, or else in CCGSERVE_PORT."""
    with suppress(OSError):
        if flag := _PORT_FLAG.search(first_command.read_bytes()):
            return int(flag[1])
    given = os.environ.get("CCGSERVE_PORT", "")
    return int(given) if given.isdecimal() else 8000


def main(port: int | None = None) -> str | None:
    port = port or server_port()
    try:
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=4)) as connection:
            connection.request("GET", "/health/ready")
            reply = connection.getresponse()
            return None if reply.status == 200 else reply.read().decode()
    except OSError as error:
        return f"no answer on port {port}: {error}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--port", type=int, help="(default: the container's --port, or CCGSERVE_PORT)")
    sys.exit(main(parser.parse_args().port))
