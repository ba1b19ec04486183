"""HTTP clients for a `ccgserve` server. They load no model, and need the extra `client`."""

from ccgparse.base.extras import require

require("httpx", "client", "the HTTP client")

from ccgparse.client.asynchronous import AsyncClient  # noqa: E402
from ccgparse.client.blocking import Client  # noqa: E402
from ccgparse.client.replies import ServerError  # noqa: E402

__all__ = ["AsyncClient", "Client", "ServerError"]
