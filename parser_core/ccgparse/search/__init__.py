"""Keeps an import that release 0.1.0 documented."""
