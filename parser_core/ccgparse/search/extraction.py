"""Where release 0.1.0 documented `dependencies_of`."""

from ccgparse.derivations.extraction import dependencies_of

__all__ = ["dependencies_of"]
