"""Limits on concurrent work, and the return of freed memory to the operating system."""

import ctypes
import platform
import threading
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from contextvars import ContextVar

from eigendash import cores
from eigendash.faces.limits import MB
from eigendash.ui.hosting import host

_M_TRIM_THRESHOLD, _M_MMAP_THRESHOLD, _M_ARENA_MAX = -1, -3, -8
_glibc = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_heavy = threading.RLock()
_light = threading.Semaphore(2)
_blas_limit: ContextVar[ExitStack] = ContextVar("blas_limit")


def share_one_heap() -> None:
    """Make threads share a heap. Each click runs in a new thread, whose peak glibc would keep."""
    if _glibc:
        _glibc.mallopt(_M_ARENA_MAX, 1)


def keep_large_arrays_off_the_heap() -> None:
    """Give each large array its own pages. In the heap, freed ones leave gaps that stay in use."""
    if _glibc:
        _glibc.mallopt(_M_MMAP_THRESHOLD, 2 * MB)
        _glibc.mallopt(_M_TRIM_THRESHOLD, 4 * MB)  # Setting the one stops both from adapting.


def release_memory() -> None:
    """Return freed memory to the system."""
    if _glibc:
        _glibc.malloc_trim(0)


@contextmanager
def one_core() -> Iterator[None]:
    """Limit BLAS to one thread until a load or a fit starts, so that the browser gets a core."""
    with ExitStack() as stack:
        stack.enter_context(cores.single_blas_thread())
        _blas_limit.set(stack)
        yield


def few_at_a_time() -> AbstractContextManager[object]:
    """Return a lock that lets two hosted photos be read at once, without waiting for a fit."""
    return nullcontext() if host.current().local else _light


@contextmanager
def one_at_a_time(*, is_large: bool = True) -> Iterator[None]:
    """Make hosted loads and fits take turns, so that their working memory never adds up.

    A large job gets all of BLAS's threads. After a small one they would only slow the browser.
    """
    if is_large:
        _blas_limit.get(ExitStack()).close()
    with nullcontext() if host.current().local else _heavy:
        try:
            yield
        finally:
            release_memory()
