"""Errors whose message is meant for the user."""


class CcgError(Exception):
    """A failure that the caller can mend; the message names the cause in one line."""


class InputError(CcgError, ValueError):
    """Text, a corpus or an option is malformed."""


class ModelError(CcgError):
    """A model folder or checkpoint is missing, damaged or of an unknown format."""
