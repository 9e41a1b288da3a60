"""The cache of computed results, which is bounded in bytes.

Streamlit's own caches count entries, but one fit can be a thousand times the size of another.
"""

import functools
import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar
from weakref import WeakValueDictionary

import numpy as np
from cachetools import Cache, LRUCache, cached

from eigendash.ui.hosting import host

T = TypeVar("T")
Key = tuple[str, Hashable]  # an owner, and the owner's name for a result

SHARED = ""  # the owner of results that come from no visitor's faces
NEWEST = 6  # results that stay whatever their size, so that a page never evicts what it needs
OVERHEAD = 10_000  # bytes that a result takes beyond its arrays


class ResultCache:
    """A least-recently-used cache in which each result has an owner.

    Parameters
    ----------
    budget : int
        The bytes that the results may take, apart from the `NEWEST` ones.
    """

    def __init__(self, budget: int) -> None:
        self._exempt: dict[int, object] = {}
        self._budgeted = LRUCache[Key, Any](
            budget, lambda value: size_of(value, set(self._exempt)) + OVERHEAD
        )
        self._newest = LRUCache[Key, Any](NEWEST)
        self._lock = threading.Condition()
        self._dropped: WeakValueDictionary[str, threading.Event] = WeakValueDictionary()

        @cached(self._budgeted, key=lambda key, _: key, condition=self._lock)
        @cached(self._newest, key=lambda key, _: key, lock=self._lock)
        def look_up(key: Key, compute: Callable[[], Any]) -> Any:
            return compute()

        self._look_up = look_up

    def get(self, owner: str, key: Hashable, compute: Callable[[], T]) -> T:
        """Return the owner's result for `key`, calling `compute` if it is not cached.

        Threads that ask at the same time share one computation.
        """
        with self._lock:
            dropped = self._dropped.setdefault(owner, threading.Event())
        result = self._look_up((owner, key), compute)
        if dropped.is_set():  # the owner's faces were removed during the computation
            self.drop(owner)
        return result

    def exempt(self, value: object) -> None:
        """Keep a value for good, and charge no result for holding it too."""
        self._exempt[id(value)] = value

    def __contains__(self, key: Key) -> bool:
        with self._lock:
            return key in self._budgeted or key in self._newest

    def keys(self) -> set[Key]:
        """Return the owner and the key of every cached result."""
        with self._lock:
            return {*self._budgeted, *self._newest}

    def of(self, owner: str) -> dict[Hashable, Any]:
        """Return all of an owner's cached results, by key. This does not count as a use."""
        with self._lock:
            return {
                key[1]: Cache.__getitem__(cache, key)
                for cache in (self._budgeted, self._newest)
                for key in cache
                if key[0] == owner
            }

    def owners(self) -> set[str]:
        """Return every owner who has a result in the cache or being computed."""
        with self._lock:
            return {owner for owner, _ in self.keys()} | set(self._dropped)

    def drop(self, owner: str) -> None:
        """Discard all of an owner's results, including any that are being computed."""
        with self._lock:
            if dropped := self._dropped.pop(owner, None):
                dropped.set()
            for cache in (self._budgeted, self._newest):
                for key in [key for key in cache if key[0] == owner]:
                    del cache[key]


def results() -> ResultCache:
    """Return the server's one cache."""
    return _cache_of(host.current().cache_bytes)


_cache_of = functools.cache(ResultCache)


def size_of(value: object, seen: set[int] | None = None) -> int:
    """Return the bytes of the arrays and strings that a value holds, counting each once."""
    seen = set() if seen is None else seen
    if id(value) in seen:
        return 0
    seen.add(id(value))
    if isinstance(value, np.ndarray):
        return value.nbytes
    if isinstance(value, bytes | str):
        return len(value)
    if type(value).__module__.startswith("eigendash."):
        value = getattr(value, "__dict__", value)
    if isinstance(value, dict):
        value = list(value.values())
    return sum(size_of(part, seen) for part in value) if isinstance(value, list | tuple) else 0
