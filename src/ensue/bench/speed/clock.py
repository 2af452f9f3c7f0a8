"""Processor time, which a busy machine disturbs less than it does wall time."""

import resource
import time
from collections.abc import Callable


def _spent(pids: tuple[int, ...]) -> float:
    children = resource.getrusage(resource.RUSAGE_CHILDREN)
    # Python lacks clock_getcpuclockid(3). This is the id that it gives on Linux.
    running = sum(time.clock_gettime(~pid << 3 | 2) for pid in pids)
    return time.process_time() + children.ru_utime + children.ru_stime + running


def timed[T](work: Callable[[], T], *pids: int) -> tuple[T, float]:
    """A result, and the seconds that it took this process, those it waited for, and those named."""
    before = _spent(pids)
    return work(), _spent(pids) - before
