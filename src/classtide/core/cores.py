"""How many of the processor's cores one analysis spreads over."""

import os

MOST_USEFUL = 4  # beyond this, the Python between the library calls is the limit


def usable_cores() -> int:
    allowed = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(allowed or 1, MOST_USEFUL)
