"""Tuning for a process that is ours alone. A Python caller's own process is left as it is."""

import atexit
import gc
import os

# Work is spread over processes, so a library's own threads would only compete with them.
ONE_THREAD = {f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL")}


def tune_process() -> None:
    """Call it before NumPy is imported."""
    os.environ.update(ONE_THREAD)
    # Imports and page layout make millions of lasting objects, which the collector would scan
    # over and over, and once more at exit.
    gc.set_threshold(1_000_000, 5, 5)
    atexit.register(gc.freeze)
