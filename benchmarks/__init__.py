"""The benchmark: `python -m benchmarks CORPUS`."""
