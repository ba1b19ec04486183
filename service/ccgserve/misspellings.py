"""Tells a misspelt option from the other keys that a stream's line may carry."""

from collections.abc import Collection

from ccgserve.errors import invalid
from ccgserve.schemas import INPUTS, ParseRequest

_MOST_KEYS = 1000
_LONGEST_KEY = 20  # a longer one is like no option


def _shortenings(name: str) -> set[str]:
    """Two names share one of these if a letter after the first is added, dropped, changed or moved."""
    plain = name.lower().replace("_", "").replace("-", "").replace(" ", "").removesuffix("s")
    return {plain[:i] + plain[i + 1 :] for i in range(1, len(plain) + 1)}


_OPTIONS = {
    short: name for name in ParseRequest.model_fields if name not in INPUTS for short in _shortenings(name)
}


def check_other_keys(keys: Collection[str]) -> None:
    if len(keys) > _MOST_KEYS:
        raise invalid("body", f"it has {len(keys):,} keys, and the limit is {_MOST_KEYS:,}")
    for key in keys:
        if len(key) <= _LONGEST_KEY and (shared := _shortenings(key) & _OPTIONS.keys()):
            raise invalid(key, f"not an option, but very like {_OPTIONS[min(shared)]}: mend it, or rename it")
