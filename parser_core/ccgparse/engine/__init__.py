"""Runs the pipeline in processes, for the Python API, the command and the server."""
