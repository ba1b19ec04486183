"""The entry point that an editable install of release 0.1.0 recorded for the command."""

from ccgparse.commands.main import main

__all__ = ["main"]
