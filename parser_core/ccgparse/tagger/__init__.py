"""The supertagger: its network, its model folder, and the CPU and CUDA paths that run it."""
