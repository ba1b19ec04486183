"""Supertag-factored A* search: Numba kernels over flat arrays."""
