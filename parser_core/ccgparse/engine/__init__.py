"""The one engine behind the Python API, the command and the server."""
