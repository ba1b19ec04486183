"""The `ccgserve` command: the parser behind HTTP."""
