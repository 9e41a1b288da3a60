"""Threads for many small jobs, which BLAS's own threads would only get in the way of."""

import os
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import TypeVar

from threadpoolctl import ThreadpoolController

T = TypeVar("T")
COUNT = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1

_controller = cache(ThreadpoolController)
_lock, _limit, _users = threading.Lock(), ExitStack(), 0


@contextmanager
def narrow() -> Iterator[None]:
    """BLAS keeps to one thread until the last such context has closed.

    Its other threads spin for a while after each product, on cores that others could use.
    """
    global _users
    with _lock:
        if (_users := _users + 1) == 1:
            _limit.enter_context(_controller().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _lock:
            if (_users := _users - 1) == 0:
                _limit.close()


@contextmanager
def pool() -> Iterator[ThreadPoolExecutor]:
    """A thread for each core, in place of BLAS's."""
    with narrow(), ThreadPoolExecutor(COUNT) as threads:
        yield threads


def in_parts(work: Callable[[slice], T], count: int, most: int = 128) -> list[T]:
    """`work` for each part of range(count), on all cores. Small parts bound the memory."""
    if count <= 8:
        return [work(slice(0, count))]
    step = -(-count // (COUNT * -(-count // (COUNT * most))))
    with pool() as threads:
        return list(threads.map(work, (slice(at, at + step) for at in range(0, count, step))))
