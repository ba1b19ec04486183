"""A* search and dependency extraction: Numba kernels over flat arrays."""
