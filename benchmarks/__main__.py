"""Measure the parser on a corpus, and write JSON and plots."""

import os
import sys

# Before NumPy loads: "one core" must mean one thread, here and in the peers' processes.
os.environ.update(dict.fromkeys(["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS"], "1"))

from benchmarks.command import main

if __name__ == "__main__":
    sys.exit(main())
