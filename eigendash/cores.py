"""Threads for many small jobs, which BLAS's own threads would only get in the way of."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache

from threadpoolctl import ThreadpoolController

COUNT = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

_controller = cache(ThreadpoolController)
_lock, _limit, _users = threading.Lock(), ExitStack(), 0


@contextmanager
def pool() -> Iterator[ThreadPoolExecutor]:
    """A thread for each core. BLAS keeps to one until the last such pool has closed."""
    global _users
    with _lock:
        if (_users := _users + 1) == 1:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
    try:
        with ThreadPoolExecutor(COUNT) as threads:
            yield threads
    finally:
        with _lock:
            if (_users := _users - 1) == 0:
                _limit.close()


def share(work: Callable[[slice], None], count: int, least: int = 8) -> None:
    """Have `work` done on parts of range(count), at once where each gets at least `least`."""
    step = max(-(-count // COUNT), least)
    if count <= step:
        return work(slice(None))
    with pool() as threads:
        list(threads.map(work, (slice(at, at + step) for at in range(0, count, step))))
    return None
