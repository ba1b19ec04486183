"""Errors whose message is meant for the user."""

from collections.abc import Iterator
from contextlib import contextmanager


class CcgError(Exception):
    """A failure that the caller can mend; the message names the cause in one line."""


class InputError(CcgError, ValueError):
    """Text, a corpus or an option is malformed."""


class ModelError(CcgError):
    """A model folder or checkpoint is missing, damaged or of an unknown format."""


@contextmanager
def explaining_cache_errors() -> Iterator[None]:
    """Goes round the import of kernels: Numba looks for a writable cache as each one is defined."""
    try:
        yield
    except RuntimeError as error:
        if "cannot cache function" not in str(error):
            raise
        raise CcgError(
            "there is nowhere to keep the compiled parser: set NUMBA_CACHE_DIR to a writable folder"
        ) from None


def check_format(subject: object, version: object, newest: int) -> None:
    """Every version up to the newest still opens."""
    if version not in range(1, newest + 1):
        raise ModelError(f"{subject} has format version {version}, and this ccgparse reads up to {newest}")
