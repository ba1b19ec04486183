"""Results as Python objects, for the Python API and the client alike. Reading one loads no Numba."""
