"""A memory of embeddings, so that many fits of the same faces embed each of them only once."""

import threading
from collections.abc import Callable, Hashable
from hashlib import sha256

import numpy as np

from eigendash.types import Array, Faces, read_only

FUNCTIONS = 4  # Each split of a cropped set places its faces anew, so old functions must go.

Results = tuple[Array, ...]  # arrays that each have a row, or a number, for each face


class EmbeddingCache:
    """The results that fixed embedding functions have given for faces.

    Only a function that learns nothing from the enrolled faces may use it. Its result for a face is
    then the same in every split, so sharing the result tells one split nothing about another.
    """

    def __init__(self) -> None:
        from cachetools import LRUCache  # Identifying a photo needs no cache, nor this import.

        self._functions: LRUCache[Hashable, dict[bytes, Results]] = LRUCache(FUNCTIONS)
        self._lock = threading.Lock()

    def results(self, key: Hashable, embed: Callable[[Faces], Results], faces: Faces) -> Results:
        """Return `embed(faces)`, and call `embed` only on the faces that it has not seen.

        `key` identifies the function, with any settings that change its result. Faces are
        recognised by their pixels.
        """
        with self._lock:
            known = self._functions.setdefault(key, {})
        digests = _digests(faces)
        new = [i for i, digest in enumerate(digests) if digest not in known]
        if len(new) == len(faces):
            results = embed(faces)
        else:
            fresh = iter(_by_face(embed([faces[i] for i in new])) if new else ())
            unseen = set(new)
            found = [next(fresh) if i in unseen else known[own] for i, own in enumerate(digests)]
            results = tuple(map(np.array, zip(*found, strict=True)))
        results = tuple(map(read_only, results))
        each = _by_face(results)
        if known.keys() <= set(digests):  # The results hold all that is known, so it is kept there.
            known.update(zip(digests, each, strict=True))
        else:  # A view would keep the whole of each array alive.
            known.update((digests[i], _copy(each[i])) for i in new)
        return results

    def of(self, faces: Faces) -> "EmbeddingCache":
        """Return a new cache that holds nothing of any faces but these."""
        kept = EmbeddingCache()
        with self._lock:
            functions = list(self._functions.items())
        digests = _digests(faces) if functions else []
        for key, known in functions:
            kept._functions[key] = {own: _copy(known[own]) for own in digests if own in known}
        return kept


def _by_face(results: Results) -> list[Results]:
    return list(zip(*results, strict=True))


def _copy(results: Results) -> Results:
    return tuple(part.copy() for part in results)


def _digests(faces: Faces) -> list[bytes]:
    return [sha256(face.tobytes()).digest() for face in faces]
