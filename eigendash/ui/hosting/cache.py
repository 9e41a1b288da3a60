"""The one cache of computed results, which is bounded in bytes.

A result is kept no longer than its owners, which are the gallery and any upload that it was
computed from. Streamlit's own caches have no owners, and count entries instead of bytes.
"""

import functools
import threading
import weakref
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from cachetools import LRUCache, cached

from eigendash.faces.limits import MB
from eigendash.ui.hosting import host

T = TypeVar("T")

NEWEST = 6  # results that stay whatever their size, so that a page never evicts what it needs
OVERHEAD = 10_000  # bytes that a result takes beyond its arrays


class _Key(NamedTuple):
    owners: tuple[weakref.ref[object], ...]
    name: Hashable


class _Entry(NamedTuple):
    result: Any
    size: int


class ResultCache:
    """A least-recently-used cache of `budget` bytes, apart from the `NEWEST` results."""

    def __init__(self, budget: int) -> None:
        self._budgeted = LRUCache[_Key, _Entry](budget, lambda entry: entry.size)
        self._newest = LRUCache[_Key, _Entry](NEWEST)
        self._lock = threading.Condition()

        @cached(self._budgeted, key=lambda key, _: key, condition=self._lock)
        @cached(self._newest, key=lambda key, _: key, lock=self._lock)
        def look_up(key: _Key, compute: Callable[[], Any]) -> _Entry:
            self.drop()
            result = compute()
            # Searching a large gallery is slow, so it is done only where it can save much.
            if (size := size_of(result)) > MB:
                size = size_of(result, beyond=[owner() for owner in key.owners])
            return _Entry(result, size + OVERHEAD)

        self._look_up = look_up

    def get(self, owners: Sequence[object], name: Hashable, compute: Callable[[], T]) -> T:
        """Return the owners' result of this name, and call `compute` if it is not cached.

        Threads that ask at the same time share one computation. Neither the name nor the result
        may refer to an owner, since that would keep the owner alive.
        """
        return self._look_up(_key(owners, name), compute).result

    def has(self, owners: Sequence[object], name: Hashable) -> bool:
        """Return whether the owners' result of this name is cached."""
        return _key(owners, name) in self._keys()

    def owners(self) -> set[object]:
        """Return the owners of all cached results. None stands for those that no longer exist."""
        return {owner() for key in self._keys() for owner in key.owners}

    def drop(self, *owners: object) -> None:
        """Discard the results of these owners, and of all owners that no longer exist."""
        gone = {None, *owners}
        with self._lock:
            for key in self._keys():
                if any(owner() in gone for owner in key.owners):
                    self._budgeted.pop(key, None)
                    self._newest.pop(key, None)

    def _keys(self) -> set[_Key]:
        with self._lock:
            return {*self._budgeted, *self._newest}


def results() -> ResultCache:
    """Return the server's one cache."""
    return _cache_of(host.current().cache_bytes)


_cache_of = functools.cache(ResultCache)


def size_of(value: object, *, beyond: object = None) -> int:
    """Return the bytes of the arrays and strings in a value, except those that `beyond` holds."""
    seen: set[Hashable] = set()
    _count(beyond, seen)
    return _count(value, seen)


def _count(value: object, seen: set[Hashable]) -> int:
    # An array is known by its memory, since a renamed FaceSet has a new view of the same pixels.
    identity = (value.ctypes.data, value.nbytes) if isinstance(value, np.ndarray) else id(value)
    if identity in seen:
        return 0
    seen.add(identity)
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, bytes | str):
        return len(value)
    if type(value).__module__.startswith("eigendash."):
        value = getattr(value, "__dict__", value)
    if isinstance(value, dict):
        value = list(value.values())
    return sum(_count(part, seen) for part in value) if isinstance(value, list | tuple) else 0


def _key(owners: Sequence[object], name: Hashable) -> _Key:
    return _Key(tuple(map(weakref.ref, owners)), name)
