import asyncio
from contextlib import ExitStack

import pytest

from ccgparse.client import AsyncClient, Client


class Awaited:
    """An `AsyncClient` behind the blocking methods, so that each test covers both clients."""

    def __init__(self, *args, **kwargs):
        self._client = AsyncClient(*args, **kwargs)
        self._runner = asyncio.Runner()

    def __getattr__(self, name):
        return lambda *args, **kwargs: self._runner.run(getattr(self._client, name)(*args, **kwargs))

    def stream(self, *args, **kwargs):
        results = self._client.stream(*args, **kwargs)
        run = self._runner.get_loop().run_until_complete
        try:
            while (result := run(anext(results, None))) is not None:
                yield result
        finally:
            run(results.aclose())

    def close(self):
        self.aclose()
        assert not asyncio.all_tasks(self._runner.get_loop())
        self._runner.close()


@pytest.fixture(params=[Client, Awaited], ids=["blocking", "async"])
def open_client(request):
    with ExitStack() as stack:

        def opened(url, **settings):
            client = request.param(url, trust_env=False, **settings)
            stack.callback(client.close)
            return client

        yield opened
