"""A container's health check: exits with 0 if the server on loopback at CCGSERVE_PORT is ready."""

import http.client
import os
import sys
from contextlib import closing


def main() -> str | None:
    port = int(os.environ.get("CCGSERVE_PORT") or 8000)
    try:
        with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=4)) as connection:
            connection.request("GET", "/health/ready")
            reply = connection.getresponse()
            return None if reply.status == 200 else reply.read().decode()
    except OSError as error:
        return f"no answer on port {port}: {error}"


if __name__ == "__main__":
    sys.exit(main())
