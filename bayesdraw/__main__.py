"""The start and the end of the process, which take most of a short run."""

import gc
import os
import sys


def start() -> None:
    """Run the command. It ends in SystemExit."""
    # The arrays are too small for BLAS threads to repay their start, and there are few cycles to collect.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    gc.set_threshold(200_000, 50, 50)
    # Once it has freed a block this large, glibc keeps smaller ones for reuse instead of faulting each in anew.
    bytes(2**23)
    from .cli import main

    try:
        main()
    finally:
        gc.freeze()


def script() -> None:
    """The installed command. After a success it leaves at once, and the system frees its memory.

    `python -m bayesdraw` ends in the usual way, as profilers need. So does a plot: matplotlib may have files to remove.
    """
    try:
        start()
    except SystemExit as end:
        if end.code or "matplotlib" in sys.modules:
            raise
        sys.stdout.flush()
        os._exit(0)


if __name__ == "__main__":
    start()
