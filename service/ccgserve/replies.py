"""Turns records into the bytes of a reply, and compresses them."""

import asyncio
import re
import zlib
from functools import lru_cache

import orjson
from starlette.responses import Response

from ccgparse.formats import FORMATS

# A smaller reply, such as one sentence's, would wait longer for a thread than for the network.
MIN_GZIP_BYTES = 4096
_GZIP_CONTAINER = 16 + zlib.MAX_WBITS
_ZERO_WEIGHT = re.compile(r"q=0(\.0*)?")


def json_line(members: bytes, records: list[bytes]) -> bytes:
    """An object with the given members and then `sentences`. Uses up `records`."""
    # The envelope goes onto the first and last records, so that the reply is copied only once.
    parts = records or [b""]
    parts[0] = b'{%b,"sentences":[%b' % (members, parts[0])
    parts[-1] += b"]}\n"
    return b",".join(parts)


@lru_cache(64)
def accepts_gzip(accept_encoding: str) -> bool:
    codings = (item.partition(";") for item in accept_encoding.lower().replace(" ", "").split(","))
    wanted = {name: not _ZERO_WEIGHT.fullmatch(weight) for name, _, weight in codings}
    return wanted.get("gzip", wanted.get("*", False))


class Gzip:
    """Compresses at the fastest level on a thread, where zlib leaves the event loop free."""

    def __init__(self) -> None:
        self._stream = zlib.compressobj(zlib.Z_BEST_SPEED, wbits=_GZIP_CONTAINER)

    async def compress(self, data: bytes, *, last: bool) -> bytes:
        """All of `data` can be decoded from what has been returned so far."""
        mode = zlib.Z_FINISH if last else zlib.Z_SYNC_FLUSH
        return await asyncio.to_thread(lambda: self._stream.compress(data) + self._stream.flush(mode))


async def whole_reply(records: list[bytes], format_name: str, model_name: str, *, gzip: bool) -> Response:
    format = FORMATS[format_name]
    if format_name == "json":
        body, media_type = json_line(b'"model":' + orjson.dumps(model_name), records), "application/json"
    else:
        body, media_type = await document(records, format_name), format.media_type
    if not gzip or len(body) < MIN_GZIP_BYTES:
        return Response(body, media_type=media_type)
    body = await Gzip().compress(body, last=True)
    return Response(body, 200, {"Content-Encoding": "gzip", "Vary": "Accept-Encoding"}, media_type)


async def document(records: list[bytes], format_name: str) -> bytes:
    format = FORMATS[format_name]
    if format.assemble:  # does work for every record, which other requests should not wait for
        return await asyncio.to_thread(format.document, records)
    return format.document(records)
