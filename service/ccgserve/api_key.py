"""The optional bearer key."""

import hashlib
import hmac

from pydantic import SecretStr
from starlette.requests import Request

from ccgserve.errors import Refusal


def check_key(request: Request, key: SecretStr | None) -> None:
    """Compares digests in constant time, so that timing shows neither the key nor its length."""
    if key is None:
        return
    scheme, _, given = request.headers.get("authorization", "").partition(" ")
    matches = hmac.compare_digest(
        hashlib.sha256(given.strip().encode("latin-1")).digest(),
        hashlib.sha256(key.get_secret_value().encode()).digest(),
    )
    if not matches or scheme.lower() != "bearer":
        raise Refusal(401, "unauthorized", "this server needs its key, as Authorization: Bearer KEY")
