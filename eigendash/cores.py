"""Running many small jobs on a bounded number of threads, without BLAS's threads in the way."""

import math
import os
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

if TYPE_CHECKING:  # Importing these would slow a command that reads one photo, and needs neither.
    from concurrent.futures import ThreadPoolExecutor

    from threadpoolctl import ThreadpoolController

T = TypeVar("T")
MAX_WORKERS = 8  # Each worker may hold a decoded photo, so memory grows with their number.
FEW = 8  # For so few items, starting threads would cost more than it saves.


def worker_count(root: Path = Path("/")) -> int:
    """Return how many worker threads suit this process.

    `joblib.cpu_count` does the like, but importing it would slow every short command.

    Parameters
    ----------
    root : Path, default="/"
        The folder that holds `proc` and `sys`.

    Returns
    -------
    int
        The smallest of the usable cores, the container's CPU quota and `MAX_WORKERS`.
    """
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    return min(cores or 1, MAX_WORKERS, *_cpu_quotas(root))


def _cpu_quotas(root: Path) -> Iterator[int]:
    """Yield the quota, in whole cores, of each Linux control group that holds this process."""
    try:
        memberships = (root / "proc/self/cgroup").read_bytes().splitlines()
    except OSError:
        return
    for membership in memberships:
        _, controllers, name = os.fsdecode(membership).split(":", 2)
        if not controllers:  # cgroup v2
            mount, files = "sys/fs/cgroup", ["cpu.max"]
        elif "cpu" in controllers.split(","):  # cgroup v1
            mount, files = "sys/fs/cgroup/cpu", ["cpu.cfs_quota_us", "cpu.cfs_period_us"]
        else:
            continue
        group = Path(name.lstrip("/"))
        for folder in (group, *group.parents):
            with suppress(OSError, ValueError):  # A group with no quota says "max" or -1.
                text = b" ".join((root / mount / folder / file).read_bytes() for file in files)
                quota, period = map(int, text.split())
                if quota > 0:
                    yield math.ceil(quota / period)


COUNT = worker_count()

_lock, _blas_limit, _open_contexts = threading.Lock(), ExitStack(), 0
_is_worker = ContextVar("is_worker", default=False)


@cache
def _controller() -> "ThreadpoolController":
    from threadpoolctl import ThreadpoolController

    return ThreadpoolController()


@contextmanager
def single_blas_thread() -> Iterator[None]:
    """Limit BLAS to one thread until the last such context, on any thread, has closed.

    BLAS's other threads spin for a while after each product, on cores that our workers could use.
    """
    global _open_contexts
    with _lock:
        if (_open_contexts := _open_contexts + 1) == 1:
            _blas_limit.enter_context(_controller().limit(limits=1, user_api="blas"))
    try:
        yield
    finally:
        with _lock:
            if (_open_contexts := _open_contexts - 1) == 0:
                _blas_limit.close()


def blas_beside_parts(count: int) -> AbstractContextManager[None]:
    """Limit BLAS to one thread, if so many items are enough for `in_parts` to start workers."""
    return single_blas_thread() if count > FEW else nullcontext()


@contextmanager
def pool() -> Iterator["ThreadPoolExecutor"]:
    """Open a pool of `COUNT` worker threads, and limit BLAS to one thread meanwhile."""
    from concurrent.futures import ThreadPoolExecutor

    threads = ThreadPoolExecutor(COUNT, initializer=lambda: _is_worker.set(True))
    with single_blas_thread(), threads:
        yield threads


@contextmanager
def one_core() -> Iterator[None]:
    """Do all work on this thread, for a job whose steps are too short to repay sharing them."""
    token = _is_worker.set(True)
    try:
        with single_blas_thread():
            yield
    finally:
        _is_worker.reset(token)


def in_parts(work: Callable[[slice], T], count: int, most: int = 128) -> list[T]:
    """Split `range(count)` into slices, and run a function on each of them in parallel.

    A worker of `pool` runs them one after another, since the other cores have work already.

    Parameters
    ----------
    work : callable
        The function, which takes one slice.
    count : int
        The number of items.
    most : int, default=128
        The most items in one slice. Small slices bound the memory in use.

    Returns
    -------
    list
        The result for each slice, in order.
    """
    if count <= FEW or _is_worker.get():
        return [work(part) for part in _slices(count, most, 1)]
    with pool() as threads:
        return list(threads.map(work, _slices(count, most, COUNT)))


def _slices(count: int, most: int, workers: int) -> list[slice]:
    """Split `range(count)` into slices of about one size, equally many for each worker."""
    if not count:
        return [slice(0, 0)]
    rounds = math.ceil(count / (workers * most))
    step = math.ceil(count / (workers * rounds))
    return [slice(start, start + step) for start in range(0, count, step)]
